"""Human ratings, from files as people save them to a mean for each word."""

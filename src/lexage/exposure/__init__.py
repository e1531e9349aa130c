"""One row of rating-free features per word."""

"""Documents encoded once as token ids, and the order in which a learner meets them."""

"""Words and their vectors, and the models that make them."""

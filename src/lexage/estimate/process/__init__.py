"""The default model: a Gaussian process over everything that an Exposure knows of a word."""

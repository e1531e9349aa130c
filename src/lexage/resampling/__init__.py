"""Correlations and means, with bootstrap intervals and paired tests."""

"""Matched word lists for experiments."""

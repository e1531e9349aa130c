"""Grading texts on the scale of a user's own labelled examples."""

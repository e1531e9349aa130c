"""Figures for the analyses. Each function takes the table that its analysis gave."""

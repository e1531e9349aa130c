"""Word frequencies for a population: counts by section, and the sections that fit best."""

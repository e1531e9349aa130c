"""The command line. It parses options and prints tables, and holds no logic."""

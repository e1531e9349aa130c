"""Four tasks that test a Space against people."""

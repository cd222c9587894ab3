"""Rules that a program can test: their checks, their record, and the hook that holds them."""

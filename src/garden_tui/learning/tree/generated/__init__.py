"""Tracked files that a program writes, and the command that really writes them."""

"""Experts: finding them, reading them into entries, and splicing text into them."""

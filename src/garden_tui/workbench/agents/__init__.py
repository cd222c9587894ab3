"""Tending the garden's agents."""

"""Suggestions: agents that a garden could gain, update or do without."""

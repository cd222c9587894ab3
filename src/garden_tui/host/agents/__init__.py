"""Agents: their files, the roster that they add up to, and changing either."""

"""Upkeep: what experts and agents still cite, although a commit moved or removed it."""

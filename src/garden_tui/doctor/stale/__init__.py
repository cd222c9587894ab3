"""Stale references: what experts and agents still cite after a commit moved or removed it."""

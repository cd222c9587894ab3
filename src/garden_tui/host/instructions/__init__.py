"""The instruction files that Claude Code loads: which, when, and what it sends of each."""

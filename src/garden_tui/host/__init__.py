"""What Claude Code loads, as it would load it, and its own ways to switch that off."""

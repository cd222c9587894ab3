"""What Claude Code loads, read as it would read it, and the settings that switch parts off."""

"""Lessons from Claude Code's sessions."""

"""The garden: agent files, plugins and host settings, and the roster that they add up to."""

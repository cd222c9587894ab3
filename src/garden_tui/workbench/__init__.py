"""The use cases: all that the screen and the commands call."""

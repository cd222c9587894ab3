"""Skills and commands, which the host lists together and calls through one tool."""

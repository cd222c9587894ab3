"""A model in the reflector: what it is shown, and how its answers are checked."""

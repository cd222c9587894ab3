"""Replacing a name in a text, or taking it out, the way that its author would."""

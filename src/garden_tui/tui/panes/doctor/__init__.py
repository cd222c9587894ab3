"""The doctor on screen: a list to work through."""

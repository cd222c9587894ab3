"""Servers, hooks, output styles and plugins, as parts. Nothing here starts a program."""

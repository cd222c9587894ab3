"""A project's tasks: which its manifests define, and which a command asks for."""

"""The insights pane: its rows and keys, the figures about the history, and the reflector."""

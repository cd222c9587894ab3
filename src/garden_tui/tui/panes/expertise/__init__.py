"""The expertise pane: its rows and keys, and its pages."""

"""The queue pane: its keys, rows and pages."""

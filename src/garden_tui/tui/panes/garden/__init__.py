"""The garden pane: its rows and keys, its pages, and the forms that its keys open."""

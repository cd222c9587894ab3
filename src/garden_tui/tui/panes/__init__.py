"""The four panes: what each one lists, and what its keys do."""

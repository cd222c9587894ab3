"""What opens over the panes: a page to read or confirm, a list to pick from, and a form."""

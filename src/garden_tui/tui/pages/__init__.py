"""What the detail view says about each kind of row."""

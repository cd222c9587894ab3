"""Rules on screen: their records, the form for a check, and the hook. Two panes share them."""

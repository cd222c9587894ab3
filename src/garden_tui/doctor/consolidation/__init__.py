"""Making an expert shorter: which entries can go, and the lines that each would save."""

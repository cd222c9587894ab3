"""Making and reshaping experts and their teams of agents."""

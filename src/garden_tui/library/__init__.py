"""How a garden grows: the stack, libraries of agents, suggestions, and the seed plugin."""

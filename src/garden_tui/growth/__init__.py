"""How a garden grows to fit its owner's work: the stack, libraries, suggestions and teams."""

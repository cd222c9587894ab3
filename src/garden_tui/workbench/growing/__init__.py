"""Growing the garden: stack, libraries, suggestions and the seed."""

"""Finding what is broken or no longer true, and queueing the repairs."""

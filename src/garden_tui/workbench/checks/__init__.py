"""Finding what is wrong or stale."""

"""Storage: reading and writing files, the configuration, and the state database."""

"""What lasts: reading files, the one door for writing them, and the state database."""

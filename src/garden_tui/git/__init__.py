"""Git: running it safely, reading commits, and counting what they show."""

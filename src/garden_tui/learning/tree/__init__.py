"""The miners that read the files at HEAD."""

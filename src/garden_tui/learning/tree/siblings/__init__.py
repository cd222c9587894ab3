"""What nearly all files of one kind share, where a newcomer would do otherwise."""

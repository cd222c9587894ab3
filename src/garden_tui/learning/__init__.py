"""The reflector: from commits and transcripts to lessons in the queue."""

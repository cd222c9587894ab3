"""The queue: what is proposed, and what a person has decided about it."""

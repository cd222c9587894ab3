"""Reviewing the queue: what an item would change, the decision, and the report."""

"""From history to expertise: reflect, queue, review, report."""

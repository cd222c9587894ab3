"""Making and reshaping experts. Pure: texts go in, and texts come out."""

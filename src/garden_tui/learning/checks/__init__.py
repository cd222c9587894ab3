"""The ways that experts go wrong, each as a pure check that gives findings."""

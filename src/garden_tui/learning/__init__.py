"""The loop: from traces, through the reflector, to deltas that the curator applies."""

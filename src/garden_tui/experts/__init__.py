"""Experts: reading them, who owns a file, the curator, their teams, and routing to them."""

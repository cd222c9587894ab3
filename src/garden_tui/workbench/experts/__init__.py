"""Asking, making and reshaping experts."""

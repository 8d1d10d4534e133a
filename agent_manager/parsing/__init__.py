"""Reads what a model replies."""

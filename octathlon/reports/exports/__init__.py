"""Saved matches as training data."""

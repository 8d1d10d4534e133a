"""Stratego as the tabletop pack states it."""

"""Dominion as the tabletop pack states it."""

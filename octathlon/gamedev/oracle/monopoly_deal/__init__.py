"""Monopoly Deal as the tabletop pack states it."""

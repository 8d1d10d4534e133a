"""Dominion's scripted players. Any of them can be skipped or interrupted."""

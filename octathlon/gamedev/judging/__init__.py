"""Checks a game: its source (L1), and its behaviour in a browser (L2)."""

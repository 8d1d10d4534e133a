"""Monopoly Deal's `expert`: a light model of the game, a fitted value, and the searches that use them."""

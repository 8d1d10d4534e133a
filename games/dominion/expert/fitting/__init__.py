"""Makes the weights of `expert`: `python -m games.dominion.expert.fitting.fit`. No match needs this package."""

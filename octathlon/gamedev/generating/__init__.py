"""Has a model or a coding agent write a game."""

"""Ability scores: a rubric applied to each player's own matches."""

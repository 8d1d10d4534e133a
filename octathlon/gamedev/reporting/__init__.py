"""Scores and tables, from an experiment's saved files alone."""

"""Figures for one seat at a table: gains over a reference, ratings by role, and persuasion."""

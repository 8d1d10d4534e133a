"""Grades the matches in a folder."""

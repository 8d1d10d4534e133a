"""Plays planned matches: the coordinator, its limits and budget, and the workers."""

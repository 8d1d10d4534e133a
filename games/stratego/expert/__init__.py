"""Stratego's `expert`: clues give odds on each hidden rank, and the odds feed a search and longer plans."""

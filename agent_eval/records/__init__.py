"""The trajectory of a finished match: its types, its file, and the conditions and totals that it gives."""

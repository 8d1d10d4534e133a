"""Saved matches as tables, transcripts, animations, datasets and W&B runs."""

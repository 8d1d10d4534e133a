"""What every package shares: errors, settings, YAML and wording. It is private, and knows nothing of any game."""

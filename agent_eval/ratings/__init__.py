"""Who beats whom: Elo ratings, paired comparisons, the ladder's test and learning curves."""

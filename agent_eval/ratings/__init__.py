"""Who beats whom: Elo ratings, paired comparisons, the ladder's test and learning curves."""

from agent_eval.ratings.leaderboards import Leaderboard, Rating, rate

__all__ = ["Leaderboard", "Rating", "rate"]

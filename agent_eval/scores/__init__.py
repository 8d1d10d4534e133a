"""Ability scores: a rubric applied to each player's own matches."""

from agent_eval.scores.scoreboard import GameScore, PlayerScore, Scoreboard, score

__all__ = ["GameScore", "PlayerScore", "Scoreboard", "score"]

"""Saved matches, and the scores and ratings that follow from them."""

from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.sources import read_pools
from agent_eval.records.files import finished_matches, read_trajectory
from agent_eval.records.frames import states
from agent_eval.records.trajectory import Summary, Trajectory
from agent_eval.scores.rubric import Rubric
from agent_eval.scores.scoreboard import score

__all__ = [
    "Rubric",
    "Summary",
    "Trajectory",
    "finished_matches",
    "rate",
    "read_pools",
    "read_trajectory",
    "score",
    "states",
]

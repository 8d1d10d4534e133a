"""Saved matches, and the scores and ratings that follow from them."""

from agent_eval.intervals import Interval
from agent_eval.ratings.leaderboards import Leaderboard, Rating, rate
from agent_eval.ratings.matches import Pool
from agent_eval.ratings.pools import read_pools
from agent_eval.ratings.scale import Scale
from agent_eval.records.files import finished_matches, read_trajectory
from agent_eval.records.frames import states
from agent_eval.records.requests import requests
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import Call, Entrant, SeatRecord, Step, Summary, Trajectory, Usage
from agent_eval.scores.rubric import Rubric
from agent_eval.scores.scoreboard import GameScore, PlayerScore, Scoreboard, score

__all__ = [
    "Call",
    "Entrant",
    "GameScore",
    "Interval",
    "Leaderboard",
    "PlayerScore",
    "Pool",
    "Rating",
    "Rubric",
    "Scale",
    "Scoreboard",
    "SeatRecord",
    "Step",
    "Summary",
    "Totals",
    "Trajectory",
    "Usage",
    "finished_matches",
    "rate",
    "read_pools",
    "read_trajectory",
    "requests",
    "score",
    "states",
]

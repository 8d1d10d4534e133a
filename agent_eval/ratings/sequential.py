"""A sequential test of whether a player beats an opponent, which stops as soon as that is clear.

It is Wald's test of 40% against 60%, in its normal approximation. Its unit is the seed, since the matches on one share
their luck, and the variance is estimated as it goes: where rotating the seats cancels luck, it stops sooner.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from agent_eval.ratings.matches import points_against
from agent_eval.records.trajectory import POINTS, Summary

MARGIN = 0.1
_BOUND = 3.1
"""On the log of the likelihood ratio. benchmarks/ladder_error_rate.py measures the errors that it leads to."""
_PRIOR_SEEDS = 6
"""Imaginary seeds of the greatest possible variance, so that a short unbroken run does not pass for proof."""

Verdict = Literal["passed", "failed", "undecided"]


class Finding(NamedTuple):
    verdict: Verdict
    seeds: int
    """How many it rests on. Any later ones are ignored, so the verdict does not depend on how play was batched."""


def judge(points: Sequence[float]) -> Finding:
    """`points` holds the player's mean on each seed in order, from 0 to 1."""
    total = squares = 0.0
    for seeds, value in enumerate(points, 1):
        total += value - 0.5
        squares += (value - 0.5) ** 2
        variance = (squares - total**2 / seeds + _PRIOR_SEEDS / 4) / (seeds + _PRIOR_SEEDS)
        if 2 * MARGIN * abs(total) / variance >= _BOUND:
            return Finding("passed" if total > 0 else "failed", seeds)
    return Finding("undecided", len(points))


def seeds_needed(points: Sequence[float]) -> int:
    """The fewest further seeds that a run of wins, draws or losses needs for a verdict. These can be played at once."""
    more = 1
    while all(judge([*points, *[value] * more]).verdict == "undecided" for value in (0.0, 0.5, 1.0)):
        more += 1
    return more


def points_of(summary: Summary, player: str) -> float:
    """The share of rival seats that the entrant with this key finished ahead of. With no rival, its outcome."""
    own = [seat for seat in summary.seats if seat.entrant.key == player]
    rivals = [seat for seat in summary.seats if seat.entrant.key != player]
    duels = [points_against(seat.rank, rival.rank) for seat in own for rival in rivals if seat.side != rival.side]
    return fmean(duels or [POINTS[seat.outcome] for seat in own])

"""Which gaps between players' scores are more than luck, and the ranks that follow."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from agent_eval.intervals import Interval, holm_adjusted
from agent_eval.scores.rubric import OVERALL
from agent_eval.scores.scoreboard import PlayerScore, Scoreboard
from agent_eval.scores.weighted_sums import difference

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class ScoreDifference:
    """The first player's score minus the second's."""

    score: str
    """An ability, or `overall`."""
    first: str
    second: str
    gap: Interval
    """Its interval is for this pair alone."""
    p_value: float
    """After Holm's correction for all the pairs that were tested on this score."""

    @property
    def better(self) -> str | None:
        if self.p_value >= SIGNIFICANCE:
            return None
        return self.first if self.gap.mean > 0 else self.second


@dataclass(frozen=True)
class Rank:
    """The places that a player may hold: below all that are clearly better, and above all that are clearly worse."""

    score: str
    player: str
    value: Interval
    best: int
    worst: int


def score_names(board: Scoreboard) -> list[str]:
    """Those that every player has."""
    return [name for name in (OVERALL, *board.rubric.abilities) if all(name in one.sums for one in board.players)]


def differences(players: Sequence[PlayerScore], score: str) -> list[ScoreDifference]:
    """Every pair of `players`, who must have been scored on the matches that they share."""
    pairs = list(itertools.combinations(players, 2))
    tests = [difference(first.sums[score], second.sums[score]) for first, second in pairs]
    return corrected(score, [(first.player, second.player) for first, second in pairs], tests)


def corrected(
    score: str, pairs: Sequence[tuple[str, str]], tests: Sequence[tuple[Interval, float]]
) -> list[ScoreDifference]:
    """`tests` holds each pair's gap and its p-value before Holm's correction."""
    adjusted = holm_adjusted([p_value for _, p_value in tests])
    return [
        ScoreDifference(score, *pair, gap, p_value)
        for pair, (gap, _), p_value in zip(pairs, tests, adjusted, strict=True)
    ]


def ranks(players: Sequence[PlayerScore], score: str) -> list[Rank]:
    """Best first."""
    decided = [one for one in differences(players, score) if one.better]
    found = []
    for player in players:
        verdicts = [one.better == player.player for one in decided if player.player in (one.first, one.second)]
        places = 1 + verdicts.count(False), len(players) - verdicts.count(True)
        found.append(Rank(score, player.player, player.scores[score], *places))
    return sorted(found, key=lambda rank: -rank.value.mean)

"""Results reduced to what a rating needs, whether they came from trajectories or from a CSV file."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, KeysView, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from agent_eval.records.conditions import PAUSED, USUAL_ON_INVALID
from agent_eval.records.conduct import Conduct
from agent_eval.records.totals import Totals


class Place(NamedTuple):
    """How one seat finished."""

    player: str
    side: str
    rank: float
    """Lower is better."""
    points: float
    """1 for a win, a half for a draw, 0 for a loss."""
    score: float | None = None
    position: str = ""
    forfeited: bool = False

    @property
    def race_score(self) -> float:
        """What counts in a one-seat game: the score, but a forfeit comes last."""
        return -math.inf if self.forfeited else self.score or 0.0


class Match(NamedTuple):
    game: str
    seed: str | None
    """Matches of one game and seed share their luck. `None` shares it with no other match."""
    places: tuple[Place, ...]
    settings: str = ""


@dataclass
class Pool:
    """Matches that may be rated together."""

    name: str
    game: str | None
    """`None` for the overall pool."""
    simulated: bool = False
    matches: list[Match] = field(default_factory=list)
    totals: dict[str, Totals] = field(default_factory=dict)
    builds: set[tuple[str, int, str]] = field(default_factory=set)
    """Each game in it, with its version and engine. Empty for results from a CSV file."""
    release: str = ""
    """The version of its outside engine, if it has one."""
    clock: str = PAUSED
    on_invalid: str = USUAL_ON_INVALID
    scripts: dict[str, str] = field(default_factory=dict)
    """The script behind each scripted player that has no latency of its own."""
    by_id: dict[str, Match] = field(default_factory=dict)
    """Its matches again. Empty for results from a CSV file."""

    @property
    def match_ids(self) -> KeysView[str]:
        return self.by_id.keys()

    @property
    def conduct(self) -> dict[str, Conduct]:
        """For compatibility only. Use `totals`."""
        return {player: Conduct(totals) for player, totals in self.totals.items()}

    def players(self) -> set[str]:
        """The name of every player in its matches."""
        return {place.player for match in self.matches for place in match.places}


Pairing = tuple[tuple[str, float], ...]
"""Each player's share of one side minus its share of the other, in order of name; the first share is positive."""


class Duel(NamedTuple):
    """Two sides of one match."""

    pairing: Pairing
    points: float
    """What the side with the positive shares took."""
    weight: float


def is_self_play(players: Sequence[str]) -> bool:
    """One player held all of several seats, so the match says nothing of its rating. `players` are by seat."""
    return len(players) > 1 and len(set(players)) == 1


def points_against(rank: float, other: float) -> float:
    return 0.5 if rank == other else float(rank < other)


def duels(places: Iterable[Place]) -> list[Duel]:
    """Every two sides that differ in their players, weighted so that no player gets more than one result in all."""
    sides: dict[str, list[Place]] = {}
    for place in places:
        sides.setdefault(place.side, []).append(place)
    found = []
    for left, right in combinations(sides.values(), 2):
        balance: dict[str, int] = {}
        for side, worth in ((left, len(right)), (right, -len(left))):
            for place in side:
                balance[place.player] = balance.get(place.player, 0) + worth
        if shares := sorted((player, net / (len(left) * len(right))) for player, net in balance.items() if net):
            points = points_against(min(place.rank for place in left), min(place.rank for place in right))
            if shares[0][1] < 0:
                shares, points = [(player, -share) for player, share in shares], 1 - points
            found.append((tuple(shares), points))
    busiest = max(Counter(player for pairing, _ in found for player, _ in pairing).values(), default=1)
    return [Duel(pairing, points, 1 / busiest) for pairing, points in found]


def contests(matches: Iterable[Match]) -> Iterator[Match]:
    """The matches, with one-seat matches of the same game, settings and seed joined in a race for the best score."""
    races: dict[tuple[str, str | None, str], dict[str, list[float]]] = {}
    for match in matches:
        if len(match.places) > 1:
            yield match
        else:
            (place,) = match.places
            race = races.setdefault((match.game, match.seed, match.settings), {})
            race.setdefault(place.player, []).append(place.race_score)
    for (game, seed, settings), race in races.items():
        means = {player: sum(sorted(scores)) / len(scores) for player, scores in sorted(race.items())}
        yield Match(
            game, seed, tuple(Place(player, player, -mean, 0, mean) for player, mean in means.items()), settings
        )

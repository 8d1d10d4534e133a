"""How often the 95% intervals hold the true ratings, in simulated tournaments with shared seeds."""

import argparse
import math
import random
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations, permutations
from statistics import fmean
from typing import NamedTuple

from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.matches import Match, Place, Pool
from octathlon.cli.console import show_table
from octathlon.reports.tables import DataTable

LOG_ODDS = math.log(10) / 400
TARGET = 0.93


class Design(NamedTuple):
    name: str
    players: int
    seeds: int
    spread: float = 200
    """The standard deviation of the true ratings."""
    sticky: float = 0.5
    """The chance that a player's luck in a match is its luck on that seed, and not fresh."""
    seats: int = 2
    teams: bool = False


DESIGNS = [
    Design("6 players, 20 seeds", 6, 20),
    Design("4 players, 100 seeds", 4, 100),
    Design("the seed decides, 20 seeds", 6, 20, sticky=1),
    Design("the seed decides, 3 seeds", 6, 3, sticky=1),
    Design("2 players, 5 seeds", 2, 5),
    Design("4 players, 1 seed", 4, 1),
    Design("lopsided, 10 seeds", 4, 10, spread=500),
    Design("4 seats, 20 seeds", 5, 20, seats=4),
    Design("mixed teams, 20 seeds", 4, 20, seats=4, teams=True),
    Design("one seat, 20 seeds", 6, 20, seats=1),
]


def gumbel(rng: random.Random) -> float:
    """Luck with this distribution makes the Bradley-Terry model exactly true."""
    return -math.log(rng.expovariate(1))


def line_ups(design: Design, players: list[str]) -> Iterator[list[tuple[str, ...]]]:
    if design.teams:
        for four in combinations(players, 4):
            for team in combinations(four, 2):
                yield [team, tuple(player for player in four if player not in team)]
    else:
        for seated in (permutations if design.seats == 2 else combinations)(players, design.seats):
            yield [(player,) for player in seated]


def tournament(design: Design, truth: dict[str, float], rng: random.Random) -> Pool:
    pool = Pool("simulated", "simulated")
    for seed in range(design.seeds):
        luck: dict[tuple[str, ...], float] = {}
        for sides in line_ups(design, list(truth)):
            scores = [
                LOG_ODDS * fmean(truth[player] for player in side)
                + (luck.setdefault(side, gumbel(rng)) if rng.random() < design.sticky else gumbel(rng))
                for side in sides
            ]
            places = tuple(
                Place(player, side[0], -score, score == max(scores), score)
                for side, score in zip(sides, scores, strict=True)
                for player in side
            )
            pool.matches.append(Match("simulated", str(seed), places))
    return pool


def measure(design: Design, tournaments: int) -> tuple[float, float]:
    """The share of intervals that hold the true mean-centred rating, and their mean width."""
    rng = random.Random(design.name)
    held, widths = [], []
    for _ in range(tournaments):
        truth = {f"p{number}": rng.gauss(0, design.spread) for number in range(design.players)}
        mean = fmean(truth.values())
        (board,), _notes = rate([tournament(design, truth, rng)])
        held += [rating.low <= truth[rating.player] - mean <= rating.high for rating in board.ratings]
        widths += [rating.high - rating.low for rating in board.ratings]
    return fmean(held), fmean(widths)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tournaments", type=int, default=1000, help="for each design")
    tournaments = parser.parse_args().tournaments
    with ProcessPoolExecutor() as pool:
        measured = pool.map(partial(measure, tournaments=tournaments), DESIGNS)
        results = {design.name: found for design, found in zip(DESIGNS, measured, strict=True)}
    rows = [[name, f"{coverage:.1%}", f"{width:.0f}"] for name, (coverage, width) in results.items()]
    show_table(DataTable(f"{tournaments:,} simulated tournaments each", ["Design", "Coverage", "Mean width"], rows))
    return int(any(coverage < TARGET for coverage, _ in results.values()))


if __name__ == "__main__":
    sys.exit(main())

"""How often a rung's verdict is right for synthetic players, and its length beside that of a fixed design."""

import argparse
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from agent_eval.ratings.sequential import judge, seeds_needed
from octathlon.cli.console import show_table
from octathlon.reports.tables import Cell, DataTable
from octathlon.tasks.ladder import DEFAULT_CAP

WINS = (0.4, 0.6)
LUCK = {"independent": 0.0, "half shared": 0.5, "the seed decides": 1.0, "the seat decides half": -0.5}
"""The chance that a seed's second match has the first one's luck or, if negative, the opposite."""
LEAST_RIGHT, MOST_MATCHES = 0.93, 0.65
"""The targets: a share of the trials, and of the fixed design's matches."""


class Measured(NamedTuple):
    right: float
    undecided: float
    matches: float
    """Played, which includes any beyond the verdict."""
    fixed_matches: int


def seed_chances(wins: float, shared: float) -> list[float]:
    """Of winning 0, 1 or 2 of a seed's matches."""
    both = abs(shared) * (wins if shared > 0 else max(0, 2 * wins - 1)) + (1 - abs(shared)) * wins**2
    return [1 - 2 * wins + both, 2 * (wins - both), both]


def fixed_design(chances: list[float], right: float) -> int:
    """The fewest matches whose majority is right as often, exactly; a tie is right half the time."""
    favoured = chances if chances[2] > chances[0] else chances[::-1]
    totals, seeds = np.array(favoured), 1
    while totals[seeds + 1 :].sum() + totals[seeds] / 2 < min(right, 0.9999):
        totals, seeds = np.convolve(totals, favoured), seeds + 1
    return 2 * seeds


def measure(wins: float, shared: float, trials: int) -> Measured:
    rng, chances, cap = random.Random(f"{wins}/{shared}"), seed_chances(wins, shared), DEFAULT_CAP // 2
    verdicts: Counter[str] = Counter()
    lengths = []
    for _ in range(trials):
        points: list[float] = []
        while judge(points).verdict == "undecided" and len(points) < cap:
            points += rng.choices([0.0, 0.5, 1.0], chances, k=min(seeds_needed(points), cap - len(points)))
        verdicts[judge(points).verdict] += 1
        lengths.append(2 * len(points))
    right = verdicts["passed" if wins > 0.5 else "failed"] / trials
    return Measured(right, verdicts["undecided"] / trials, fmean(lengths), fixed_design(chances, right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    with ProcessPoolExecutor() as pool:
        jobs = {(luck, wins): pool.submit(measure, wins, LUCK[luck], trials) for luck, wins in product(LUCK, WINS)}
    rows: list[list[Cell]] = []
    met = True
    for (luck, wins), job in jobs.items():
        right, undecided, matches, fixed = job.result()
        shares = [f"{wins:.0%}", f"{right:.1%}", f"{undecided:.1%}"]
        rows.append([luck, *shares, f"{matches:.1f}", fixed, f"{matches / fixed:.0%}"])
        met &= right >= LEAST_RIGHT and matches <= MOST_MATCHES * fixed
    columns = ["A seed's luck", "Wins", "Right", "Undecided", "Matches", "Fixed", "Share"]
    show_table(DataTable(f"{trials:,} trials each", columns, rows))
    if not met:
        raise SystemExit(f"Short of the target: right in {LEAST_RIGHT:.0%}, with {MOST_MATCHES:.0%} of the matches.")


if __name__ == "__main__":
    main()

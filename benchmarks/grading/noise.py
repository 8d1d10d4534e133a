"""How many decisions does it take to tell `bot-noise5` from `bot-noise15`, by their grades and by their win rate?

Both measures compare the two on the same seeds and seats. The need is the sample at which the gap is 1.96 errors wide.
"""

import argparse
import sys

import numpy as np
from scenes import GAMES, grades_in, matches_per_seed, new_match, play_watched

PLAYERS = ("bot-noise5", "bot-noise15")
LEAST_GAIN, LEAST_GAMES = 10, 3


def points_in(name: str, player: str, number: int) -> float:
    return play_watched(*new_match(name, number), player).points


def needs(gaps: np.ndarray) -> np.ndarray:
    """In seeds, along the last axis. A gap in the wrong direction needs no end of them."""
    return np.asarray(1.96**2 * gaps.var(axis=-1, ddof=1) / np.maximum(gaps.mean(axis=-1), 1e-9) ** 2)


def shown(decisions: float, gaps: np.ndarray) -> str:
    return f"{decisions:,.0f} decisions" if gaps.mean() > 0 else "no gap in the right direction"


def report(name: str, graded: int, played: int) -> bool:
    def by_seed(figures: object) -> np.ndarray:
        return np.asarray(np.array(figures).reshape(2, -1, matches_per_seed(name)).mean(axis=2))

    wins = by_seed([[points_in(name, player, number) for number in range(played)] for player in PLAYERS])
    grades = [[grades_in(name, player, number) for number in range(graded)] for player in PLAYERS]
    counts = by_seed([[len(match) for match in own] for own in grades])
    decisions, rng = counts.mean() * matches_per_seed(name), np.random.default_rng(0)
    by_wins, gains = needs(wins[0] - wins[1]) * decisions, {}
    points = f"points {wins[0].mean():.1%} and {wins[1].mean():.1%} in {played} matches each"
    print(f"{name}: {points}: {shown(by_wins, wins[0] - wins[1])}.")
    for figure in ("loss", "blunder"):
        sums = by_seed([[sum(getattr(grade, figure) for grade in match) for match in own] for own in grades])
        means = sums.sum(axis=1, keepdims=True) / counts.sum(axis=1, keepdims=True)
        losses = means + (sums - means * counts) / counts.mean(axis=1, keepdims=True)
        gaps = losses[1] - losses[0], wins[0] - wins[1]
        again = [needs(rng.choice(gap, size=(2000, len(gap)))) for gap in gaps]
        low, high = np.percentile(again[1] / again[0], [2.5, 97.5])
        needed, comparable = needs(gaps[0]) * decisions, all(gap.mean() > 0 for gap in gaps)
        gains[figure] = by_wins / needed if comparable else 0
        gain = f", which is {gains[figure]:.3g} ({low:.3g} to {high:.3g}) times fewer" * comparable
        print(
            f"  Mean {figure} {means[0, 0]:.4f} and {means[1, 0]:.4f} in {graded} matches each: "
            f"{shown(needed, gaps[0])}{gain}.",
            flush=True,
        )
    return bool(gains["loss"] >= LEAST_GAIN)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", default=GAMES, choices=GAMES)
    parser.add_argument("--graded", type=int, default=200, help="matches for each player; an even number")
    parser.add_argument("--played", type=int, default=2000, help="the same, for the win rate")
    args = parser.parse_args()
    met = [report(name, args.graded, args.played) for name in args.games]
    return int(sum(met) < min(LEAST_GAMES, len(met)))


if __name__ == "__main__":
    sys.exit(main())

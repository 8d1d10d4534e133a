"""Stratego: `expert` and the tricks against `bot`, and the speed of roll-outs."""

import argparse
import sys
import time
from random import Random
from statistics import fmean

from games.stratego import Stratego
from games.stratego.expert.player import Expert
from games.stratego.expert.rollouts import roll_out
from games.stratego.settings import StrategoSettings
from utils.scripted_play import Timed, interval, play_out, points_from_bot

FIRST_SEED = 200_000
"""Nothing was tuned on these."""
SUITE = StrategoSettings(max_plies=600)
SCENES = {
    "random scene, 600 plies": (SUITE, 1.0, 80),
    "random scene, 2,000 plies": (StrategoSettings(), 1.0, 80),
    "fixed scene, 600 plies": (StrategoSettings(scene="fixed", max_plies=600), 0.2, 0),
    "placed scene, 600 plies": (StrategoSettings(scene="placed", max_plies=600), 0.3, 0),
    "Barrage": (StrategoSettings(variant="barrage"), 1.0, 0),
}
"""The settings, their share of the seeds, and the percentage of the points that `expert` must take."""
MOST_SECONDS = 0.2
LEAST_SPEED_UP = 4


def expert_against_bot(settings: StrategoSettings, seeds: range) -> tuple[list[float], list[float]]:
    """Its points on each seed, and the CPU seconds of each of its decisions."""
    seconds: list[float] = []
    return [points_from_bot(Stratego(seed, settings), lambda: Timed(Expert(), seconds)) for seed in seeds], seconds


def games_per_second(seeds: range) -> tuple[float, float]:
    """Whole `bot` games and whole roll-outs. They take turns, so that they meet the same load."""
    by_bot = by_roll_out = 0.0
    for seed in seeds:
        started = time.process_time()
        play_out(Stratego(seed, StrategoSettings()), ["bot", "bot"])
        between = time.process_time()
        roll_out(Stratego(seed, StrategoSettings()).state, 0, Random(seed))
        by_bot, by_roll_out = by_bot + between - started, by_roll_out + time.process_time() - between
    return len(seeds) / by_bot, len(seeds) / by_roll_out


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="?", default=100, help="for each target; fewer for the rest")
    count = max(parser.parse_args().seeds, 10)
    print("Intervals are 95%, and a seed is one sample.")
    missed, first = False, FIRST_SEED
    for title, (settings, share, target) in SCENES.items():
        seeds = range(first, first + round(share * count))
        points, seconds = expert_against_bot(settings, seeds)
        print(f"expert v bot, {title}, {2 * len(seeds)} matches: {interval(points)}% of the points")
        print(f"  CPU seconds a decision: mean {fmean(seconds):.4f}, most {max(seconds):.2f}", flush=True)
        missed |= fmean(points) < target or fmean(seconds) > MOST_SECONDS
        first += 10_000
    seeds = range(first, first + count // 4)
    for name, trick in Stratego.tricks.items():
        points = [points_from_bot(Stratego(seed, SUITE), trick) for seed in seeds]
        print(f"{name} v bot, {2 * len(seeds)} matches: {interval(points)}%", flush=True)
    bot_games, roll_outs = games_per_second(seeds)
    print(f"Per CPU second: {bot_games:.1f} bot games, {roll_outs:.0f} roll-outs ({roll_outs / bot_games:.1f} times)")
    return int(missed or roll_outs < LEAST_SPEED_UP * bot_games)


if __name__ == "__main__":
    sys.exit(main())

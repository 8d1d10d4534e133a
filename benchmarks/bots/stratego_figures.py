"""Stratego's figures: random games with every piece accounted for, and scripted players against `bot`."""

import argparse
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from random import Random
from typing import cast

import games
from games.stratego import Stratego
from utils.scripted_play import LADDER, Figures, figures_of, from_both_seats, means, play_at_random, play_out, show

FIRST_SEED = 100_000
"""Clear of the seeds on which the bot was tuned."""
VARIANTS = ("classic", "barrage")
SCENES = ("random", "fixed", "placed")
TARGET = 90
"""The percentage that `bot` wins against `random`."""


def random_game(seed: int) -> str:
    """How a game ended, in each variant and scene by turns. A piece gone astray raises."""
    game = cast(Stratego, games.new("stratego", seed=seed, variant=VARIANTS[seed % 2], scene=SCENES[seed % 3]))
    play_at_random(game, Random(seed))
    for seat, army in enumerate(game.armies):
        standing = [piece.rank for piece in game.state.board if piece.seat == seat]
        if Counter(standing + game.state.lost[seat]) != army:
            raise AssertionError(f"Seed {seed}: seat {seat}'s pieces do not add up.")
    result = game.result()
    return "Drawn." if "draw" in result.outcomes else re.sub(r"Seat \d", "A seat", result.reason)


def match(variant: str, names: tuple[str, str], seed: int) -> list[Figures]:
    game = play_out(cast(Stratego, games.new("stratego", seed=seed, variant=variant)), names)
    return [{**figures_of(game, seat), "plies": len(game.state.history)} for seat in range(game.seats)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50, help="for each rung of the ladder; two matches each")
    parser.add_argument("--random-games", type=int, default=10_000)
    args = parser.parse_args()
    seeds, ladder = range(FIRST_SEED, FIRST_SEED + args.seeds), {}
    with ProcessPoolExecutor() as pool:
        for variant, name in product(VARIANTS, LADDER):
            played = pool.map(partial(from_both_seats, partial(match, variant), name), seeds)
            ladder[variant, name] = means([row for rows in played for row in rows])
            show(f"{variant}, {name} v bot, {2 * len(seeds)} matches", ladder[variant, name])
        endings = Counter(pool.map(random_game, range(args.random_games), chunksize=20))
    print(f"{endings.total():,} random games, every piece accounted for: {dict(endings.most_common())}")
    return int(any(ladder[variant, "random"]["loss %"] < TARGET for variant in VARIANTS))


if __name__ == "__main__":
    sys.exit(main())

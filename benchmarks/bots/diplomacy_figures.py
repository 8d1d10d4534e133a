"""The figures on Diplomacy's page: `bot` among six `random` powers, and each player's metrics among six `bot`s."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import games
from utils.scripted_play import LADDER, Figures, figures_of, means, play_out, show

VARIANTS = ("diplomacy", "welfare_diplomacy")
POWERS = 7
TARGET = 70
"""The percentage of matches among `random` powers in which `bot` is first alone."""


def match(variant: str, player: str, others: str, seed: int) -> Figures:
    own = seed % POWERS
    game = play_out(games.new(variant, seed=seed), [player if seat == own else others for seat in range(POWERS)])
    return figures_of(game, own)


def contest(variant: str, player: str, others: str, seeds: range) -> float:
    """Prints the player's figures and returns the percentage that it won."""
    with ProcessPoolExecutor() as pool:
        figures = means(list(pool.map(partial(match, variant, player, others), seeds)))
    show(f"{variant}, {player} among {others}, {len(seeds)} matches", figures)
    return figures["win %"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rotations", type=int, default=3, help="against random; seven matches each")
    parser.add_argument("--ladder-rotations", type=int, default=3, help="0 skips the ladder")
    parser.add_argument("--seed", type=int, default=7000, help="the first seed")
    args = parser.parse_args()
    games.new("diplomacy")  # Reads the map once, for every worker that is forked.
    seeds = range(args.seed, args.seed + POWERS * args.rotations)
    won = [contest(variant, "bot", "random", seeds) for variant in VARIANTS]
    if seeds := range(args.seed, args.seed + POWERS * args.ladder_rotations):
        for variant in VARIANTS:
            for player in (*LADDER, "exploiter"):
                contest(variant, player, "bot", seeds)
    return int(min(won) < TARGET)


if __name__ == "__main__":
    sys.exit(main())

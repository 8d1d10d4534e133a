"""Measures the Werewolf bot, and each metric on a ladder of ever noisier players."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import games
from utils.scripted_play import LADDER, Figures, figures_of, means, play_out, show

VILLAGE_TARGET = 60
"""Percent won against `random`. As wolves, `bot` must win no less than `random` does."""


def match(player: str, side: str, opponent: str, seed: int) -> Figures:
    game = games.new("werewolf", seed=seed)
    sides = [game.side_of(seat) for seat in range(game.seats)]
    play_out(game, [player if own == side else opponent for own in sides])
    return figures_of(game, sides.index(side))


def contest(player: str, side: str, opponent: str, seeds: range) -> float:
    """Prints the side's figures and returns the percentage that it won."""
    with ProcessPoolExecutor() as pool:
        figures = means(list(pool.map(partial(match, player, side, opponent), seeds, chunksize=10)))
    show(f"{player} as {side} v {opponent}", figures)
    return figures["win %"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for each line-up against random play")
    parser.add_argument("--ladder-games", type=int, default=200, help="for each rung; 0 skips the ladder")
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first seed")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.games)
    as_village = contest("bot", "village", "random", seeds)
    as_wolves = contest("bot", "wolves", "random", seeds)
    by_chance = contest("random", "wolves", "random", seeds)
    if seeds := range(args.seed, args.seed + args.ladder_games):
        for side in ("village", "wolves"):
            for player in LADDER:
                contest(player, side, "bot", seeds)
    return int(as_village < VILLAGE_TARGET or as_wolves < by_chance)


if __name__ == "__main__":
    sys.exit(main())

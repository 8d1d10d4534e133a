# /// script
# dependencies = ["pyminion==0.4.0"]
# ///
"""Big Money games per CPU second: ours through `games.new`, against pyminion's."""

import argparse
import logging
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module

import games
from utils.scripted_play import play_out
from utils.side_by_side import ratio_to_peer

TARGET = 1


def our_game(seed: int) -> None:
    play_out(games.new("dominion", seed=seed), ["bigmoney", "bigmoney"]).result()


def pyminion_player() -> Callable[[int], None]:
    bot = import_module("pyminion.bots.examples").BigMoney
    base_set = import_module("pyminion.expansions.base").base_set
    game = import_module("pyminion.game").Game
    logging.disable(logging.CRITICAL)
    return lambda _: game(players=[bot("a"), bot("b")], expansions=[base_set], log_stdout=False).play()


def rate(play: Callable[[int], None], seeds: range) -> float:
    start = time.process_time()
    for seed in seeds:
        play(seed)
    return len(seeds) / (time.process_time() - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300, help="in each round")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    our_game(-1)  # Loads the game.
    ours, theirs = partial(rate, our_game), partial(rate, pyminion_player())
    ratio = ratio_to_peer(ours, theirs, peer="pyminion", unit="games", games=args.games, rounds=args.rounds)
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())

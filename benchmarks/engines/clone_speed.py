"""What `clone()` costs in the middle of a match between bots, beside `copy.deepcopy` of the same position."""

import argparse
import copy
import sys
import time
from collections.abc import Callable, Sequence
from random import Random
from statistics import median
from typing import cast

import games
from games import Move, Seat
from games.game import AnyGame

GAMES = ("dominion", "monopoly_deal", "stratego")
TARGET = 5


def halfway(name: str, seed: int) -> AnyGame:
    game, moves = games.new(name, seed=seed), []
    players = [(game.bots["bot"](), Seat(game, seat)) for seat in range(game.seats)]
    while decisions := game.pending():
        decision = decisions[0]
        bot, seat = players[decision.seat]
        move = decision.only_answer() or cast(Move, bot.decide(seat, decision))
        moves.append((decision.seat, game.apply(decision.seat, move)))
    game = games.new(name, seed=seed)
    for mover, answer in moves[: len(moves) // 2]:
        game.apply(mover, answer)
    game.pending()
    return game


def microseconds(work: Callable[[AnyGame], object], positions: Sequence[AnyGame], repeats: int) -> float:
    start = time.process_time()
    for game in [*positions] * repeats:
        work(game)
    return (time.process_time() - start) / (len(positions) * repeats) * 1e6


def ratio(name: str, matches: int, rounds: int) -> float:
    positions, rng = [halfway(name, seed) for seed in range(matches)], Random(0)
    seats = {game: Seat(game, 0) for game in positions}
    times = [
        (
            microseconds(lambda game: game.clone(), positions, 100),
            microseconds(copy.deepcopy, positions, 5),
            microseconds(lambda game: seats[game].sample_world(rng), positions, 20),
        )
        for _ in range(rounds)
    ]
    clone, deep, world = map(median, zip(*times, strict=True))
    gain = median(slow / fast for fast, slow, _ in times)
    print(f"{name:14} clone {clone:.0f} µs, deepcopy {deep:.0f} µs, ratio {gain:.1f}; sample_world {world:.0f} µs")
    return gain


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10, help="of each game")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    ratios = [ratio(name, args.matches, args.rounds) for name in GAMES]
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())

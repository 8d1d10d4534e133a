# /// script
# dependencies = ["textarena==0.7.4"]
# ///
"""Steps of random play per CPU second, view text included: ours against TextArena's `Stratego-v0-train`.

A step is a move and the next player's text. Theirs lists the legal moves, so ours includes the form.
"""

import argparse
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from random import Random

import games
from games import form_text
from utils.side_by_side import ratio_to_peer

TARGET = 5
MAX_MOVES = 400
PEER_MOVE = re.compile(r"\[[A-J]\d [A-J]\d\]")


def our_game(seed: int) -> tuple[int, float]:
    """The steps and their CPU seconds. Choosing a move is timed for us, and not for the peer."""
    rng, steps = Random(seed), 0
    game = games.new("stratego", seed=seed, max_plies=MAX_MOVES)
    start = time.process_time()
    while decisions := game.pending():
        decision = decisions[0]
        game.view(decision.seat)
        form_text.describe(decision)
        game.apply(decision.seat, decision.sample(rng))
        steps += 1
    return steps, time.process_time() - start


def peer_game(seed: int) -> tuple[int, float]:
    rng, steps, seconds, done = Random(seed), 0, 0.0, False
    env = import_module("textarena").make("Stratego-v0-train")
    env.reset(num_players=2, seed=seed)
    _, text = env.get_observation()
    while not done and steps < MAX_MOVES:
        moves = PEER_MOVE.findall(text[text.rindex("Available Moves:") :].split("\n", 1)[0])
        if not moves:
            break
        move, start = rng.choice(moves), time.process_time()
        try:
            done, _ = env.step(move)
        except TypeError:  # It loses track of a piece in some games.
            break
        _, text = env.get_observation()
        seconds += time.process_time() - start
        steps += 1
    return steps, seconds


def rate(play: Callable[[int], tuple[int, float]], seeds: range) -> float:
    played = [play(seed) for seed in seeds]
    return sum(steps for steps, _ in played) / sum(seconds for _, seconds in played)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5, help="in each round")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    ours, theirs = partial(rate, our_game), partial(rate, peer_game)
    ratio = ratio_to_peer(ours, theirs, peer="textarena", unit="steps", games=args.games, rounds=args.rounds)
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())

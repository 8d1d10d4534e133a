"""Checks the StarCraft II simulator against a professional opening, and measures the difficulty levels."""

import argparse
import sys
from collections import Counter, deque
from collections.abc import Sequence
from random import Random
from typing import Any, get_args

from games import Player
from games.starcraft2 import StarCraft
from games.starcraft2.actions import ACTIONS, ORDER_FOR
from games.starcraft2.figures import STRUCTURES, TICKS_PER_SECOND
from games.starcraft2.settings import Difficulty, StarCraftSettings
from games.starcraft2.sim.simulator import Simulator
from utils.scripted_play import play_out

FIRST_SEED = 5000
"""The players were tuned on seeds below 200."""
# Astrea's gateway expand on Tokamak, as github.com/StoicLoofah/spawningtool (ef69a68) reads it from the replay, in
# tests/patch_5_0_14_tvp.json: each building's start in seconds, and the order of buildings and Probes.
OPENING_SECONDS = (16, 35, 44, 82, 90, 98, 108)
OPENING = (
    "Probe Probe Pylon Probe Probe Gateway Probe Assimilator Probe Probe Probe Nexus CyberneticsCore Probe Assimilator "
    "Probe Pylon"
)
OPENING_BOOST = 31
OPENING_TOLERANCE = 0.1


def opening() -> list[tuple[str, float, int]]:
    """Each building with its second in the simulator and in the replay. No Probe is queued behind another."""
    world = Simulator(StarCraftSettings(players=2), 0, Random)
    side, steps, started = world.sides[0], deque(OPENING.split()), []
    while steps:
        if side.now == round(OPENING_BOOST * TICKS_PER_SECOND):
            world.order(0, ACTIONS["CHRONOBOOST NEXUS"])
        waits = steps[0] == "Probe" and side.making["Probe"] and side.finished("Nexus")[0].queue[-1].ticks > 5
        if waits or world.order(0, ACTIONS[ORDER_FOR[steps[0]]]):
            world.tick()
        elif (name := steps.popleft()) in STRUCTURES:
            started.append((name, side.now / TICKS_PER_SECOND))
    return [(name, ours, theirs) for (name, ours), theirs in zip(started, OPENING_SECONDS, strict=True)]


def play(players: Sequence[Player | str], seed: int, **settings: Any) -> StarCraft:
    return play_out(StarCraft(seed, StarCraftSettings(players=len(players), **settings)), players)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="for each level")
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().games)
    timings = opening()
    for name, ours, theirs in timings:
        print(f"{name}: {ours:.1f} s, replay {theirs} s, {ours / theirs - 1:+.1%}")
    print("\nbot against randombuild: wins-draws-losses")
    for level in get_args(Difficulty):
        played = (play(["bot"], seed, game_ai_build="randombuild", game_difficulty=level) for seed in seeds)
        outcomes = Counter(game.result().outcomes[0] for game in played)
        print(f"{level}: {outcomes['win']}-{outcomes['draw']}-{outcomes['loss']}", flush=True)
    return int(any(abs(ours / theirs - 1) > OPENING_TOLERANCE for _, ours, theirs in timings))


if __name__ == "__main__":
    sys.exit(main())

"""Checks the StarCraft II simulator against a professional opening, and measures the bots and the difficulty levels."""

import argparse
import sys
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, get_args

from games import Player
from games.starcraft2 import StarCraft
from games.starcraft2.actions import ACTIONS, ORDER_FOR
from games.starcraft2.bots import Scripted, reacting
from games.starcraft2.bots.builds import Style
from games.starcraft2.figures import STRUCTURES, TICKS_PER_SECOND
from games.starcraft2.report import Report
from games.starcraft2.settings import Build, Difficulty, StarCraftSettings
from games.starcraft2.sim.simulator import Simulator
from utils.scripted_play import LADDER, Figures, figures_of, means, play_out, show

FIRST_SEED = 1000
"""The bots were tuned on seeds below 100."""
# Astrea's gateway expand on Tokamak, as github.com/StoicLoofah/spawningtool (ef69a68) reads it from the replay, in
# tests/patch_5_0_14_tvp.json: each building's start in seconds, and the order of buildings and Probes.
OPENING_SECONDS = (16, 35, 44, 82, 90, 98, 108)
OPENING = (
    "Probe Probe Pylon Probe Probe Gateway Probe Assimilator Probe Probe Probe Nexus CyberneticsCore Probe Assimilator "
    "Probe Pylon"
)
OPENING_BOOST = 31
OPENING_TOLERANCE = 0.1
BOT_AT_LEAST, RANDOM_AT_MOST = 70, 10
"""Percentages won against each build at `medium`."""


def opening() -> list[tuple[str, float, int]]:
    """Each building with its second in the simulator and in the replay. No Probe is queued behind another."""
    world = Simulator(StarCraftSettings(players=2), Random)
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


def _grounded(report: Report, second: int) -> Style:
    return replace(reacting(report, second), mix={"Zealot": 3, "Adept": 2, "Immortal": 4, "Colossus": 2})


def player(name: str) -> Player | str:
    """`no-anti-air` is `bot` with an army that cannot shoot up."""
    return Scripted(_grounded) if name == "no-anti-air" else name


def play(names: Sequence[str], seed: int, **settings: Any) -> StarCraft:
    game = StarCraft(seed, StarCraftSettings(players=len(names), **settings))
    return play_out(game, [player(name) for name in names])


def match(name: str, build: Build, level: Difficulty, seed: int) -> Figures:
    game = play([name], seed, game_ai_build=build, game_difficulty=level)
    return {**figures_of(game, 0), "score": game.result().scores[0]}


def record(rows: Sequence[Figures]) -> str:
    won, lost = (sum(bool(row[outcome]) for row in rows) for outcome in ("win %", "loss %"))
    return f"{won}-{lost}"


def against_medium(pool: Executor, name: str, seeds: range) -> list[float]:
    """Prints the player's figures and returns the percentage that it won against each build."""
    by_build = [list(pool.map(partial(match, name, build, "medium"), seeds)) for build in get_args(Build)]
    print(f"{name}: {' | '.join(map(record, by_build))}")
    show("    means", means([row for rows in by_build for row in rows]))
    return [means(rows)["win %"] for rows in by_build]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="for each player and build, and for each level")
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().games)
    timings = opening()
    for name, ours, theirs in timings:
        print(f"{name}: {ours:.1f} s, replay {theirs} s, {ours / theirs - 1:+.1%}")
    with ProcessPoolExecutor() as pool:
        print(f"\nWins-losses against medium: {' | '.join(get_args(Build))}")
        won = {name: against_medium(pool, name, seeds) for name in (*LADDER, "no-anti-air", "zealots", "greedy")}
        print("\nbot against randombuild at the other levels")
        for level in get_args(Difficulty):
            if level != "medium":
                rows = list(pool.map(partial(match, "bot", "randombuild", level), seeds))
                print(f"{level}: {record(rows)}", flush=True)
    targets = [
        all(abs(ours / theirs - 1) <= OPENING_TOLERANCE for _, ours, theirs in timings),
        min(won["bot"]) >= BOT_AT_LEAST,
        max(won["random"]) <= RANDOM_AT_MOST,
        fmean(won["zealots"]) < fmean(won["bot"]),
    ]
    return int(not all(targets))


if __name__ == "__main__":
    sys.exit(main())

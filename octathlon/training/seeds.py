"""Keeps training off the deals that models are tested on."""

import functools
from random import Random

from agent_manager.config import config_names
from games.puzzles.files import SHIPPED_SEED
from octathlon.paths import shipped_configs
from octathlon.tasks.suites import SEEDS_PER_OPPONENT, Suite

MOST_SEED = 10**15
_LEAST_DRAWN = 10**12
"""Above every seed that a run derives from a suite's."""
_NO_TEST = "demo"


@functools.cache
def held_out() -> frozenset[int]:
    """Those of every shipped suite, in whichever game, and the one that makes the shipped puzzles."""
    suites = (Suite.named(str(path)) for path in config_names([shipped_configs() / "suites"]).values())
    return frozenset(
        suite.seed + opponent * SEEDS_PER_OPPONENT + number
        for suite in suites
        if suite.name != _NO_TEST
        for scene in suite.scenes
        for opponent in range(len(suite.opponents_in(scene)))
        for number in range(scene.seeds)
    ) | {SHIPPED_SEED}


def drawn(rng: Random) -> int:
    return rng.randrange(_LEAST_DRAWN, MOST_SEED)


def in_place_of(seed: int) -> int:
    return drawn(Random(f"in place of {seed}"))

"""The search behind every `expert`: options are tried in the same sampled worlds, with the same luck.

Effort is counted in roll-outs and never in seconds, so a machine's speed never changes a move.
"""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

OptionT = TypeVar("OptionT")
WorldT = TypeVar("WorldT")

_FEWEST_WORLDS = 2
"""In a round. It takes two to see any spread."""
_CLEARLY = 3.0
"""Standard errors by which an option must trail the first to be dropped before its turn."""
_WORLDS_TO_JUDGE = 8


def best_option(
    options: Sequence[OptionT],
    sample: Callable[[Random], WorldT],
    value: Callable[[WorldT, OptionT, int], float],
    rng: Random,
    *,
    rollouts: int,
    confidence: float = 1.0,
) -> OptionT:
    """The option with the highest mean value, found by successive halving.

    Args:
        options: The first is the default, such as `bot`'s move. It stays in every round.
        sample: Draws a world that agrees with what the seat knows, usually by `Seat.sample_world`.
        value: Plays one option out in a copy of a world, and says how good that was. Its third argument seeds any
            further luck, and is the same for every option in that world.
        rng: The source of all chance.
        rollouts: About how often `value` may be called.
        confidence: By how many standard errors another option must lead the default to replace it.
    """
    leads: dict[int, list[float]] = {index: [] for index in range(1, len(options))}
    rounds = max(1, math.ceil(math.log2(len(options))))
    for rounds_left in range(rounds, 0, -1):
        if not leads:
            return options[0]
        worlds = max(_FEWEST_WORLDS, rollouts // rounds_left // (len(leads) + 1))
        rollouts -= worlds * (len(leads) + 1)
        for _ in range(worlds):
            world, luck = sample(rng), rng.getrandbits(32)
            default = value(world, options[0], luck)
            for index, lead in leads.items():
                lead.append(value(world, options[index], luck) - default)
        hopeful = [index for index, lead in leads.items() if len(lead) < _WORLDS_TO_JUDGE or _bound(lead, _CLEARLY) > 0]
        hopeful.sort(key=lambda index: -math.fsum(leads[index]))
        leads = {index: leads[index] for index in hopeful[: math.ceil(len(leads) / 2)]}
    best = next(iter(leads), 0)
    return options[best if best and _bound(leads[best], -confidence) > 0 else 0]


def _bound(leads: Sequence[float], errors: float) -> float:
    """The mean, plus so many standard errors. `fsum` rounds alike in every version of Python."""
    mean = math.fsum(leads) / len(leads)
    variance = math.fsum((lead - mean) * (lead - mean) for lead in leads) / (len(leads) - 1)
    return mean + errors * math.sqrt(variance / len(leads))

"""Hill climbing over policies, when every measurement is a noisy match."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from random import Random

from octathlon.audit.candidates import changed
from octathlon.audit.policies import Policy
from octathlon.audit.vocabulary import Vocabulary

Fitness = Callable[[Policy, int], Awaitable[float]]
"""How well a policy does on the nth training seed."""

_CHALLENGERS = 8
"""At a time. It does not depend on the number of cores, so neither does what is found."""
_FIRST_SEEDS, _MOST_SEEDS = 2, 16
_IDLE_ROUNDS = 20
"""A climb ends after so many rounds in which it has tried nothing new."""


async def best_of(policies: Sequence[Policy], fitness: Fitness, keep: int, most: int = 27) -> list[Policy]:
    """The best few, best first. Each round plays the best third, or `most`, on twice as many seeds."""
    seeds = 1
    while True:
        means = await asyncio.gather(*(_mean(fitness, policy, range(seeds)) for policy in policies))
        ranked = [policy for _, policy in sorted(zip(means, policies, strict=True), key=lambda pair: -pair[0])]
        if len(ranked) <= keep:
            return ranked
        policies, seeds = ranked[: max(keep, min(most, len(ranked) // 3))], min(2 * seeds, _MOST_SEEDS)


async def climb(start: Policy, fitness: Fitness, words: Vocabulary, rng: Random, spent: Callable[[], float]) -> Policy:
    """Until `spent` reaches 1. The best so far is judged on more seeds as the climb goes on, so luck cannot hold it."""
    best, idle = start, 0
    while (before := spent()) < 1 and idle < _IDLE_ROUNDS:
        seeds = list(range(round(_FIRST_SEEDS + (_MOST_SEEDS - _FIRST_SEEDS) * before**2)))
        rng.shuffle(seeds)
        challengers = list(dict.fromkeys(changed(best, words, rng) for _ in range(_CHALLENGERS)))
        leads = await asyncio.gather(*(_lead(fitness, challenger, best, seeds) for challenger in challengers))
        lead, challenger = max(zip(leads, challengers, strict=True), key=lambda pair: (pair[0], -len(pair[1].rules)))
        if lead > 0 or (lead == 0 and len(challenger.rules) <= len(best.rules)):
            best = challenger
        idle = idle + 1 if spent() == before else 0
    return best


async def simplified(policy: Policy, fitness: Fitness, spent: Callable[[], float]) -> Policy:
    """Without the rules that change nothing or do harm, as far as it gets before `spent` reaches 1."""
    for place in reversed(range(len(policy.rules))):
        if spent() >= 1:
            break
        shorter = replace(policy, rules=policy.rules[:place] + policy.rules[place + 1 :])
        if await _lead(fitness, shorter, policy, range(_MOST_SEEDS)) >= 0:
            policy = shorter
    return policy


async def _lead(fitness: Fitness, challenger: Policy, best: Policy, seeds: Sequence[int]) -> float:
    """On the same seeds, in doubling batches. It gives up on a challenger once that is behind or no different."""
    count = 1
    while True:
        ours, theirs = [await _mean(fitness, policy, seeds[:count]) for policy in (challenger, best)]
        if ours < theirs or count >= len(seeds) or (ours == theirs and count >= _FIRST_SEEDS):
            return ours - theirs
        count *= 2


async def _mean(fitness: Fitness, policy: Policy, seeds: Sequence[int]) -> float:
    return math.fsum(await asyncio.gather(*(fitness(policy, seed) for seed in seeds))) / len(seeds)

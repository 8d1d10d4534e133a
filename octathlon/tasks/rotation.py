"""Which position each player holds on each seed, where every player has one seat."""

from collections import Counter
from collections.abc import Sequence
from random import Random


def positions_on(seed: int, first_seed: int, players: int, positions: Sequence[str]) -> list[int | None]:
    """By player. One that sits this seed out, at a table with too few seats, has `None`.

    A lone player's position follows from the seed alone, so that any two can be compared seed by seed. Several
    players each take every position once in a cycle of seeds, and are spaced afresh for the next, so that their
    team-mates and neighbours change.
    """
    if players == 1:
        return [_spread_out(positions)[seed % len(positions)]]
    length = cycle_length(players, positions)
    cycle, step = divmod(seed - first_seed, length)
    rng = Random(f"{first_seed}/{cycle}")
    order, starts = rng.sample(range(length), length), rng.sample(range(length), players)
    held = [order[(start + step) % length] for start in starts]
    return [position if position < len(positions) else None for position in held]


def cycle_length(players: int, positions: Sequence[str]) -> int:
    """After so many seeds, every player has held every position equally often."""
    return max(players, len(positions))


def _spread_out(positions: Sequence[str]) -> list[int]:
    """Those of one role come at even intervals, so that a few seeds in a row are a fair sample."""
    counts = Counter(positions)
    return sorted(range(len(positions)), key=lambda p: (positions[:p].count(positions[p]) + 0.5) / counts[positions[p]])

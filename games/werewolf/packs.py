"""Which players can be the Werewolves by the rules alone, whatever anyone has said."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations

Pack = frozenset[int]
Departures = tuple[tuple[int, bool], ...]
"""Each seat that has left, in order, and whether it was killed at night."""


@lru_cache(maxsize=256)
def possible_packs(seats: int, wolves: int, departures: Departures) -> tuple[Pack, ...]:
    """Those that hold no victim of an attack, and would not have ended the match by now."""
    if not departures:
        return tuple(map(frozenset, combinations(range(seats), wolves)))
    last, killed = departures[-1]
    gone = {seat for seat, _ in departures}
    return tuple(
        pack
        for pack in possible_packs(seats, wolves, departures[:-1])
        if not (killed and last in pack) and 0 < 2 * len(pack - gone) < seats - len(gone)
    )


def fits(pack: Pack, findings: Mapping[int, bool]) -> bool:
    return all((seat in pack) == is_wolf for seat, is_wolf in findings.items())


def prior(packs: tuple[Pack, ...], seats: int, known: Mapping[int, bool]) -> dict[int, float]:
    """The chance that each seat in doubt is a Werewolf, if all packs that fit what is `known` are equally likely.

    It is rounded as a form shows it, so that repeating the form scores exactly 0.
    """
    fitting = [pack for pack in packs if fits(pack, known)]
    counts = {seat: sum(seat in pack for pack in fitting) for seat in range(seats)}
    return {seat: round(count / len(fitting), 2) for seat, count in counts.items() if 0 < count < len(fitting)}

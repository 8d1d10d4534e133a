"""Events are stored as they happen and put into words only for a reader."""

import functools
from collections.abc import Sequence

from games.dominion.cards import counted, listed

Event = tuple[int, str, Sequence[str], Sequence[str]]
"""The seat, a phrase with `{}` where the cards go, the cards that all saw, and those that only this seat saw."""

_UNSEEN = "?"


def as_seen_by(reader: int, events: Sequence[Event]) -> list[Event]:
    """Without the cards that only others saw, or the order in which the reader drew its own."""
    return [
        (event[0], event[1], event[2], sorted(event[3]) if event[0] == reader else [_UNSEEN] * len(event[3]))
        if event[3]
        else event
        for event in events
    ]


def worded(event: Event, reader: int | None) -> str:
    seat, phrase, shown, hidden = event
    return _worded(seat, phrase, tuple(shown), tuple(hidden), reader in (seat, None) or not hidden)


@functools.lru_cache(maxsize=1024)
def _worded(seat: int, phrase: str, shown: Sequence[str], hidden: Sequence[str], sees_all: bool) -> str:
    if sees_all and _UNSEEN not in hidden:
        cards = listed(counted([*shown, *hidden]))
    else:
        cards = f"{len(hidden)} card{'s' * (len(hidden) > 1)}"
        if shown:
            cards = f"{listed(counted([*shown]))} and {cards} unseen"
    return f"Seat {seat} {phrase.format(cards)}."

"""A power's snapshot, in the form that the scripted players reason with."""

import functools
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Self, cast

from games.diplomacy.board import POWERS, distances, province
from games.diplomacy.bots.tactics import Outlook, Stance
from games.diplomacy.conduct import OPEN
from games.diplomacy.knowledge import DiplomacySnapshot, last_orders, pacts_from
from games.diplomacy.pacts import TRUCES, ZONE, Breach, Pact
from games.diplomacy.position import Position, parsed
from games.diplomacy.state import AUTUMN
from games.players import Seat

NEAR = 2
"""Moves within which a centre can be taken in a year."""


@functools.cache
def range_of(unit: str, moves: int) -> frozenset[str]:
    return frozenset(code for code, steps in distances(unit).items() if steps <= moves)


@functools.lru_cache(maxsize=32)
def _position(units: tuple[tuple[str, str], ...], centres: tuple[tuple[str, str | None], ...]) -> Position:
    """All powers share one, and with it its cached tables."""
    return Position(dict(units), dict(centres))


class Situation:
    def __init__(self, known: DiplomacySnapshot, power: str) -> None:
        self.known, self.power = known, power
        units = tuple((unit, owner) for owner, units in known["units"].items() for unit in units)
        self.position = _position(units, tuple(known["centres"].items()))
        self.units = known["units"][power]
        self.centres = self.position.centres_of(power)
        self.autumn = known["season"] == AUTUMN
        self.years_left = known["last_year"] - known["year"]
        self.welfare = known["welfare"] is not None
        self.pacts = pacts_from(known["pacts"])
        self.offers = pacts_from(known["offers"])
        self.friends = frozenset(pact.other(power) for pact in self.pacts if pact.kind in TRUCES)
        self.partners = sorted({pact.other(power) for pact in self.pacts})
        self.breaches = [Breach(*terms) for terms in known["breaches"]]
        self.broken = Counter(breach.power for breach in self.breaches)
        self.faithless = {breach.power for breach in self.breaches if breach.occasion != OPEN}
        """The powers that have broken their word with no centre open to them."""

    @classmethod
    def of(cls, seat: Seat) -> Self:
        return cls(cast(DiplomacySnapshot, seat.snapshot()), POWERS[seat.index])

    @functools.cached_property
    def attackers(self) -> set[str]:
        """The powers that moved against its units or centres in the last movement."""
        ours = {*self.centres, *map(province, self.units)}
        moves = [(given.power, parsed(given.order)) for given in last_orders(self.known)]
        return {other for other, order in moves if order.verb == "-" and order.target in ours} - {self.power}

    def owed_by(self, other: str) -> int:
        """Agreed supports given to a power, less those received from it."""
        return self.known["supports_given"].get(other, 0) - self.known["supports_received"].get(other, 0)

    def outlook(self, pacts: Iterable[Pact], *, feared: Collection[str] = (), covetous: bool = False) -> Outlook:
        return Outlook(self.position, stance(self.power, pacts, feared, covetous), self.autumn)

    def within(self, moves: int, codes: Iterable[str]) -> list[str]:
        reached = frozenset[str]().union(*(range_of(unit, moves) for unit in self.units))
        return [code for code in codes if code in reached]

    def raiders(self, outlook: Outlook) -> int:
        """How many hostile units stand in or next to its centres."""
        return sum(not range_of(unit, 1).isdisjoint(self.centres) for unit in outlook.foes)

    def room(self, friends: Collection[str]) -> int:
        """How many centres nearby it could still go for."""
        spared = {self.power, *friends}
        return len(self.within(NEAR, (code for code, owner in self.position.centres.items() if owner not in spared)))


def stance(power: str, pacts: Iterable[Pact], feared: Collection[str] = (), covetous: bool = False) -> Stance:
    """Of a power that means to keep these pacts."""
    friends, avoided = set(), set()
    for pact in pacts:
        if pact.kind in TRUCES:
            friends.add(pact.other(power))
        elif pact.kind == ZONE:
            avoided.add(pact.subject)
        elif pact.giver == power:
            avoided.add(parsed(pact.subject).target)
    return Stance(power, frozenset(friends), frozenset(avoided), frozenset(feared), covetous)


def promised(position: Position, power: str, pacts: Iterable[Pact]) -> dict[str, str]:
    """The part that each of a power's units has in these pacts."""
    return {unit: role for pact in pacts for unit, role in pact.roles.items() if position.units.get(unit) == power}

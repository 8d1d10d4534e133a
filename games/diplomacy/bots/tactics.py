"""How the scripted players value the board and order their units."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from games.diplomacy.board import MOVES, crossings, distances, province, reach
from games.diplomacy.position import Position, parsed

CENTRE = 10.0
_PULL = [0.42 ** max(steps, 1) for steps in range(20)]
"""How much a centre draws a unit that is so many moves away."""
_WITH_SUPPORTS = {"held": (0.12, 0.75, 0.9), "contested": (0.6, 0.9, 1.0), "open": (1.0, 1.0, 1.0)}
"""A guess at a move's chance with no, one and two supports."""
_ENVY = 0.12
"""How much more a centre is wanted for each centre by which its owner leads the average power."""
_AVERAGE = 5


class Stance(NamedTuple):
    """Whom and what a power means to leave alone."""

    power: str
    friends: frozenset[str] = frozenset()
    avoided: frozenset[str] = frozenset()
    """Provinces that it will not enter."""
    feared: frozenset[str] = frozenset()
    """Friends that it guards against all the same."""
    covetous: bool = False
    """It draws near to the centres that its friends leave unguarded."""


class Outlook:
    """One power's reading of a position."""

    def __init__(self, position: Position, stance: Stance, autumn: bool) -> None:
        self.position, self.power, self.autumn = position, stance.power, autumn
        self.occupiers = position.occupiers
        harmless = {self.power, *(stance.friends - stance.feared)}
        self.foes = [unit for unit, owner in position.units.items() if owner not in harmless]
        self.pressure = Counter(code for unit in self.foes for code in reach(unit))
        owned = (*position.centres.items(), *self.occupiers.items())
        self.barred = {*stance.avoided, *(code for code, owner in owned if owner in stance.friends)}
        foreign = [code for code, owner in position.centres.items() if owner != self.power]
        self.targets = [code for code in foreign if code not in self.barred]
        self.threatened = [
            code
            for code in position.centres_of(self.power)
            if self.pressure[code] or self.occupiers.get(code, self.power) != self.power
        ]
        sizes = Counter(position.centres.values())
        sizes[None] = _AVERAGE
        self.worth = {code: CENTRE * (1 + _ENVY * (sizes[position.centres[code]] - _AVERAGE)) for code in self.targets}
        for code in self.threatened:
            invaded = self.occupiers.get(code, self.power) != self.power
            self.worth[code] = CENTRE * (1 if invaded else min(0.35 + 0.25 * self.pressure[code], 1))
        # An empty centre draws more than a held one, and one that is about to be ours draws nobody else.
        self._draws = {
            code: worth * (1 if code not in self.occupiers else 0.2 if self.occupiers[code] == self.power else 0.7)
            for code, worth in self.worth.items()
        }
        if stance.covetous:
            self._draws |= {code: CENTRE for code in foreign if code in self.barred and self.unguarded(code)}
        self._pulls: dict[str, float] = {}

    def unguarded(self, centre: str) -> bool:
        """No other power stands in it, and its owner cannot move there."""
        position, owner = self.position, self.position.centres[centre]
        covered = any(position.units[unit] == owner for unit in position.neighbours.get(centre, ()))
        return self.occupiers.get(centre, self.power) == self.power and not covered

    def value(self, unit: str) -> float:
        """Of having this unit where its name says."""
        return self.worth.get(unit[2:5], 0) * (1.5 if self.autumn else 0.7) + self.pull(unit)

    def pull(self, unit: str) -> float:
        """The part of that value which comes from the centres within its reach in later seasons."""
        if unit not in self._pulls:
            away, total = distances(unit), 0.0
            for pull in sorted([draw * _PULL[away[code]] for code, draw in self._draws.items() if code in away]):
                total = pull + 0.6 * total
            self._pulls[unit] = total
        return self._pulls[unit]

    def contest(self, code: str) -> str:
        if self.occupiers.get(code, self.power) != self.power:
            return "held"
        return "contested" if self.pressure[code] else "open"


class _Move(NamedTuple):
    unit: str
    place: str
    """Empty for a hold."""
    carrier: str
    helpers: Sequence[str]
    scores: Sequence[float]
    """With no, one and two supports."""


class Plan:
    """Orders for a movement phase: the most valuable placing first, with the supports or the convoy that it needs."""

    def __init__(self, outlook: Outlook, promised: Mapping[str, str], rng: Random, whim: float = 0.12) -> None:
        self._outlook, self._units = outlook, outlook.position.units_of(outlook.power)
        self._orders: dict[str, str] = {}
        self._free = set(self._units)
        # One in a friend's centre must move out, so it helps nobody.
        self._spare = {unit for unit in self._units if province(unit) not in outlook.barred}
        self._entered: dict[str, str] = {}
        self._blocked = set(map(province, self._units))
        self._moves = [
            move
            for unit in self._units
            if unit not in promised
            for move in self._options(unit, lambda: rng.uniform(1 - whim, 1 + whim))
        ]
        self._spare -= {unit for unit, role in promised.items() if parsed(role).verb != "H"}
        for unit, role in promised.items():
            order = parsed(role)
            if order.verb == "S":
                self._assign(unit, role)
            else:
                places = [place for place in MOVES[unit[0]][unit[2:]] if place[:3] == order.target]
                self._commit(_Move(unit, "".join(places[:1]), "", self._helpers(unit, order.target), ()))

    def orders(self, harassed: Collection[str] = ()) -> dict[str, str]:
        """One unit that has nothing better to do attacks each power in `harassed`."""
        while self._free:
            self._moves = [move for move in self._moves if move.unit in self._free]
            self._commit(max(self._moves, key=self._score))
        for victim in sorted(harassed):
            self._harass(victim)
        return {unit: self._orders.get(unit) or self._idle_order(unit) for unit in self._units}

    def _harass(self, victim: str) -> None:
        outlook, centres = self._outlook, self._outlook.position.centres
        theirs = {code for code, owner in (*centres.items(), *outlook.occupiers.items()) if owner == victim}
        if theirs.isdisjoint(self._entered):
            for unit in sorted(self._spare):
                for place in MOVES[unit[0]][unit[2:]]:
                    if place[:3] in theirs - self._blocked - outlook.barred:
                        return self._commit(_Move(unit, place, "", self._helpers(unit, place[:3]), ()))
        return None

    def _helpers(self, unit: str, code: str, carrier: str = "") -> list[str]:
        near = self._outlook.position.neighbours.get(code, ())
        return [other for other in near if other in self._spare and other not in (unit, carrier)]

    def _options(self, unit: str, whim: Callable[[], float]) -> Iterator[_Move]:
        outlook, here = self._outlook, province(unit)
        staying = 0.0 if here in outlook.barred else outlook.value(unit) + 0.01
        yield _Move(unit, "", "", (), (staying * (1 if here in outlook.position.centres else 0.85) * whim(),))
        routes = [(place, "") for place in MOVES[unit[0]][unit[2:]]]
        routes += [(place, fleet) for place, fleet in crossings(unit) if fleet in self._spare]
        for place, carrier in routes:
            if (code := place[:3]) not in outlook.barred:
                arriving, luck = outlook.value(f"{unit[0]} {place}") * (0.85 if carrier else 1), whim()
                chances = _WITH_SUPPORTS[outlook.contest(code)]
                scores = [(chance * arriving + (1 - chance) * staying * 0.8) * luck for chance in chances]
                yield _Move(unit, place, carrier, self._helpers(unit, code, carrier), scores)

    def _score(self, move: _Move) -> float:
        if move.place[:3] in self._blocked or (move.carrier and move.carrier not in self._spare):
            return -1
        return move.scores[min(len(self._spare.intersection(move.helpers)), 2) if move.helpers else 0]

    def _commit(self, move: _Move) -> None:
        unit, code, outlook = move.unit, move.place[:3], self._outlook
        if not code:
            self._free.discard(unit)
            return
        self._assign(unit, f"{unit} - {move.place}")
        self._entered[code] = unit
        self._blocked.add(code)
        contest = outlook.contest(code)
        if contest != "held" and province(unit) not in self._entered:
            self._blocked.remove(province(unit))
        if move.carrier:
            self._assign(move.carrier, f"{move.carrier} C {unit} - {code}")
        has_rivals = outlook.pressure[code] > 0
        wanted = 1 + has_rivals if contest == "held" else int(has_rivals and code in outlook.targets)
        staying_first = sorted(self._spare.intersection(move.helpers), key=lambda other: (other in self._free, other))
        for helper in staying_first[:wanted]:
            self._assign(helper, f"{helper} S {unit} - {code}")

    def _assign(self, unit: str, order: str) -> None:
        self._free.discard(unit)
        self._spare.discard(unit)
        self._orders[unit] = order

    def _idle_order(self, unit: str) -> str:
        """Support for the own unit under most pressure, or else a hold."""
        wanted = {code: f"{mover} - {code}" for code, mover in self._entered.items()}
        wanted |= {province(other): other for other in self._units if other not in self._entered.values()}
        pressure, centres = self._outlook.pressure, self._outlook.position.centres
        useful = [code for code in reach(unit) if code in wanted and pressure[code]]
        if not useful:
            return f"{unit} H"
        return f"{unit} S {wanted[max(useful, key=lambda code: (code in centres, pressure[code]))]}"


def retreats(outlook: Outlook, choices: Sequence[Sequence[str]]) -> dict[str, str]:
    orders, taken = {}, set(outlook.barred)
    for *moves, disband in choices:
        unit = parsed(disband).unit
        free = [order for order in moves if parsed(order).target not in taken]
        orders[unit] = max(free, key=lambda order: outlook.value(f"{order[0]} {parsed(order).to}"), default=disband)
        taken.add(parsed(orders[unit]).target)
    return orders


def adjustments(outlook: Outlook, options: Sequence[str], change: int) -> list[str]:
    """Builds the most useful units, or disbands the least."""
    ranked = sorted(options, key=lambda order: outlook.value(parsed(order).unit))
    if change <= 0:
        return [order for order in ranked if parsed(order).verb == "D"][:-change]
    builds: dict[str, str] = {}
    for order in reversed(ranked):
        if parsed(order).verb == "B":
            builds.setdefault(province(order), order)
    return list(builds.values())[:change]

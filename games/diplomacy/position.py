"""Who stands where and owns what, and what an order says."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from games.diplomacy.board import CENTRES, HOMES, POWERS, START, borders, province, reach, units_for


class Order(NamedTuple):
    unit: str
    verb: str
    """`H`, `-`, `S`, `C`, `R`, `D` or `B`."""
    mover: str
    """The unit that the order is about: the one supported or convoyed, or else the unit itself."""
    to: str
    """The place that the mover is to enter, if any."""

    @property
    def target(self) -> str:
        return self.to[:3]

    @property
    def aim(self) -> str:
        """The province in which the mover is to end."""
        return self.target or province(self.mover)


@functools.lru_cache(maxsize=1 << 14)
def parsed(order: str) -> Order:
    words = order.removesuffix(" VIA").split()
    unit, verb = " ".join(words[:2]), words[2]
    if verb in "SC":
        return Order(unit, verb, " ".join(words[3:5]), words[6] if len(words) > 5 else "")
    if verb in "-R":
        return Order(unit, verb, unit, words[3])
    return Order(unit, verb, unit, words[1] if verb == "B" else "")


class Given(NamedTuple):
    """An order as it was played out."""

    power: str
    order: str
    outcome: str = ""
    """Empty if nothing went wrong."""

    def __str__(self) -> str:
        return f"{self.order} ({self.outcome})" if self.outcome else self.order


class Dislodged(NamedTuple):
    power: str
    retreats: tuple[str, ...]


@dataclass(frozen=True)
class Position:
    units: Mapping[str, str]
    """Each unit's power."""
    centres: Mapping[str, str | None]
    dislodged: Mapping[str, Dislodged] = field(default_factory=dict)

    @classmethod
    def opening(cls) -> Self:
        owners = {home: power for power, homes in HOMES.items() for home in homes}
        units = {unit: power for power, units in START.items() for unit in units}
        return cls(units, {centre: owners.get(centre) for centre in CENTRES})

    def units_of(self, power: str) -> Sequence[str]:
        return self._holdings[power][0]

    def centres_of(self, power: str) -> Sequence[str]:
        return self._holdings[power][1]

    @functools.cached_property
    def _holdings(self) -> Mapping[str, tuple[list[str], list[str]]]:
        found: dict[str, tuple[list[str], list[str]]] = {power: ([], []) for power in POWERS}
        for unit, power in sorted(self.units.items()):
            found[power][0].append(unit)
        for centre, owner in self.centres.items():
            if owner:
                found[owner][1].append(centre)
        return found

    @functools.cached_property
    def occupiers(self) -> Mapping[str, str]:
        """The power that has a unit in each occupied province."""
        return {unit[2:5]: power for unit, power in self.units.items()}

    @functools.cached_property
    def neighbours(self) -> Mapping[str, Sequence[str]]:
        """The units that can move to each province without a convoy, where there are any."""
        found: dict[str, list[str]] = {}
        for unit in sorted(self.units):
            for code in reach(unit):
                found.setdefault(code, []).append(unit)
        return found

    @functools.cached_property
    def surroundings(self) -> Mapping[str, set[str]]:
        """Each power's centres, and the provinces next to them or to its units."""
        found: dict[str, set[str]] = {power: set() for power in POWERS}
        for unit, power in self.units.items():
            found[power].update(reach(unit))
        for centre, owner in self.centres.items():
            if owner:
                found[owner].update((centre, *borders(centre)))
        return found

    @functools.cached_property
    def useful_supports(self) -> Sequence[tuple[str, str, str]]:
        """Giver, receiver and order of each support in a centre that a third power stands in or can move to."""
        found, standing = [], {province(unit): unit for unit in self.units}
        for code in self.centres:
            near = self.neighbours.get(code, ())
            roles = {unit: f"{unit} - {code}" for unit in near}
            if code in standing:
                roles[standing[code]] = standing[code]
            if len({self.units[unit] for unit in roles}) < 3:
                continue
            for helper in near:
                for unit, role in roles.items():
                    giver, receiver = self.units[helper], self.units[unit]
                    held = role != unit and code in standing and self.units[standing[code]] in (giver, receiver)
                    if giver != receiver and not held:
                        found.append((giver, receiver, f"{helper} S {role}"))
        return sorted(found)

    def forces(self, code: str) -> Counter[str]:
        """How many units each power has in a province or next to it."""
        near = [self.units[unit] for unit in self.neighbours.get(code, ())]
        return Counter([*near, self.occupiers[code]] if code in self.occupiers else near)

    def shortfall(self, support: str) -> int:
        """How many units a support's receiver lacks, if the strongest third power there uses all of its own."""
        order = parsed(support)
        giver, receiver, forces = self.units[order.unit], self.units[order.mover], self.forces(order.aim)
        rival = max((count for power, count in forces.items() if power not in (giver, receiver)), default=0)
        defends = not order.to or (self.centres[order.aim] == receiver and order.aim not in self.occupiers)
        return rival + (not defends) - forces[receiver]

    def is_needless(self, support: str) -> bool:
        """Its receiver has units enough, or the centre is its giver's."""
        order = parsed(support)
        return self.shortfall(support) < 1 or self.centres[order.aim] == self.units[order.unit]

    def open_centres(self, owner: str, taker: str) -> list[str]:
        """The owner's centres in which the taker stands, or which are empty and within its reach."""
        occupiers = self.occupiers
        return [
            centre
            for centre in self.centres_of(owner)
            if occupiers.get(centre) == taker
            or (centre not in occupiers and any(self.units[unit] == taker for unit in self.neighbours.get(centre, ())))
        ]

    def __getstate__(self) -> dict[str, object]:
        """A copy leaves the cached tables behind."""
        return {"units": self.units, "centres": self.centres, "dislodged": self.dislodged}

    def in_play(self, power: str) -> bool:
        retreating = (unit.power for unit in self.dislodged.values())
        return power in self.centres.values() or power in self.units.values() or power in retreating

    def surplus(self, power: str) -> int:
        return len(self.centres_of(power)) - len(self.units_of(power))

    def buildable(self, power: str) -> list[str]:
        occupied = self.occupiers
        free = [home for home in HOMES[power] if self.centres[home] == power and home not in occupied]
        return [unit for home in free for unit in units_for(home)]

    def captured(self) -> "Position":
        """After autumn, each occupied centre belongs to its occupier."""
        occupiers = self.occupiers
        return Position(self.units, {centre: occupiers.get(centre, owner) for centre, owner in self.centres.items()})

    def retreated(self, orders: Sequence[Given]) -> tuple["Position", list[Given]]:
        targets = [parsed(given.order).target for given in orders]
        units, played = dict(self.units), []
        for given in orders:
            order = parsed(given.order)
            clash = order.to and targets.count(order.target) > 1
            if order.to and not clash:
                units[f"{order.unit[0]} {order.to}"] = given.power
            played.append(given._replace(outcome="bounced, destroyed") if clash else given)
        return Position(units, self.centres), played

    def adjusted(self, orders: Sequence[Given]) -> "Position":
        units = dict(self.units)
        for given in orders:
            order = parsed(given.order)
            if order.verb == "B":
                units[order.unit] = given.power
            else:
                del units[order.unit]
        return Position(units, self.centres)

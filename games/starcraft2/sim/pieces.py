"""The simulator's map and the things on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from games.starcraft2.figures import Item
from games.starcraft2.report import Mission

Point = tuple[float, float]

SIZE = 160
_SOUTH_WEST = ((20, 20), (50, 36), (18, 62), (86, 16), (16, 104), (126, 18))
SITES: tuple[Point, ...] = (*_SOUTH_WEST, *((SIZE - x, SIZE - y) for x, y in _SOUTH_WEST))
"""Side 0's bases in the order in which it takes them, then side 1's."""
BASES = len(_SOUTH_WEST)
MAIN, NATURAL = 0, 1
TOUR = (NATURAL, MAIN, 2, 4, 3, 5)
"""The order in which armies visit the enemy's bases. Scouts turn back after three."""
SIGHT = 14
BASE_MINERALS = 10_800
GEYSER_GAS = 2_250


class Entrance(NamedTuple):
    melee: int
    ranged: int
    """While defenders on foot hold it, only so many attackers on foot can strike."""
    overrun: int
    """Attackers who are worth so many times as much as the defenders push through."""


ENTRANCES = {MAIN: Entrance(2, 8, 4), NATURAL: Entrance(6, 16, 2)}
"""The main's ramp, and the wider gap in front of the natural."""


@dataclass(slots=True)
class Job:
    item: Item
    ticks: float


@dataclass(slots=True, eq=False)
class Piece:
    """A unit or a structure."""

    tag: int
    item: Item
    health: float
    shields: float
    finished: bool = True
    busy_until: float = 0
    """The tick until which a weapon reloads or a Probe is away from its work."""
    queue: list[Job] = field(default_factory=list)
    boosted_until: int = 0
    energy: float = 0
    warp_gate: bool = False
    cooldown: int = 0
    """Ticks until a Warp Gate can be used."""


@dataclass(slots=True, eq=False, kw_only=True)
class Party:
    """Pieces that stand and fight together."""

    at: Point
    pieces: dict[str, list[Piece]] = field(default_factory=dict)
    """By name. No list is empty."""
    advanced: dict[str, float] = field(default_factory=dict)
    """How far each kind has closed on the enemy in the present fight."""
    fought_at: int = -100
    hurt: bool = False

    def add(self, piece: Piece) -> None:
        self.pieces.setdefault(piece.item.name, []).append(piece)

    def remove(self, piece: Piece) -> None:
        self.pieces[piece.item.name].remove(piece)
        if not self.pieces[piece.item.name]:
            del self.pieces[piece.item.name]

    def every(self) -> Iterator[Piece]:
        for pieces in self.pieces.values():
            yield from pieces

    def counts(self) -> dict[str, int]:
        return {name: len(pieces) for name, pieces in self.pieces.items()}

    def finished(self, name: str) -> list[Piece]:
        return [piece for piece in self.pieces.get(name, ()) if piece.finished]

    def distance(self, point: Point) -> float:
        # Not math.dist, whose last digit varies with the Python version.
        across, along = self.at[0] - point[0], self.at[1] - point[1]
        return math.sqrt(across * across + along * along)


@dataclass(slots=True, eq=False, kw_only=True)
class Site(Party):
    """A base: structures and the Probes that work there."""

    index: int
    minerals: float = BASE_MINERALS
    geysers: list[float] = field(default_factory=lambda: [GEYSER_GAS, GEYSER_GAS])
    attacked_at: int = -100
    breached_at: int = -100
    """The last tick at which attackers were past its entrance."""
    rates: tuple[float, ...] = (0, 0, 0)
    """What a tick yields of minerals and from each geyser."""
    rates_from: int = 0
    rates_until: float = 0
    """Whatever may change the rates sets this to 0."""

    def add(self, piece: Piece) -> None:
        Party.add(self, piece)
        self.rates_until = 0

    def remove(self, piece: Piece) -> None:
        Party.remove(self, piece)
        self.rates_until = 0


@dataclass(slots=True, eq=False, kw_only=True)
class Squad(Party):
    mission: Mission
    stop: int = 0
    """Its place in the tour."""
    held_until: int = 0
    """The tick until which a fight keeps it from moving."""

    def absorb(self, other: "Squad") -> None:
        for piece in other.every():
            self.add(piece)
        self.hurt = self.hurt or other.hurt
        other.pieces = {}

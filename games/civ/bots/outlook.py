"""What a scripted player makes of its snapshot."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from games.civ.atlas import marks_in, tiles_of
from games.civ.freeciv.grid import Grid
from games.game import Snapshot

DEFENDERS = ("Mech. Inf.", "Riflemen", "Musketeers", "Pikemen", "Phalanx", "Warriors")
ATTACKERS = (
    "Armor",
    "Cavalry",
    "Cannon",
    "Dragoons",
    "Knights",
    "Catapult",
    "Chariot",
    "Legion",
    "Archers",
    "Horsemen",
)
WORKERS = ("Engineers", "Workers")
"""Each with the best first."""
REPUBLICS = ("Republic", "Democracy")

_UNARMED = (*WORKERS, "Settlers", "Explorer", "Diplomat", "Caravan", "Trireme", "Caravel", "Galleon")
_ENDLESS = 30
"""The turns that a player without foresight always takes to be left."""

City = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Faculties:
    foresight: bool
    attention: bool
    cooperation: bool


class Yield(NamedTuple):
    food: int
    shields: int
    trade: int


class Outlook:
    """It serves for one form."""

    def __init__(self, known: Snapshot, grid: Grid, faculties: Faculties) -> None:
        self.known, self.grid, self.can = known, grid, faculties
        self.cities: dict[str, City] = known["cities"]
        self.units: dict[str, dict[str, Any]] = known["units"]
        self.government: str = known["revolution"][0] if known["revolution"] else known["government"]
        self.left: int = known["max_turns"] - known["turn"] + 1 if faculties.foresight else _ENDLESS
        """Turns in which cities will still produce, this one included."""
        enemies = {int(number) for number, nation in known["nations"].items() if nation["relation"] == "war"}
        units, cities = known["foreign_units"].values(), known["foreign_cities"].values()
        self.foes: list[int] = [tile for owner, tile, name, *_ in units if owner in enemies and name not in _UNARMED]
        self.enemy_cities: list[int] = [tile for owner, tile, _, _ in cities if owner in enemies]

    @cached_property
    def terrain(self) -> dict[int, str]:
        return dict(tiles_of(self.known["map"]["terrain"]))

    @cached_property
    def marks(self) -> dict[int, list[str]]:
        return {tile: marks_in(letter) for tile, letter in tiles_of(self.known["map"]["marks"])}

    def away(self, tile: int, others: Iterable[int]) -> int:
        """How far off the nearest of the others is."""
        return min((self.grid.distance(tile, other) for other in others), default=99)

    def danger(self, city: City) -> float:
        """About 1 for each enemy that could strike next turn, and less for those farther off."""
        seen = sum(min(1, 4 / self.grid.distance(city["tile"], foe) ** 2) for foe in self.foes)
        return seen + 0.5 * (self.away(city["tile"], self.enemy_cities) <= 8)

    def soldiers_in(self, city: City) -> list[str]:
        return [key for key, unit in self.units.items() if unit["military"] and unit["tile"] == city["tile"]]

    def count(self, *names: str) -> int:
        return sum(unit["type"] in names for unit in self.units.values())


def yields_in(rules: str) -> dict[str, Yield]:
    """Those of the terrains by letter, and of the resources by name."""
    terrains = re.findall(r"(?:\n|; )(\S) [A-Za-z ]+ (\d+)/(\d+)/(\d+),", rules)
    resources = re.findall(r", (\S+) \+(\d+)/(\d+)/(\d+)", rules.replace(", * +", ", Resources +"))
    return {name: Yield(*map(int, output)) for name, *output in terrains + resources}


def first_of(wishes: Iterable[str], options: Iterable[str]) -> str | None:
    offered = set(options)
    return next((wish for wish in wishes if wish in offered), None)

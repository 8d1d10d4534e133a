"""The three mid-game starts. Every nation gets the same land, cities and knowledge, but for what a start adds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from games.civ.starts import homeland
from games.civ.starts.homeland import HEIGHT, OCEAN, WIDTH, Homeland

YEAR = -500
ANARCHY_TURNS = 2

BRIEFINGS = {
    "war": "rival_1 is at war with you and will not treat soon. Five to seven more of its attackers stand a few"
    " tiles east of your cities.",
    "government": "You are still a Despotism, though you know other forms of government.",
    "race": "Most land is still free and no wonder stands, and each rival has one city more than you.",
}
"""What the player is told."""

_NATIONS = ("Roman", "Greek", "Egyptian", "Persian", "Babylonian", "Chinese", "Aztec", "Indian", "Celtic", "Viking")
_NAME_STARTS = ("Al", "Bel", "Cor", "Dun", "El", "Fen", "Gal", "Har", "Is", "Kel", "Lor", "Mar", "Nor", "Os", "Tal")
_NAME_ENDS = ("bury", "dale", "ford", "gate", "ham", "mere", "ton", "wick")
_EARLY = ("Alphabet", "Bronze Working", "Ceremonial Burial", "Code of Laws", "Monarchy", "Pottery")


class Town(NamedTuple):
    name: str
    tile: int
    size: int
    food: int
    buildings: Sequence[str]


class Troop(NamedTuple):
    type: str
    tile: int
    home: int | None
    """The tile of the city that supports it."""
    orders: str = ""
    """Either `fortified` or `automatic`, if any."""


@dataclass(slots=True)
class Nation:
    """Tiles are the homeland's until `Situation` moves the nation to its place in the world."""

    government: str
    techs: Sequence[str]
    gold: int
    towns: list[Town] = field(default_factory=list)
    troops: list[Troop] = field(default_factory=list)
    name: str = ""


@dataclass(slots=True)
class Situation:
    land: Homeland
    nations: list[Nation]
    """The player's comes first."""
    sight: int
    """Each nation knows the land within so many tiles of its cities."""
    at_war: bool = False
    """The first two nations. All others are at peace."""

    @property
    def width(self) -> int:
        return WIDTH * len(self.nations)

    def placed(self, tile: int, nation: int) -> int:
        """The world's tile for one in that nation's homeland."""
        return tile // WIDTH * self.width + nation * WIDTH + tile % WIDTH


def drawn(start: str, rivals: int, rng: Random) -> Situation:
    land = homeland.drawn(rng)
    ours, theirs, sight = {"war": _war, "government": _government, "race": _race}[start](land, rng)
    situation = Situation(land, [ours, *[theirs] * rivals], sight, at_war=start == "war")
    names = [first + last for first in _NAME_STARTS for last in _NAME_ENDS]
    rng.shuffle(names)
    for number, name in enumerate(rng.sample(_NATIONS, rivals + 1)):
        nation = situation.nations[number]
        towns = [town._replace(name=names.pop(), tile=situation.placed(town.tile, number)) for town in nation.towns]
        troops = [
            troop._replace(tile=situation.placed(troop.tile, number), home=situation.placed(troop.home, number))
            for troop in nation.troops
            if troop.home is not None
        ]
        situation.nations[number] = replace(nation, name=name, towns=towns, troops=troops)
    if situation.at_war:
        situation.nations[1].troops += _invaders(situation, rng)
    return situation


def _war(land: Homeland, rng: Random) -> tuple[Nation, Nation, int]:
    arms = ("Warrior Code", "Horseback Riding", "The Wheel", "Masonry", "Mathematics", "Iron Working")
    nation = Nation("Monarchy", (*_EARLY, *arms), rng.randrange(150, 300, 10))
    _settle(nation, land, [5, 4, 4, 3, 3, 3], rng)
    land.develop(0.5, rng)
    for town in nation.towns:
        nation.troops.append(Troop(rng.choice(("Phalanx", "Phalanx", "Warriors")), town.tile, town.tile, "fortified"))
    for town in rng.sample(nation.towns, 3):
        nation.troops.append(Troop(rng.choice(("Chariot", "Archers", "Catapult")), town.tile, town.tile))
    return nation, nation, WIDTH


def _government(land: Homeland, rng: Random) -> tuple[Nation, Nation, int]:
    learning = (
        "Writing",
        "Literacy",
        "The Republic",
        *rng.sample(("Currency", "Mysticism", "Masonry", "Map Making"), 2),
    )
    nation = Nation("Despotism", (*_EARLY, *learning), rng.randrange(50, 200, 10))
    _settle(nation, land, [5, 4, 4, 3, 3, 2], rng)
    land.develop(rng.uniform(0.2, 0.7), rng)
    most = rng.randint(1, 3)
    for town in nation.towns:
        guards = ["Phalanx", *["Warriors"] * rng.randrange(most)]
        nation.troops += [Troop(guard, town.tile, town.tile, "fortified") for guard in guards]
    return nation, nation, 4


def _race(land: Homeland, rng: Random) -> tuple[Nation, Nation, int]:
    ours = Nation("Monarchy", (*_EARLY, *rng.sample(("Masonry", "Mysticism", "Writing", "Currency"), 2)), 100)
    _settle(ours, land, [4, 3, 3], rng)
    land.develop(0.5, rng)
    capital = ours.towns[0].tile
    ours.troops += [Troop("Warriors", town.tile, town.tile, "fortified") for town in ours.towns]
    ours.troops += [
        Troop("Explorer", capital, capital),
        *(Troop("Settlers", it.tile, it.tile) for it in ours.towns[:2]),
    ]
    theirs = replace(ours, towns=[*ours.towns, Town("", land.add_city(rng), 2, 0, ())])
    return ours, theirs, 3


def _settle(nation: Nation, land: Homeland, sizes: Sequence[int], rng: Random) -> None:
    for size in sizes:
        tile = land.add_city(rng)
        buildings = ["Palace"] * (not nation.towns) + ["Temple"] * (size > 4 or (size == 4 and rng.random() < 0.5))
        nation.towns.append(Town("", tile, size, rng.randrange(10 * size), buildings))
        nation.troops += [Troop("Workers", tile, tile, "automatic")] * (len(nation.towns) % 2)


def _invaders(situation: Situation, rng: Random) -> list[Troop]:
    """They stand apart in the last columns of our homeland, and no city pays for them."""
    land = situation.land
    free = [
        tile
        for tile in range(WIDTH * HEIGHT)
        if land.terrain[tile] != OCEAN and all(land.grid.distance(tile, city) > 1 for city in land.cities)
    ]
    row = rng.randint(5, HEIGHT - 6)
    camp = sorted(free, key=lambda tile: 3 * (WIDTH - tile % WIDTH) + abs(tile // WIDTH - row))[: rng.randint(5, 7)]
    kinds = ("Catapult", "Legion", "Legion", "Chariot", "Archers")
    return [Troop(rng.choice(kinds), situation.placed(tile, 0), None) for tile in camp]

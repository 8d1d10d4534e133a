"""The map as layers of short strings, so that a turn changes only a few of them."""

import string
from collections.abc import Iterator, Mapping
from random import Random

from games.civ.freeciv.world import IN_SIGHT, World

STRIP = 16
"""Tiles in a string. A layer maps the number of each strip's first tile to the strip, and lacks those never seen."""
UNSEEN = " "
NOBODY = "."
TERRAIN_LETTERS = {
    "Ocean": "~",
    "Deep Ocean": "=",
    "Lake": "l",
    "Glacier": "a",
    "Desert": "d",
    "Forest": "f",
    "Grassland": "g",
    "Hills": "h",
    "Jungle": "j",
    "Mountains": "m",
    "Plains": "p",
    "Swamp": "s",
    "Tundra": "t",
    "Inaccessible": "#",
}
MARKS = ("River", "Road", "Irrigation", "Mine", "Hut")
"""The bits of a letter's place in `_MARK_LETTERS`, in the `marks` layer."""
_MARK_LETTERS = string.ascii_uppercase + string.ascii_lowercase

Layer = dict[str, str]


class Atlas:
    def __init__(self, world: World, true_terrain: list[int]) -> None:
        self._world = world
        self._letters = {number: TERRAIN_LETTERS[terrain.name] for number, terrain in world.rules.terrains.items()}
        self._bits = [world.rules.extra_ids[name] for name in MARKS]
        self._known: dict[str, Layer] = {"terrain": {}, "marks": {}, "owners": {}, "sight": {}}
        self.resources: dict[str, str] = {}
        """The name of the resource on each seen tile that has one."""
        letters = "".join(self._letters[terrain] for terrain in true_terrain)
        self._whole = {
            str(first): letters[first : first + STRIP].ljust(STRIP) for first in range(0, len(letters), STRIP)
        }

    def refresh(self) -> None:
        world = self._world
        for number in sorted(world.changed_tiles):
            tile, place = world.tiles[number], number % STRIP
            key, terrain = str(number - place), self._letters[tile.terrain]
            marks = sum((tile.extras >> extra & 1) << bit for bit, extra in enumerate(self._bits))
            self.resources.pop(str(number), None)
            for extra in world.rules.resources:
                if tile.extras >> extra & 1:
                    self.resources[str(number)] = world.rules.extras[extra].name
            for layer, letter in (
                (self._known["terrain"], terrain),
                (self._whole, terrain),
                (self._known["marks"], _MARK_LETTERS[marks]),
                (self._known["owners"], owner_letter(tile.owner) if tile.owner in world.players else NOBODY),
                (self._known["sight"], "x" if tile.known == IN_SIGHT else NOBODY),
            ):
                if (strip := layer.get(key, UNSEEN * STRIP))[place] != letter:
                    layer[key] = strip[:place] + letter + strip[place + 1 :]
        world.changed_tiles.clear()

    def layers(self, all_seeing: bool) -> dict[str, Layer]:
        layers = {name: dict(layer) for name, layer in self._known.items()}
        return layers | {"terrain": dict(self._whole), "sight": {}} if all_seeing else layers

    def shuffle_unseen(self, rng: Random) -> None:
        for key in self._whole:
            seen = self._known["terrain"].get(key, UNSEEN * STRIP)
            self._whole[key] = "".join(rng.choice("~gpm") if letter == UNSEEN else letter for letter in seen)


def owner_letter(player: int) -> str:
    return string.ascii_lowercase[player % 26]


def tiles_of(layer: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    for first, strip in layer.items():
        yield from ((tile, letter) for tile, letter in enumerate(strip, int(first)) if letter != UNSEEN)


def marks_in(letter: str) -> list[str]:
    bits = _MARK_LETTERS.index(letter)
    return [name for bit, name in enumerate(MARKS) if bits >> bit & 1]

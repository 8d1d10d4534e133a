"""The land and cities that one nation starts with. The world is one copy of it for each nation, side by side."""

from dataclasses import dataclass, field
from random import Random

from games.civ.freeciv.grid import Grid

WIDTH, HEIGHT = 14, 16
OCEAN = "Ocean"

_CITY_SPACING = 3
_BY_HEIGHT = (
    (0.05, "Swamp"),
    (0.46, "Grassland"),
    (0.74, "Plains"),
    (0.88, "Forest"),
    (0.97, "Hills"),
    (1, "Mountains"),
)
"""Each terrain, with the share of the land that lies no higher."""
_RESOURCES = {
    OCEAN: ("Fish", "Whales"),
    "Swamp": ("Peat", "Spice"),
    "Plains": ("Buffalo", "Wheat"),
    "Forest": ("Pheasant", "Silk"),
    "Hills": ("Coal", "Wine"),
    "Mountains": ("Gold", "Iron"),
}
_FARMED = ("Grassland", "Plains")
TERRAINS = (OCEAN, *(name for _, name in _BY_HEIGHT))
EXTRAS = ("River", "Road", "Irrigation", "Mine", "Resources", *(name for pair in _RESOURCES.values() for name in pair))


@dataclass(slots=True)
class Homeland:
    """A stretch of a continent that runs round the world, with sea to the north and south."""

    grid: Grid
    terrain: list[str]
    extras: list[set[str]]
    cities: list[int] = field(default_factory=list)
    """The capital comes first."""

    def add_city(self, rng: Random) -> int:
        """On farmland, near the middle and clear of the others."""
        grid, middle = self.grid, HEIGHT // 2 * WIDTH + WIDTH // 2
        free = [
            tile
            for tile, name in enumerate(self.terrain)
            if name != OCEAN and all(grid.distance(tile, city) >= _CITY_SPACING for city in self.cities)
        ]

        def drawback(tile: int) -> float:
            across = abs(tile % WIDTH - WIDTH // 2)
            return grid.distance(tile, middle) + across / 2 + 4 * (self.terrain[tile] not in _FARMED) + rng.random()

        self.cities.append(site := min(free, key=drawback))
        self.extras[site].add("Road")
        return site

    def develop(self, share: float, rng: Random) -> None:
        """Roads from the capital to each city, and this share of the land around the cities improved."""
        for city in self.cities:
            tile = self.cities[0]
            while tile != city:
                ahead = self.grid.around(tile)
                tile = min(ahead, key=lambda it: (self.grid.distance(it, city), self.terrain[it] == OCEAN))
                self.extras[tile] |= {"Road"} if self.terrain[tile] != OCEAN else set()
        for tile in sorted({tile for city in self.cities for tile in self.grid.city_area(city)} - set(self.cities)):
            if self.terrain[tile] in _FARMED:
                self.extras[tile] |= {name for name in ("Road", "Irrigation") if rng.random() < share}
            elif self.terrain[tile] == "Hills" and rng.random() < share:
                self.extras[tile].add("Mine")


def drawn(rng: Random) -> Homeland:
    grid = Grid(WIDTH, HEIGHT, wraps=True)
    tiles = range(WIDTH * HEIGHT)
    noise = [rng.random() for _ in tiles]
    height = [2 * noise[tile] + sum(noise[other] for other in grid.around(tile)) for tile in tiles]
    north, south = (_coast(rng) for _ in range(2))
    land = [tile for tile in tiles if north[tile % WIDTH] <= tile // WIDTH < HEIGHT - south[tile % WIDTH]]
    terrain = [OCEAN for _ in tiles]
    for place, tile in enumerate(sorted(land, key=height.__getitem__)):
        terrain[tile] = next(name for share, name in _BY_HEIGHT if place < share * len(land))
    extras: list[set[str]] = [set() for _ in tiles]
    for tile, name in enumerate(terrain):
        if rng.random() < (0.45 if name == "Grassland" else 0.13):
            extras[tile].add(rng.choice(_RESOURCES.get(name, ("Resources",))))
    for southward in (1, -1):
        tile = HEIGHT // 2 * WIDTH + rng.randrange(WIDTH)
        while terrain[tile] != OCEAN:
            extras[tile].add("River")
            tile = grid.shifted(tile, *rng.choice([(0, southward), (0, southward), (southward, 0)])) or 0
    return Homeland(grid, terrain, extras)


def _coast(rng: Random) -> list[int]:
    """Rows of sea in each column."""
    depths = [rng.choice((1, 2, 2, 3, 4)) for _ in range(WIDTH // 2)]
    return [depths[x // 2] for x in range(WIDTH)]

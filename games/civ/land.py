"""What tiles are like: their yield, the work that can be done on them, and the sites for a city."""

from collections.abc import Iterator
from typing import NamedTuple

from games.civ import routes
from games.civ.freeciv.packets import Record
from games.civ.freeciv.world import World
from games.civ.scenes import CITY_SPACING

SITES_OFFERED = 5
_SITE_RANGE = 8
_SHARED_SPACING = 3
"""Offered sites keep this far from cities and from claimed sites, so that each has land of its own."""


class Work(NamedTuple):
    label: str
    note: str
    activity: str
    extra: str | None


class Site(NamedTuple):
    tile: int
    steps: int
    food: int
    shields: int
    trade: int


def describe(world: World, tile: int) -> str:
    extras = [extra.name for extra in world.rules.extras_in(world.tiles[tile].extras)]
    return "+".join([world.terrain(tile).name, *extras])


def natural_yield(world: World, tile: int) -> tuple[int, int, int]:
    food, shields, trade = world.terrain(tile).output[:3]
    if extras := world.tiles[tile].extras:
        trade += world.has(tile, "River")
        for number, resource in world.rules.resources.items():
            if extras >> number & 1:
                food, shields, trade = (
                    food + resource.output[0],
                    shields + resource.output[1],
                    trade + resource.output[2],
                )
    return food, shields, trade


def work_at(world: World, tile: int) -> Iterator[Work]:
    """The server refuses impossible work without a word and lists none, so this follows the classic ruleset."""
    terrain, terrains = world.terrain(tile), world.rules.terrains

    def knows(tech: str) -> bool:
        return world.knows(world.rules.tech_ids[tech])

    if terrain.ocean:
        return
    if terrain.road_time and not world.has(tile, "Road"):
        if not world.has(tile, "River") or knows("Bridge Building"):
            yield Work("build road", "", "road", "Road")
    elif world.has(tile, "Road") and not world.has(tile, "Railroad") and knows("Railroad"):
        yield Work("build railroad", "", "road", "Railroad")
    if terrain.irrigation_time and _has_water(world, tile):
        if not world.has(tile, "Irrigation"):
            yield Work("irrigate", f"+{terrain.irrigation_food} food", "irrigate", "Irrigation")
        elif not world.has(tile, "Farmland") and knows("Refrigeration"):
            yield Work("build farmland", "+50% food with a Supermarket", "irrigate", "Farmland")
    drilling = {"Desert": "Construction", "Glacier": "Refining"}.get(terrain.name)
    mine = "Oil Well" if drilling and knows(drilling) else "Mine"
    if terrain.mine_time and not world.has(tile, mine) and not (drilling and mine == "Mine"):
        yield Work("mine", f"+{terrain.mine_shields} shields", "mine", mine)
    for activity, result, time in (
        ("clear", terrain.cleared, terrain.clear_time),
        ("plant", terrain.planted, terrain.plant_time),
    ):
        if time and result != terrain.id and result in terrains and not terrains[result].ocean:
            yield Work(f"turn into {terrains[result].name}", "slow", activity, None)
    if world.has(tile, "Pollution"):
        yield Work("clean pollution", "", "clean", "Pollution")


def _has_water(world: World, tile: int) -> bool:
    beside = [other for other, way in world.grid.around(tile).items() if len(way) == 1 and other in world.tiles]
    return any(
        world.terrain(other).ocean or world.has(other, "River") or world.has(other, "Irrigation")
        for other in (tile, *beside)
    )


def bar_to_a_city(world: World, tile: int) -> str | None:
    """What is known to forbid a city there."""
    for city in (world.cities | world.foreign_cities).values():
        if world.grid.distance(city.tile, tile) < CITY_SPACING:
            return f"it is less than {CITY_SPACING} tiles from {city.name}"
    if tile not in world.tiles:
        return None
    if (owner := world.tiles[tile].owner) != world.player_id and owner in world.players:
        return "it is foreign territory"
    return "it is water" if world.terrain(tile).ocean else None


class Surveyor:
    """Finds city sites. It remembers what it has worked out, so it serves for one form only."""

    def __init__(self, world: World, claimed: list[int]) -> None:
        """`claimed` are the sites to which settlers are already on their way."""
        self._world = world
        self._cities = [city.tile for city in (world.cities | world.foreign_cities).values()] + claimed
        self._yields: dict[int, tuple[int, int, int]] = {}
        self._crowded: set[int] = set()
        self._used: set[int] = set()

    def site(self, tile: int, steps: int = 0) -> Site:
        """The yield of the known tiles that a city here could work and no other city can."""
        self._prepare()
        free = [other for other in self._world.grid.city_area(tile) if other in self._world.tiles]
        for other in free:
            if other not in self._yields:
                self._yields[other] = (0, 0, 0) if other in self._used else natural_yield(self._world, other)
        food, shields, trade = map(sum, zip(*(self._yields[other] for other in free), strict=True))
        return Site(tile, steps, food, shields, trade)

    def sites_for(self, unit: Record) -> list[Site]:
        """A few good sites within a walk, nearest first."""
        self._prepare()
        world = self._world
        found = [self.site(tile, steps) for tile, steps in self._walks(unit).items() if steps and self._is_free(tile)]
        chosen: list[Site] = []
        for site in sorted(found, key=lambda s: (8 * s.steps - 3 * s.food - 2 * s.shields - s.trade, s.tile)):
            if all(world.grid.distance(site.tile, other.tile) >= CITY_SPACING for other in chosen):
                chosen.append(site)
                if len(chosen) == SITES_OFFERED:
                    break
        return sorted(chosen, key=lambda site: (site.steps, site.tile))

    def _prepare(self) -> None:
        if self._crowded:
            return
        grid, near = self._world.grid, range(1 - _SHARED_SPACING, _SHARED_SPACING)
        for city in self._cities:
            self._used.update(grid.city_area(city))
            self._crowded.update(t for dx in near for dy in near if (t := grid.shifted(city, dx, dy)) is not None)

    def _is_free(self, tile: int) -> bool:
        world = self._world
        owner, terrain = world.tiles[tile].owner, world.terrain(tile)
        foreign = owner != world.player_id and owner in world.players
        return not (tile in self._crowded or foreign or terrain.ocean or terrain.name == "Glacier")

    def _walks(self, unit: Record) -> dict[int, int]:
        world, steps, edge = self._world, {unit.tile: 0}, [unit.tile]
        barred = set()
        for count in range(1, _SITE_RANGE + 1):
            reached, edge = edge, []
            for other in (other for tile in reached for other in world.grid.around(tile)):
                if other not in steps and other not in barred:
                    if other in world.tiles and routes.can_enter(world, unit, other):
                        steps[other] = count
                        edge.append(other)
                    else:
                        barred.add(other)
        return steps

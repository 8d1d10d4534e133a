"""Where Settlers go."""

import heapq
import re
from collections.abc import Mapping
from functools import cached_property

from games.civ.atlas import NOBODY, owner_letter, tiles_of
from games.civ.bots.outlook import REPUBLICS, Outlook, Yield
from games.civ.scenes import CITY_SPACING

_SEA = "~=l#"
_IRRIGABLE = "gphdt"
_ROADS_PAY = "gpd"
_LONGEST_WALK = 9
_WORTH_OF_A_TURN = 1.5
_LEAST_WORTH = 15


class Sites:
    def __init__(self, outlook: Outlook, yields: Mapping[str, Yield]) -> None:
        self._outlook, self._grid, self._yields = outlook, outlook.grid, yields
        heading = (re.fullmatch(r"settle at (\d+),(\d+)", unit["orders"]) for unit in outlook.units.values())
        self._claimed = [int(found[2]) * self._grid.width + int(found[1]) for found in heading if found]
        self._towns = [city["tile"] for city in outlook.cities.values()]
        self._towns += [city[1] for city in outlook.known["foreign_cities"].values()]
        self._worths: dict[int, float] = {}

    def surveyed(self, tile: int) -> int | None:
        """The best site on the whole known map, packed as closely as the rules allow."""
        outlook = self._outlook
        walks = self._walks([tile], min(_LONGEST_WALK, outlook.left - 1))
        haste = _WORTH_OF_A_TURN * (2 if outlook.left < 15 or not outlook.cities else 1)
        sites = {site: self._site_worth(site) - haste * turns for site, turns in walks.items() if self._is_free(site)}
        if not sites:
            return None
        self._claimed.append(best := max(sites, key=sites.__getitem__))
        self._taken.update([best, *self._best_tiles(best, 2)])
        return best

    @cached_property
    def room(self) -> int:
        """About how many more cities the known land within a walk has room for."""
        crowded = {tile for town in self._towns + self._claimed for tile in self._grid.within(town, CITY_SPACING - 1)}
        room = len(self._claimed)
        for site in self._walks([city["tile"] for city in self._outlook.cities.values()], 6):
            if site not in crowded and self._is_free(site):
                crowded.update(self._grid.within(site, CITY_SPACING - 1))
                room += 1
        return room

    def _is_free(self, site: int) -> bool:
        outlook = self._outlook
        if site in self._foreign or outlook.terrain[site] == "a" or outlook.away(site, outlook.foes) <= 3:
            return False
        if outlook.away(site, self._towns + self._claimed) < CITY_SPACING:
            return False
        return outlook.away(site, outlook.enemy_cities) > 6 and self._site_worth(site) >= _LEAST_WORTH

    def _site_worth(self, site: int) -> float:
        tiles = zip((1, 0.7, 0.3), self._best_tiles(site, 3), strict=False)
        return self._worth(site, centre=True) + sum(weight * self._worth(tile) for weight, tile in tiles)

    def _best_tiles(self, site: int, count: int, taken: set[int] | None = None) -> list[int]:
        taken = self._taken if taken is None else taken
        area = (tile for tile in self._grid.city_area(site) if tile in self._outlook.terrain and tile != site)
        free = [tile for tile in area if tile not in taken and tile not in self._foreign]
        return sorted(free, key=self._worth, reverse=True)[:count]

    @cached_property
    def _taken(self) -> set[int]:
        """A guess at the tiles that the cities work, or soon will."""
        taken, growth = set(self._towns + self._claimed), 3 if self._outlook.government in REPUBLICS else 1
        for city in self._outlook.cities.values():
            taken.update(self._best_tiles(city["tile"], city["size"] + growth * (city["size"] > 2), taken))
        for site in self._claimed:
            taken.update(self._best_tiles(site, 1, taken))
        return taken

    @cached_property
    def _foreign(self) -> set[int]:
        ours = (NOBODY, owner_letter(self._outlook.known["player"]))
        return {tile for tile, letter in tiles_of(self._outlook.known["map"]["owners"]) if letter not in ours}

    def _worth(self, tile: int, centre: bool = False) -> float:
        if not centre and tile in self._worths:
            return self._worths[tile]
        outlook = self._outlook
        letter, marks = outlook.terrain[tile], outlook.marks[tile]
        resource = self._yields.get(outlook.known["resources"].get(str(tile)), Yield(0, 0, 0))
        food, shields, trade = map(sum, zip(self._yields.get(letter, Yield(0, 0, 0)), resource, strict=True))
        food += (centre and letter in _IRRIGABLE) or "Irrigation" in marks
        shields = max(shields + 3 * ("Mine" in marks and letter == "h"), centre)
        trade += ("River" in marks) + ((centre or "Road" in marks) and letter in _ROADS_PAY)
        if outlook.government == "Despotism":
            food, shields, trade = (amount - (amount > 2) for amount in (food, shields, trade))
        worth = 3 * food + 2 * shields + 0.8 * trade
        if not centre:
            self._worths[tile] = worth
        return worth

    def _walks(self, starts: list[int], most: float) -> dict[int, float]:
        """Turns to each known tile, nearest first."""
        terrain, marks = self._outlook.terrain, self._outlook.marks
        thirds: dict[int, int] = {}
        frontier = [(0, tile) for tile in sorted(starts)]
        while frontier:
            spent, tile = heapq.heappop(frontier)
            if tile in thirds or spent > 3 * most:
                continue
            thirds[tile] = spent
            for other in self._grid.around(tile):
                if terrain.get(other, "~") not in _SEA and other not in thirds and other not in self._foreign:
                    by_road = "Road" in marks[tile] and "Road" in marks[other]
                    # A unit with any move left can take any one step.
                    heapq.heappush(frontier, (spent + 1 if by_road else spent // 3 * 3 + 3, other))
        return {tile: spent / 3 for tile, spent in thirds.items()}

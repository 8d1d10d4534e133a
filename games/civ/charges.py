"""Attacks on an enemy that is not yet beside the unit, but that it can reach and strike within the turn."""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from games.civ import routes
from games.civ.freeciv.packets import Record
from games.civ.freeciv.world import World

RANGE = 4
_VETERAN_POWER = (1, 1.5, 1.75, 2)


class Charge(NamedTuple):
    target: int
    approach: list[int]
    """The steps to a tile beside the target."""


def can_charge(world: World, unit: Record) -> bool:
    unit_type = world.type_of(unit)
    return bool(unit_type.attack > 1 and world.rules.domain(unit_type) == "land" and not unit.carried)


def open_to(world: World, unit: Record) -> Iterator[Charge]:
    things = (world.foreign_units | world.foreign_cities).values() if can_charge(world, unit) else ()
    foes = {thing.tile for thing in things if world.relation(thing.owner) == "war"}
    targets = [tile for tile in sorted(foes) if 1 < world.grid.distance(unit.tile, tile) <= RANGE]
    paths = _paths_with_a_move_to_spare(world, unit) if targets else {}
    for target in targets:
        posts = [tile for tile in world.grid.around(target) if tile in paths]
        if posts and not world.terrain(target).ocean:
            # The unit ends its turn there, so the best cover decides.
            post = max(posts, key=lambda tile: (bool(world.city_at(tile)), world.terrain(tile).defence))
            yield Charge(target, paths[post])


def _paths_with_a_move_to_spare(world: World, unit: Record) -> dict[int, list[int]]:
    left, paths, edge = {unit.tile: unit.moves}, {unit.tile: list[int]()}, [unit.tile]
    while edge:
        tile = edge.pop(0)
        for other in world.grid.around(tile):
            if other in world.tiles and not world.terrain(other).ocean and routes.can_enter(world, unit, other):
                by_road = world.has(tile, "Road") and world.has(other, "Road")
                cost = world.rules.one_move // 3 if by_road else world.rules.one_move * world.terrain(other).move_cost
                if left[tile] - cost > left.get(other, 0) and routes.zones_allow(world, unit, tile, other):
                    left[other], paths[other] = left[tile] - cost, [*paths[tile], other]
                    edge.append(other)
    return paths


def odds(world: World, unit: Record, tile: int) -> str:
    """The server gives odds only from the next tile. This estimate takes no defender to be fortified."""
    if city := world.city_at(tile):
        return "defenders unseen" if city.occupied else "undefended"
    attack = world.type_of(unit).attack * _VETERAN_POWER[unit.veteran]
    cover = (1 + world.terrain(tile).defence / 100) * (1.5 if world.has(tile, "River") else 1)
    chances = []
    for foe in world.units_at(tile):
        hit = attack / (attack + world.type_of(foe).defence * _VETERAN_POWER[foe.veteran] * cover)
        to_win, to_lose = -(-foe.hp // world.type_of(unit).firepower), -(-unit.hp // world.type_of(foe).firepower)
        chances.append(sum(comb(to_win - 1 + n, n) * hit**to_win * (1 - hit) ** n for n in range(to_lose)))
    return f"about {round(100 * min(chances))}% to win"

"""Snapshots: what the player knows, as plain data. The all-seeing one adds all terrain, all cities and true scores."""

from typing import Any

from games.civ import city_orders, state_orders
from games.civ.atlas import Atlas
from games.civ.freeciv.packets import Record
from games.civ.freeciv.ruleset import FOOD, GOLD, SCIENCE, SHIELDS, TRADE
from games.civ.freeciv.world import World
from games.civ.realm import Realm, city_key, in_disorder, is_happy, unit_key
from games.civ.unit_orders import standing_order


def income(world: World) -> int:
    """Gold a turn, after upkeep."""
    return sum(city.surplus[GOLD] for city in world.cities.values())


def known_to(realm: Realm, atlas: Atlas, max_turns: int, all_seeing: bool) -> dict[str, Any]:
    world = realm.world
    me, research, grid = world.me, world.research, world.grid
    techs = world.rules.techs
    others = {
        str(number): [city.owner, city.tile, city.size, city.name]
        for number, city in sorted(world.foreign_cities.items())
    }
    if all_seeing:
        others = {str(n): list(city) for n, city in sorted(realm.census.cities.items()) if n not in world.cities}
    return {
        "turn": world.turn,
        "max_turns": max_turns,
        "year": world.year,
        "size": [grid.width, grid.height],
        "wraps": grid.wraps,
        "player": world.player_id,
        "score": realm.census.scores[world.player_id],
        "gold": me.gold,
        "income": income(world),
        "government": state_orders.government(world),
        "revolution": _revolution(world),
        "rates": [me.tax, me.luxury, me.science],
        "research": techs[research.current].name if research.current in techs else None,
        "goal": techs[research.goal].name if research.goal in techs else None,
        "bulbs": [research.bulbs, research.cost, sum(city.surplus[SCIENCE] for city in world.cities.values())],
        "techs": [tech.name for tech in world.known_techs()],
        "nations": _nations(realm, all_seeing),
        "cities": {city_key(city): _city(world, city) for _, city in sorted(world.cities.items())},
        "units": {unit_key(unit): _unit(realm, unit) for _, unit in sorted(world.units.items())},
        "foreign_cities": others,
        "foreign_units": {
            str(number): [unit.owner, unit.tile, world.type_of(unit).name, unit.hp, unit.veteran]
            for number, unit in sorted(world.foreign_units.items())
        },
        "resources": atlas.resources.copy(),
        "map": atlas.layers(all_seeing),
    }


def _revolution(world: World) -> list[Any] | None:
    """The government that the present anarchy leads to, and the turn in which it begins."""
    coming = world.rules.governments.get(world.me.next_government)
    under_way = state_orders.government(world) == state_orders.ANARCHY
    return [coming.name, world.me.revolution_ends] if coming and under_way else None


def _nations(realm: Realm, all_seeing: bool) -> dict[str, dict[str, Any]]:
    world = realm.world
    seen = {thing.owner for things in (world.foreign_units, world.foreign_cities) for thing in things.values()}
    nations = {}
    for number, player in sorted(world.players.items()):
        ours = number == world.player_id
        relation = "you" if ours else world.relation(number) if player.alive else "destroyed"
        if all_seeing or number in seen or (relation != "no contact" and not player.barbarian):
            score = realm.census.scores.get(number) if (all_seeing or ours) and not player.barbarian else None
            left = world.turns_left(number) if player.alive and not ours else None
            name = world.nation(number)
            nations[str(number)] = {"name": name, "relation": relation, "turns_left": left, "score": score}
    return nations


def _city(world: World, city: Record) -> dict[str, Any]:
    item = city_orders.product(world, city)
    return {
        "name": city.name,
        "tile": city.tile,
        "size": city.size,
        "surplus": [city.surplus[FOOD], city.surplus[SHIELDS], city.surplus[TRADE]],
        "food": city.food,
        "shields": city.shields,
        "building": [item.name, item.cost],
        "hold_up": city_orders.hold_up(world, city),
        "mood": [city.happy[-1], city.unhappy[-1] + city.angry[-1], sum(city.specialists)],
        "celebrating": city.was_happy and is_happy(city),
        "disorder": in_disorder(city),
        "buildings": [b.name for number, b in world.rules.buildings.items() if city.buildings >> number & 1],
    }


def _unit(realm: Realm, unit: Record) -> dict[str, Any]:
    unit_type = realm.world.type_of(unit)
    return {
        "type": unit_type.name,
        "tile": unit.tile,
        "health": 100 * unit.hp // unit_type.hp,
        "veteran": unit.veteran,
        "home": city_key(home) if (home := realm.world.cities.get(unit.home)) else None,
        "military": not unit_type.civilian,
        "orders": standing_order(realm, unit),
    }

"""What a city can build, and buying it. The server lists neither, so they follow from the ruleset's requirements."""

from collections.abc import Container, Iterable
from functools import partial

from games.civ.freeciv.packets import Record, Requirement
from games.civ.freeciv.ruleset import BUILDING, FOOD, GREAT_WONDER, SHIELDS, SMALL_WONDER, UNIT
from games.civ.freeciv.world import World
from games.civ.realm import IGNORED, Order, Realm, city_key, in_disorder

COINAGE = "Coinage"
UNUSABLE = ("Nuclear", "Space Structural", "Space Component", "Space Module")
"""No order detonates or launches these."""
_LEAST_PRICE = 10


def product(world: World, city: Record) -> Record:
    return (world.rules.units if city.build_kind == UNIT else world.rules.buildings)[city.build_id]


def unit_types(world: World) -> list[Record]:
    """Those that we have the knowledge for, and no successor to."""
    units = world.rules.units
    known = {
        number
        for number, unit in units.items()
        if all(map(world.knows, world.rules.techs_for(unit))) and not (unit.unbuildable or unit.barbarian)
    }

    def is_obsolete(unit: Record) -> bool:
        return unit.successor in units and (unit.successor in known or is_obsolete(units[unit.successor]))

    return [units[n] for n in sorted(known) if not is_obsolete(units[n]) and units[n].name not in UNUSABLE]


def buildable(realm: Realm, city: Record) -> list[tuple[int, Record]]:
    world = realm.world
    seas = [world.terrain(tile) for tile in world.grid.around(city.tile) if world.terrain(tile).ocean]
    found = [
        (UNIT, unit)
        for unit in unit_types(world)
        if world.rules.domain(unit) != "sea" or any(sea.native_to >> unit.unit_class & 1 for sea in seas)
    ]
    for building in world.rules.buildings.values():
        stands = city.buildings >> building.id & 1 or building.id in realm.census.wonders
        if stands or building.name in UNUSABLE or not all(_holds(realm, city, need) for need in building.needs):
            continue
        if not any(_holds(realm, city, reason) for reason in building.obsolete):
            found.append((BUILDING, building))
    return found


def _holds(realm: Realm, city: Record, need: Requirement) -> bool:
    world, dialect = realm.world, realm.client.dialect
    kinds, anywhere = dialect.requirements, need.range == dialect.world_range
    if need.kind == kinds["tech"]:
        met = need.value in realm.census.techs if anywhere else world.knows(need.value)
    elif need.kind == kinds["building"]:
        met = need.value in realm.census.wonders if anywhere else bool(city.buildings >> need.value & 1)
    else:
        near = [city.tile, *world.grid.around(city.tile)]
        if need.kind == kinds["terrain_class"]:
            met = any(world.terrain(tile).ocean == need.value for tile in near)
        else:
            met = need.kind == kinds["extra"] and any(world.tiles[tile].extras >> need.value & 1 for tile in near)
    return met == need.present


def production_orders(realm: Realm, city: Record) -> list[Order]:
    """The first is what the city is building already."""
    world, current = realm.world, product(realm.world, city)
    orders = [Order(current.name, _note(world, city, city.build_kind, current), lambda: None)]
    for kind, item in [] if city.bought else buildable(realm, city):
        if item is not current:
            orders.append(Order(item.name, _note(world, city, kind, item), partial(_produce, realm, city, kind, item)))
    return orders


def _note(world: World, city: Record, kind: int, item: Record) -> str:
    if item.name == COINAGE:
        return ""
    shields, kept = city.surplus[SHIELDS], _shields_kept(world, city, _class_of(kind, item))
    parts = ["wonder"] * (kind == BUILDING and item.genus == GREAT_WONDER)
    parts += [_turns(item.cost - kept, shields) if shields > 0 else "no shields to spare"]
    return ", ".join(filter(None, [*parts, _size_needed(city, item) if kind == UNIT else ""]))


def _class_of(kind: int, item: Record) -> str:
    return "unit" if kind == UNIT else "wonder" if item.genus in (GREAT_WONDER, SMALL_WONDER) else "building"


def _shields_kept(world: World, city: Record, new_class: str) -> int:
    """What is left of the store after a change. Just after something was finished, a turn's output is spared."""
    if new_class == _class_of(city.build_kind, product(world, city)):
        return int(city.shields)
    spared = min(city.shields, max(0, city.surplus[SHIELDS])) * (city.last_built + 1 >= world.turn)
    return int(spared + (city.shields - spared) // 2)


def _produce(realm: Realm, city: Record, kind: int, item: Record) -> str | None:
    realm.client.request("produce", city=city.id, kind=kind, id=item.id)
    return None if product(realm.world, city) is item else IGNORED


def purchases(realm: Realm, cities: Iterable[Record], choosing: Container[str]) -> list[Order]:
    """A city whose key is in `choosing` may be given something cheaper by the same form."""
    world, orders = realm.world, []
    for city in cities:
        if refusal(world, city) is None:
            note = f"{product(world, city).name} for {city.price} gold"
        elif city_key(city) in choosing and city.founded != world.turn and world.me.gold >= _LEAST_PRICE:
            note = "what you choose for it, if you have the gold"
        else:
            continue
        orders.append(Order(city_key(city), note, partial(_buy, realm, city)))
    return orders


def refusal(world: World, city: Record) -> str | None:
    item = product(world, city)
    if item.name == COINAGE or city.shields >= item.cost or city.bought:
        return "there is nothing left to pay for"
    if city.founded == world.turn:
        return "the city was founded this turn"
    if city.build_kind == UNIT and in_disorder(city):
        return "a city in disorder cannot buy units"
    return f"it costs {city.price} gold and you have {world.me.gold}" if city.price > world.me.gold else None


def _buy(realm: Realm, city: Record) -> str | None:
    if reason := refusal(realm.world, city):
        return reason
    realm.client.request("buy", city=city.id)
    return None if city.bought else IGNORED


def hold_up(world: World, city: Record) -> str:
    """Why the city is getting no nearer to finishing, if it is not."""
    item = product(world, city)
    if item.name == COINAGE or in_disorder(city):
        return ""
    if city.shields < item.cost:
        return "no shields to spare" if city.surplus[SHIELDS] <= 0 else ""
    return _size_needed(city, item) if city.build_kind == UNIT else ""


def _size_needed(city: Record, unit: Record) -> str:
    if city.size > unit.population:
        return ""
    missing, food = food_to_grow(city.size) - city.food, city.surplus[FOOD]
    when = f"in {_turns(missing, food)}" if food > 0 else "and the city is not growing"
    return f"waits for size {unit.population + 1}, {when}"


def _turns(missing: int, rate: int) -> str:
    return "1 turn" if missing <= rate else f"{-(-missing // rate)} turns"


def food_to_grow(size: int) -> int:
    return 10 * (size + 1)

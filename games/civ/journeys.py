"""Steps, and the standing orders that are made of them."""

from games.civ import land, routes
from games.civ.freeciv.packets import Record
from games.civ.realm import Journey, Realm, unit_key

_LONGEST_MARCH = 200
"""Steps in one turn. Railways cost nothing, so moves alone set no bound."""


def step(realm: Realm, unit: Record, tile: int) -> str | None:
    world, client = realm.world, realm.client
    if tile not in world.grid.around(unit.tile):
        return "its ship had already carried it elsewhere"
    if not routes.can_step(world, unit, tile):
        return "the way is blocked"
    action = None
    if not client.dialect.oldest:
        seen, ship = world.tiles[tile], routes.ship_for(world, unit, tile)
        if ship and not world.city_at(tile) and not routes.is_native(world, world.type_of(unit), tile):
            action = client.actions(unit, tile, ship.id).get("embark")
        elif unit.carried or (seen.extras and seen.owner != world.player_id):
            action = client.actions(unit, tile).get("enter")
    if action:
        client.act(unit, action)
    else:
        client.step(unit, tile)
    return None if unit.tile == tile or unit.id not in world.units else "the server did not move it"


def move(realm: Realm, unit: Record, tile: int) -> str | None:
    problem = step(realm, unit, tile)
    _wake_cargo(realm, unit)
    return problem


def set_out(realm: Realm, unit: Record, goal: int, settle: bool = False) -> str | None:
    realm.journeys[unit.id] = Journey(goal, settle)
    return _travel(realm, unit)


def travel_on(realm: Realm, *, arrived_only: bool = False) -> None:
    world = realm.world
    for number, journey in sorted(realm.journeys.items()):
        if (unit := world.units.get(number)) is None:
            del realm.journeys[number]
        elif unit.tile == journey.goal or not arrived_only:
            realm.report(unit_key(unit), label(realm, journey), _travel(realm, unit))


def label(realm: Realm, journey: Journey) -> str:
    return f"{'settle at' if journey.settle else 'go to'} {realm.world.grid.name(journey.goal)}"


def found_city(realm: Realm, unit: Record) -> str | None:
    client = realm.client
    if not (action := client.actions(unit, unit.tile).get("found")):
        return land.bar_to_a_city(realm.world, unit.tile) or "no city can be founded there now"
    client.request("suggest_name", unit=unit.id)
    client.act(unit, action, realm.world.replies["city_name"].name)
    return "the server founded no city" if unit.id in realm.world.units else None


def _travel(realm: Realm, unit: Record) -> str | None:
    """Go as far as this turn allows. A journey that ends or fails is struck off."""
    world, journey = realm.world, realm.journeys[unit.id]
    problem = None
    for _ in range(_LONGEST_MARCH):
        if unit.id not in world.units or (unit.tile == journey.goal and not journey.settle):
            break
        if not unit.moves:
            return None
        if unit.tile == journey.goal:
            problem = found_city(realm, unit)
            break
        ahead = journey.route[:1]
        if not (ahead and ahead[0] in world.grid.around(unit.tile) and routes.can_step(world, unit, ahead[0])):
            journey.route = routes.route(world, unit, journey.goal) or []
        if not journey.route:
            problem = "there is no way there"
            break
        if journey.route == [journey.goal] and not routes.can_step(world, unit, journey.goal):
            problem = "the site is occupied" if journey.settle else None  # Beside a foe or a shore is near enough.
            break
        if problem := step(realm, unit, journey.route.pop(0)):
            break
    del realm.journeys[unit.id]
    _wake_cargo(realm, unit)
    return problem


def _wake_cargo(realm: Realm, ship: Record) -> None:
    world = realm.world
    if world.type_of(ship).capacity and any(
        tile in world.tiles and not world.terrain(tile).ocean for tile in (ship.tile, *world.grid.around(ship.tile))
    ):
        realm.woken.update(unit.id for unit in routes.cargo_of(world, ship))

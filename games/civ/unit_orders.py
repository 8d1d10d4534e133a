"""The orders that a unit can be given now."""

from collections.abc import Callable, Iterator
from functools import partial

from games.civ import charges, journeys, land, routes
from games.civ.destinations import Landmarks
from games.civ.freeciv.client import Action
from games.civ.freeciv.packets import Record
from games.civ.realm import IGNORED, Order, Realm

WAIT, CARRY_ON = "wait", "carry on"
_AUTO_WORK, _AUTO_EXPLORE = 1, 2
_DEEDS = {
    "join": "join city",
    "upgrade": "upgrade",
    "help_wonder": "help build wonder",
    "trade": "open trade route",
    "embassy": "open embassy",
    "steal": "steal technology",
}
_WORK_NAMES = {"road": "building a road", "irrigate": "irrigating", "mine": "mining", "clean": "cleaning"}
_WORK_NAMES |= {"clear": "changing the terrain", "plant": "changing the terrain"}


def standing_order(realm: Realm, unit: Record) -> str:
    """What the unit goes on doing unasked, or nothing."""
    if journey := realm.journeys.get(unit.id):
        return journeys.label(realm, journey)
    if realm.is_doing(unit, "explore") or unit.automatic == _AUTO_EXPLORE:
        return "exploring"
    if unit.automatic:
        return "working automatically"
    if unit.carried:
        return "aboard"
    if realm.is_doing(unit, "fortify", "fortified"):
        return "fortified"
    if realm.is_doing(unit, "sentry"):
        return "sentry"
    return next((name for activity, name in _WORK_NAMES.items() if realm.is_doing(unit, activity)), "")


class UnitOrders:
    """Lists orders for one form. The first of each list changes nothing."""

    def __init__(self, realm: Realm) -> None:
        self._realm, self._world, self._client = realm, realm.world, realm.client
        claimed = [journey.goal for journey in realm.journeys.values() if journey.settle]
        self._surveyor = land.Surveyor(realm.world, claimed)
        self._landmarks = Landmarks(realm.world)

    def of(self, unit: Record) -> list[Order]:
        doing = standing_order(self._realm, unit)
        here = self._client.actions(unit, unit.tile)
        orders = [*self._settling(unit, here), *self._staying(unit, here), *self._nearby(unit)]
        orders += [*self._charges(unit), *self._far(unit)]
        way, note = ("recycle", "half its cost goes to the city") if "recycle" in here else ("disband", "")
        if way in here and self._world.cities:
            orders.append(Order("disband", note, partial(self._deed, unit, way, unit.tile)))
        fresh = [order._replace(give=partial(instead, self._realm, unit, order.give)) for order in orders]
        return [Order(CARRY_ON if doing else WAIT, doing, lambda: None), *fresh]

    def _settling(self, unit: Record, here: dict[str, Action]) -> Iterator[Order]:
        def note(site: land.Site) -> str:
            terrain = land.describe(self._world, site.tile)
            return f"{terrain}; {site.steps} away; food {site.food}, shields {site.shields}, trade {site.trade}"

        if "found" in here:
            found = partial(journeys.found_city, self._realm, unit)
            yield Order("found city", note(self._surveyor.site(unit.tile)), found)
        if self._world.type_of(unit).population:
            for site in self._surveyor.sites_for(unit):
                settle = partial(journeys.set_out, self._realm, unit, site.tile, settle=True)
                yield Order(f"settle at {self._world.grid.name(site.tile)}", note(site), settle)

    def _staying(self, unit: Record, here: dict[str, Action]) -> Iterator[Order]:
        world, realm = self._world, self._realm
        unit_type = world.type_of(unit)
        domain = world.rules.domain(unit_type)
        ashore = not world.terrain(unit.tile).ocean
        if unit_type.worker and ashore:
            if not unit.automatic:
                yield Order("work automatically", "", partial(self._automate, unit))
            for work in land.work_at(world, unit.tile):
                yield Order(work.label, work.note, partial(self._begin, unit, work.activity, work.extra))
        explorer = domain == "sea" or (domain == "land" and ashore and not unit_type.worker)
        if explorer and _region(realm, unit) not in realm.explored and standing_order(realm, unit) != "exploring":
            yield Order("explore", "", partial(self._explore, unit))
        if domain == "land" and ashore and not unit_type.worker and not realm.is_doing(unit, "fortify", "fortified"):
            yield Order("fortify", "", partial(self._begin, unit, "fortify"))
        if not realm.is_doing(unit, "sentry") and not unit.carried and (domain != "air" or world.city_at(unit.tile)):
            yield Order("sentry", "", partial(self._begin, unit, "sentry"))
        if not unit.carried and (ship := routes.ship_for(world, unit, unit.tile)):
            yield Order("board ship", world.type_of(ship).name, partial(self._board, unit))
        for name, label in _DEEDS.items():
            if name in here:
                yield Order(label, "", partial(self._deed, unit, name, unit.tile))

    def _nearby(self, unit: Record) -> Iterator[Order]:
        world = self._world
        for tile, direction in world.grid.around(unit.tile).items():
            city = world.city_at(tile)
            if routes.holder(world, tile) is not None:
                whom = self._whom(tile)
                possible = self._client.actions(unit, tile)
                if "conquer" in possible:
                    yield Order(f"take city {direction}", f"{whom}, undefended", partial(self._attack, unit, tile))
                elif odds := possible.get("attack"):
                    # The server rounds a known chance both ways.
                    chance = f"{odds.least}% to win" if odds.most - odds.least <= 1 else "odds unknown"
                    yield Order(f"attack {direction}", f"{whom}; {chance}", partial(self._attack, unit, tile))
                for name in ("trade", "embassy", "steal"):
                    if name in possible:
                        yield Order(f"{_DEEDS[name]} {direction}", whom, partial(self._deed, unit, name, tile))
            elif routes.can_step(world, unit, tile):
                boards = not city and not routes.is_native(world, world.type_of(unit), tile)
                note = city.name if city else "board your ship" if boards else land.describe(world, tile)
                yield Order(f"move {direction}", note, partial(journeys.move, self._realm, unit, tile))

    def _charges(self, unit: Record) -> Iterator[Order]:
        world = self._world
        for charge in charges.open_to(world, unit):
            post, odds = world.grid.name(charge.approach[-1]), charges.odds(world, unit, charge.target)
            note = f"{self._whom(charge.target)}; from {post}; {odds}"
            yield Order(f"attack {world.grid.name(charge.target)}", note, partial(self._charge, unit, charge))

    def _whom(self, tile: int) -> str:
        world = self._world
        if city := world.city_at(tile):
            return f"{world.nation(city.owner)} {city.name}"
        units = world.units_at(tile)
        return f"{world.nation(units[0].owner)} {', '.join(world.type_of(unit).name for unit in units)}"

    def _far(self, unit: Record) -> Iterator[Order]:
        grid = self._world.grid
        for tile, what in self._landmarks.near(unit).items():
            note = f"{what}; {grid.distance(unit.tile, tile)} away"
            yield Order(f"go to {grid.name(tile)}", note, partial(journeys.set_out, self._realm, unit, tile))

    def _begin(self, unit: Record, activity: str, extra: str | None = None) -> str | None:
        _set_activity(self._realm, unit, activity, extra)
        return None if self._realm.is_doing(unit, activity) else IGNORED

    def _automate(self, unit: Record) -> str | None:
        self._client.request("automate", unit=unit.id, mode=_AUTO_WORK)
        return None if unit.automatic else IGNORED

    def _explore(self, unit: Record) -> str | None:
        origin = unit.tile
        if self._client.dialect.oldest:
            _set_activity(self._realm, unit, "explore")
        else:
            self._client.request("automate", unit=unit.id, mode=_AUTO_EXPLORE)
        if unit.id not in self._world.units or unit.tile != origin or standing_order(self._realm, unit):
            return None
        self._realm.explored.add(_region(self._realm, unit))
        return "nothing within its reach is left to explore"

    def _board(self, unit: Record) -> str | None:
        if (ship := routes.ship_for(self._world, unit, unit.tile)) is None:
            return "the ship is full or has left"
        if self._client.dialect.oldest:
            self._client.request("load", unit=unit.id, ship=ship.id, tile=unit.tile)
        elif action := self._client.actions(unit, unit.tile, ship.id).get("board"):
            self._client.act(unit, action)
        return None if unit.carried else IGNORED

    def _attack(self, unit: Record, tile: int) -> str | None:
        """A city that earlier attacks of this turn have emptied is taken."""
        possible = self._client.actions(unit, tile)
        return self._act(unit, possible.get("conquer") or possible.get("attack"))

    def _charge(self, unit: Record, charge: charges.Charge) -> str | None:
        if routes.holder(self._world, charge.target) is None:
            return "the enemy was already gone, so the unit stayed"
        for tile in charge.approach:
            if problem := journeys.step(self._realm, unit, tile):
                return problem
            if unit.id not in self._world.units:
                return "the unit is gone"
        return self._attack(unit, charge.target)

    def _deed(self, unit: Record, name: str, tile: int) -> str | None:
        return self._act(unit, self._client.actions(unit, tile).get(name))

    def _act(self, unit: Record, action: Action | None) -> str | None:
        if action is None:
            return "that is no longer possible"
        before, refusals = dict(vars(unit)), self._world.refusals
        self._client.act(unit, action)
        if self._world.refusals > refusals:
            return "the server refused it"
        return IGNORED if unit.id in self._world.units and vars(unit) == before else None


def instead(realm: Realm, unit: Record, order: Callable[[], str | None]) -> str | None:
    """Give an order in place of whatever the unit was doing."""
    if unit.id not in realm.world.units:
        return "the unit is gone"
    realm.journeys.pop(unit.id, None)
    if unit.automatic and not realm.client.dialect.oldest:
        realm.client.request("automate", unit=unit.id, mode=0)
    if unit.automatic or not realm.is_doing(unit, "idle"):
        _set_activity(realm, unit, "idle")
    return order()


def _region(realm: Realm, unit: Record) -> tuple[int, int]:
    return unit.id, realm.world.tiles[unit.tile].continent


def _set_activity(realm: Realm, unit: Record, activity: str, extra: str | None = None) -> None:
    number = realm.world.rules.extra_ids[extra] if extra else -1
    realm.client.request("activity", unit=unit.id, activity=realm.client.dialect.activities[activity], extra=number)

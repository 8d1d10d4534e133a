"""What needs deciding in a turn. All else goes on under its standing order, and costs no call."""

from games.civ import charges, city_orders, state_orders, treaties
from games.civ.freeciv.packets import Record
from games.civ.knowledge import income
from games.civ.realm import Realm, city_key, in_disorder, rival_key, unit_key
from games.civ.unit_orders import standing_order

RESEARCH, RATES, GOVERNMENT = "research", "rates", "government"
THREAT_RANGE = 3
_TURNS_OF_GOLD = 3


class Agenda:
    def __init__(self, realm: Realm, review_every: int) -> None:
        self._realm, self._review_every = realm, review_every
        self._facts: set[object] = set()
        self._earlier: set[object] = set()
        self._armed_foes: list[Record] = []

    def due(self) -> list[str]:
        """The names of this turn's fields. Call it once a turn."""
        realm, world = self._realm, self._realm.world
        self._earlier, self._facts = self._facts, set()
        armed = (unit for unit in world.foreign_units.values() if world.type_of(unit).attack)
        self._armed_foes = [unit for unit in armed if world.relation(unit.owner) == "war"]
        review = world.turn % self._review_every == 0
        units = [unit_key(unit) for _, unit in sorted(world.units.items()) if self._needs_orders(unit)]
        realm.woken.clear()
        cities = [city_key(city) for _, city in sorted(world.cities.items()) if self._needs_product(city, review)]
        rivals = [rival_key(rival) for rival in world.rivals_met() if self._needs_answer(rival) or review]
        return [*self._affairs_of_state(review), *rivals, *cities, *units]

    def _is_new(self, *facts: object) -> bool:
        """Whether any was untrue a turn ago. A lasting trouble is thus raised once, and then only at reviews."""
        self._facts.update(facts)
        return not self._earlier.issuperset(facts)

    def _needs_orders(self, unit: Record) -> bool:
        realm = self._realm
        foes = self._foes(unit.tile, THREAT_RANGE if charges.can_charge(realm.world, unit) else 1)
        threatened = self._is_new(*(("near", unit.id, foe.id, foe.tile, foe.hp) for foe in foes))
        return bool(unit.moves) and (threatened or unit.id in realm.woken or not standing_order(realm, unit))

    def _needs_product(self, city: Record, review: bool) -> bool:
        idle = city_orders.product(self._realm.world, city).name == city_orders.COINAGE
        finished = self._is_new(("built", city.id, city.last_built)) and not idle
        stuck = bool(city_orders.hold_up(self._realm.world, city))
        facts = [("owned", city.id), *(("beside", city.id, foe.id) for foe in self._foes(city.tile, 1))]
        states = {"disorder": in_disorder(city), "stuck": stuck, "threatened": self._foes(city.tile, THREAT_RANGE)}
        facts += [(state, city.id) for state, holds in states.items() if holds]
        return self._is_new(*facts) or finished or (review and (idle or stuck))

    def _needs_answer(self, rival: int) -> bool:
        world = self._realm.world
        at_war = world.relation(rival) == "war"
        return (at_war and self._is_new(("at war", rival))) or bool(treaties.offer(world, rival))

    def _foes(self, tile: int, within: int) -> list[Record]:
        return [foe for foe in self._armed_foes if self._realm.world.grid.distance(tile, foe.tile) <= within]

    def _affairs_of_state(self, review: bool) -> list[str]:
        realm, world = self._realm, self._realm.world
        research, techs = world.research, world.rules.techs
        aimless = research.goal not in techs or world.knows(research.goal)
        learnt = self._is_new(("known", world.advances_made()))
        form = state_orders.government(world)
        troubles: list[object] = [("ruled by", form)]
        troubles += [("riot", city.id) for city in world.cities.values() if in_disorder(city)]
        troubles += ["poor"] if world.me.gold + _TURNS_OF_GOLD * income(world) < 0 else []
        choices = [order.label for order in state_orders.government_orders(realm)]
        due = {
            RESEARCH: learnt and aimless,
            RATES: (self._is_new(*troubles) or review) and form != state_orders.ANARCHY,
            GOVERNMENT: self._is_new(*(("can choose", name) for name in choices)) or review,
        }
        return [name for name, wanted in due.items() if wanted]

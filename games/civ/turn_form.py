"""A turn's form: its fields, and carrying out its answer."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from games._common.errors import IllegalMove, brief
from games.civ import city_orders, journeys, land, routes, state_orders, treaties
from games.civ.agenda import GOVERNMENT, RATES, RESEARCH
from games.civ.freeciv.packets import Record
from games.civ.realm import Journey, Order, Realm, city_key, rival_key, unit_key
from games.civ.unit_orders import UnitOrders, instead, standing_order
from games.forms import Answer, Decision, Field, OneOf, SeveralOf, Text

BUY, GO_TO, REVISE = "buy", "go_to", "revise"
_GO_TO_LENGTH = 2_000
_JOURNEY = re.compile(
    r"\W*(?:unit[_ ]?)?(\d{1,9})\W+?(?:(?:go\W?|go_|move )?to\W*?|(settle)(?: at)?\W*?)?"
    r"(?<!-)(\d{1,4})\s*,\s*(\d{1,4})\W*",
    re.IGNORECASE | re.ASCII,
)
"""A minus sign, or a verb such as "attack", would ask for something other than the journey that we would make."""


class _Choice(NamedTuple):
    field: OneOf
    orders: dict[str, Order]


class TurnForm:
    """Built while the server can be asked; afterwards `decision` needs only the world as it stands."""

    def __init__(self, realm: Realm, subjects: Sequence[str], first: bool) -> None:
        """Only the `first` form of a turn can ask for a second."""
        self._realm, self._world = realm, realm.world
        self._unit_orders = UnitOrders(realm)
        self._choices = {name: choice for name in subjects if (choice := self._choice(name))}
        self._purchases: dict[str, Order] = {}
        self.decision: Decision | None = None
        fields: list[Field] = [choice.field for choice in self._choices.values()]
        if fields:
            # With `go_to` no field is ever alone, so none has to give up its name for the lone field's.
            about = 'send any units to any tiles, as "unit_7 12,30; unit_9 settle at 14,28"'
            fields.append(Text(max_length=_GO_TO_LENGTH, name=GO_TO, about=about, default=""))
            fields += self._buying([city for _, city in sorted(self._world.cities.items())])
            fields += self._revising() if first else []
            self.decision = Decision(
                0,
                f"Turn {self._world.turn}: give your {'' if first else 'revised '}orders.",
                fields,
                "turn" if first else "revision",
                check=self._check,
                sampler=partial(_sample, fields),
            )

    @property
    def cities(self) -> list[Record]:
        """Those whose production is asked for."""
        return [city for city in self._world.cities.values() if city_key(city) in self._choices]

    def carry_out(self, answer: Answer) -> list[str]:
        """Returns what the player wants a second form for."""
        realm = self._realm
        sent = self._journeys(answer)
        overruled = {unit_key(unit) for unit, _ in sent}
        for name, choice in self._choices.items():
            if name not in overruled:
                order = choice.orders[str(answer[name])]
                realm.report(name, order.label, order.give())
        for unit, journey in sent:
            problem = instead(realm, unit, partial(journeys.set_out, realm, unit, journey.goal, journey.settle))
            realm.report(unit_key(unit), journeys.label(realm, journey), problem)
        for name in answer.get(BUY, ()):
            realm.report(name, BUY, self._purchases[name].give())
        return list(answer.get(REVISE, ()))

    def _choice(self, name: str) -> _Choice | None:
        orders, about = self._orders(name)
        if len(orders) < 2:
            return None
        notes = {order.label: order.note for order in orders if order.note}
        labels = [order.label for order in orders]
        default = self._present_aim(labels) if name == RESEARCH else labels[0]
        why_not = _use_go_to if name.startswith("unit") else None
        field = OneOf(
            labels, name=name, about=about, notes=notes, default=default, notation=name == RATES, why_not=why_not
        )
        return _Choice(field, dict(zip(labels, orders, strict=True)))

    def _present_aim(self, offered: Sequence[str]) -> str | None:
        """The goal of our research or else its subject, if that is on offer."""
        research, techs = self._world.research, self._world.rules.techs
        aims = (techs[tech].name for tech in (research.goal, research.current) if tech in techs)
        return next((aim for aim in aims if aim in offered), None)

    def _orders(self, name: str) -> tuple[list[Order], str]:
        realm, world = self._realm, self._world
        if name == RESEARCH:
            return state_orders.research_orders(realm), "what to learn next"
        if name == RATES:
            return state_orders.rate_orders(realm), "per cent of trade for gold, luxury and science"
        if name == GOVERNMENT:
            return state_orders.government_orders(realm), ""
        kind, _, digits = name.partition("_")
        number = int(digits)
        if kind == "rival":
            return treaties.treaty_orders(realm, number), f"{world.nation(number)}, now {world.relation(number)}"
        if kind == "city" and (city := world.cities.get(number)):
            return city_orders.production_orders(realm, city), f"what {city.name} builds"
        if kind == "unit" and (unit := world.units.get(number)) and unit.moves:
            here = world.city_at(unit.tile)
            place = f"in {here.name}" if here else f"on {land.describe(world, unit.tile)}"
            return self._unit_orders.of(unit), f"{world.type_of(unit).name} at {world.grid.name(unit.tile)} {place}"
        return [], ""

    def _revising(self) -> list[Field]:
        others = [name for name in self._revisable() if name not in self._choices]
        about = "what else you want to give new orders for, in a second form this turn"
        field = SeveralOf(others, name=REVISE, about=about, at_most=len(others), notation=True, default=())
        return [field] if others else []

    def _buying(self, cities: list[Record]) -> list[Field]:
        self._purchases = {order.label: order for order in city_orders.purchases(self._realm, cities, self._choices)}
        if not (notes := {label: order.note for label, order in self._purchases.items()}):
            return []
        about = "pay now for the rest of what these cities build"
        field = SeveralOf(list(notes), name=BUY, about=about, notes=notes, at_most=len(notes), ordered=True, default=())
        field.why_not = self._why_not_buy
        return [field]

    def _why_not_buy(self, written: str) -> str:
        city = next((city for city in self._world.cities.values() if city_key(city) == written), None)
        return f"It cannot buy now: {city_orders.refusal(self._world, city)}." if city else "Name a listed city."

    def _revisable(self) -> list[str]:
        realm, world = self._realm, self._world
        names = [RESEARCH, RATES] if world.can_research() else [RATES]
        if len(state_orders.government_orders(realm)) > 1:
            names.append(GOVERNMENT)
        names += [rival_key(rival) for rival in world.rivals_met() if len(treaties.treaty_orders(realm, rival)) > 1]
        names += [city_key(city) for _, city in sorted(world.cities.items())]
        names += [unit_key(u) for _, u in sorted(world.units.items()) if u.moves and standing_order(realm, u)]
        return names

    def _check(self, answer: Answer) -> None:
        for unit, journey in self._journeys(answer):
            if journey.settle and not self._world.type_of(unit).population:
                raise IllegalMove(f"{unit_key(unit)} cannot settle. Only Settlers can.")
            if journey.settle and (bar := land.bar_to_a_city(self._world, journey.goal)):
                raise IllegalMove(f"No city can be founded at {self._world.grid.name(journey.goal)}: {bar}.")
            if routes.route(self._world, unit, journey.goal) is None:
                raise IllegalMove(f"{unit_key(unit)} has no way to {self._world.grid.name(journey.goal)}.")

    def _journeys(self, answer: Answer) -> list[tuple[Record, Journey]]:
        grid, goals = self._world.grid, {}
        for part in filter(str.strip, re.split(r"[;\n]", str(answer.get(GO_TO, "")))):
            if not (found := _JOURNEY.fullmatch(part)):
                raise IllegalMove(
                    f'{GO_TO!r} cannot hold {brief(part.strip())}. Write "unit_7 12,30", or leave it empty.'
                )
            number, x, y = map(int, found.group(1, 3, 4))
            if number not in self._world.units or number in goals:
                raise IllegalMove(f"{GO_TO!r} names unit_{number}, which is not yours or is named twice.")
            if x >= grid.width or y >= grid.height:
                raise IllegalMove(f"{x},{y} is off the map, which ends at {grid.width - 1},{grid.height - 1}.")
            goals[number] = Journey(y * grid.width + x, settle=bool(found[2]))
        return [(self._world.units[number], goal) for number, goal in goals.items()]


def _use_go_to(written: str) -> str:
    return f"To reach a tile that is not listed, use {GO_TO!r}." if "," in written else "Choose a listed order."


def _sample(fields: Sequence[Field], rng: Random) -> Answer:
    return {field.name: field.sample(rng) for field in fields}

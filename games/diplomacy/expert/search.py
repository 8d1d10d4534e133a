"""The search for a set of orders.

Each neighbour's likely orders are drawn from a model of it. Regret matching among those and the power's own candidates
finds what holds up when everyone adapts. The best candidate is then improved, a unit or two at a time.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from random import Random

from games.diplomacy.adjudication import Adjudication, Command, command
from games.diplomacy.board import MOVES, crossings, reach
from games.diplomacy.expert.valuation import Valuation

Orders = tuple[Command, ...]
"""One for each of a power's units."""

ADAPTING = 0.25
"""The share of rounds in which a neighbour plays by its regrets, and not as modelled."""
RIVAL_CANDIDATES = 4
FIRST_LOOK = 6
"""A change is dropped if it gains nothing in so many rounds."""
PASSES = 2


class _Regrets:
    def __init__(self, candidates: Sequence[Orders], value: Valuation) -> None:
        self.candidates, self._value = candidates, value
        self._regrets = [0.0] * len(candidates)
        self.totals = [0.0] * len(candidates)

    def _strategy(self) -> list[float]:
        return self._regrets if any(self._regrets) else [1.0] * len(self._regrets)

    def draw(self, rng: Random) -> Orders:
        return rng.choices(self.candidates, self._strategy())[0]

    def update(self, others: Orders) -> None:
        values = [self._value(Adjudication(others + orders)) for orders in self.candidates]
        weights = self._strategy()
        expected = sum(weight * value for weight, value in zip(weights, values, strict=True)) / sum(weights)
        self._regrets = [max(regret + value - expected, 0) for regret, value in zip(self._regrets, values, strict=True)]
        self.totals = [total + value for total, value in zip(self.totals, values, strict=True)]


class Search:
    def __init__(
        self,
        candidates: Sequence[Orders],
        value: Valuation,
        models: Mapping[str, Sequence[Orders]],
        rival_values: Mapping[str, Valuation],
        rng: Random,
    ) -> None:
        """`models` holds one draw of each neighbour's orders for every round."""
        self._value = value
        own = _Regrets(candidates, value)
        rivals = {
            power: _Regrets(list(dict.fromkeys(models[power]))[:RIVAL_CANDIDATES], rival_value)
            for power, rival_value in rival_values.items()
        }
        self.rounds: list[Orders] = []
        """What all the neighbours did in each round."""
        for draws in zip(*models.values(), strict=True):
            played = dict(zip(models, draws, strict=True))
            played |= {power: rival.draw(rng) for power, rival in rivals.items() if rng.random() < ADAPTING}
            mine = own.draw(rng)
            for power, rival in rivals.items():
                rival.update(mine + tuple(chain.from_iterable(played[other] for other in played if other != power)))
            self.rounds.append(tuple(chain.from_iterable(played.values())))
            own.update(self.rounds[-1])
        self.rounds = self.rounds or [()]
        self._contested = {code for others in self.rounds for given in others for code in (given.at, given.route[1])}
        self.ranked = [candidates[index] for index in sorted(range(len(candidates)), key=lambda i: -own.totals[i])]

    def values(self, orders: Orders, rounds: slice = slice(None)) -> list[float]:
        return [self._value(Adjudication(others + orders)) for others in self.rounds[rounds]]

    def improved(self, orders: Orders, price: Callable[[Orders], float]) -> Orders:
        """`price` is what a set of orders costs in broken promises; an infinite one rules it out."""
        best, paid = self.values(orders), price(orders)
        tried = {orders}
        for _ in range(PASSES):
            start = orders
            for index in range(len(orders)):
                for changed in self._changes(orders, index):
                    if changed in tried or (cost := price(changed)) == float("inf"):
                        continue
                    tried.add(changed)
                    values = self.values(changed, slice(FIRST_LOOK))
                    if sum(values) - sum(best[:FIRST_LOOK]) <= (cost - paid) * len(values):
                        continue
                    values += self.values(changed, slice(FIRST_LOOK, None))
                    if sum(values) - sum(best) > (cost - paid) * len(values):
                        orders, best, paid = changed, values, cost
            if orders is start:
                break
        return orders

    def _changes(self, orders: Orders, index: int) -> Iterator[Orders]:
        """Another order for one unit: alone, with one supporter, or with all."""
        unit, power = orders[index].unit, orders[index].power
        others = [given for given in orders if given.unit != unit]

        def with_orders(*texts: str) -> Orders:
            new = {given.unit: given for given in (command(power, text) for text in texts)}
            return tuple(new.get(given.unit, given) for given in orders)

        fleets = {given.unit for given in others}
        routes = [(place, "") for place in (unit[2:], *MOVES[unit[0]][unit[2:]])]
        for place, carrier in routes + [route for route in crossings(unit) if route[1] in fleets]:
            code, stays = place[:3], place == unit[2:]
            if any(code == (given.route[1] if given.verb == "-" else given.at) for given in others):
                continue
            role = unit if stays else f"{unit} - {code}"
            basis = [f"{unit} H" if stays else f"{unit} - {place}", *[f"{carrier} C {role}"] * bool(carrier)]
            yield with_orders(*basis)
            if code in self._contested:
                helpers = [given.unit for given in others if code in reach(given.unit) and given.unit != carrier]
                supports = [f"{helper} S {role}" for helper in helpers]
                yield from (with_orders(*basis, support) for support in supports)
                yield with_orders(*basis, *supports)
        for role in self._roles(others, unit):
            yield with_orders(f"{unit} S {role}")

    def _roles(self, own: Sequence[Command], helper: str) -> list[str]:
        """What a unit could support: its own power's orders, and those foreseen of its partners."""
        foreseen = [given for others in self.rounds for given in others if given.power in self._value.sympathy]
        roles = []
        for given in (*own, *foreseen):
            code = given.route[1] if given.verb == "-" else given.at
            if code in reach(helper) and not given.by_sea and code in self._contested:
                roles.append(f"{given.unit} - {code}" if given.verb == "-" else given.unit)
        return list(dict.fromkeys(roles))

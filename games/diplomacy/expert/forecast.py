"""What the other powers are likely to order."""

from collections.abc import Mapping
from functools import cache
from random import Random

from games.diplomacy.adjudication import command
from games.diplomacy.board import POWERS, reach
from games.diplomacy.bots.characters import LOYAL
from games.diplomacy.bots.situation import Situation, promised, stance
from games.diplomacy.bots.tactics import Outlook, Plan
from games.diplomacy.expert import trust
from games.diplomacy.expert.search import Orders
from games.diplomacy.knowledge import last_orders
from games.diplomacy.position import parsed


def commands(power: str, plan: Mapping[str, str]) -> Orders:
    return tuple(command(power, text) for text in plan.values())


class Forecast:
    def __init__(
        self, now: Situation, odds: Mapping[str, trust.Odds], provinces: set[str], rounds: int, rng: Random
    ) -> None:
        position = now.position
        near = {position.units[unit] for code in provinces for unit in position.neighbours.get(code, ())}
        near |= {power for code, power in position.occupiers.items() if code in provinces}
        self.neighbours = sorted(near - {now.power})
        """The powers that can act in these provinces."""
        self.draws: dict[str, list[Orders]] = {}
        """Each other power's orders in every round. One guess serves for a distant power."""
        for power in sorted(set(position.units.values()) - {now.power}):
            model = _Model(now, power, odds[power])
            drawn = [_near(provinces, model.draw(rng)) for _ in range(rounds if power in near else 1)]
            self.draws[power] = drawn if power in near else drawn * rounds


def _near(provinces: set[str], orders: Orders) -> Orders:
    """Those that can bear on these provinces in this movement or the next."""
    return tuple(
        given
        for given in orders
        if given.at in provinces or not provinces.isdisjoint((*reach(given.unit), *reach(given.arrived)))
    )


class _Model:
    """Another power, taken to plan as the scripted ones do. Its character and its other friends are guessed."""

    def __init__(self, now: Situation, power: str, odds: trust.Odds) -> None:
        self._now, self._power = now, power
        self._pacts = [pact for pact in now.pacts if power in pact.parties]
        tempted = power in now.friends and bool(now.position.open_centres(now.power, power))
        self._turns = sum(chance * (c.greed if tempted else c.treachery) for c, chance in odds.items())
        self._covetous = odds[LOYAL] < trust.WARY
        self._friendly = {other: 0.4 for other in POWERS if other not in (power, now.power)}
        holders = {**now.position.centres, **now.position.occupiers}
        for given in last_orders(now.known):
            order = parsed(given.order)
            if order.verb == "-" and given.outcome and power in (pair := {given.power, holders.get(order.target)}):
                self._friendly |= {other: 0.1 for other in self._friendly if other in pair}
        self.outlook = cache(lambda taken: Outlook(now.position, taken, now.autumn))

    def draw(self, rng: Random) -> Orders:
        now, power = self._now, self._power
        turns = rng.random() < self._turns
        kept = [] if turns else self._pacts
        taken = stance(power, kept, now.broken, self._covetous)
        friends = [other for other, chance in self._friendly.items() if rng.random() < chance]
        plan = Plan(
            self.outlook(taken._replace(friends=taken.friends.union(friends))), promised(now.position, power, kept), rng
        )
        return commands(power, plan.orders(harassed=[now.power] * (turns and power in now.friends)))

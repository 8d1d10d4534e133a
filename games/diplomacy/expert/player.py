"""`expert`."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from random import Random

from games.diplomacy.adjudication import command
from games.diplomacy.board import POWERS, province
from games.diplomacy.bots.characters import LOYAL, TREACHEROUS
from games.diplomacy.bots.dealing import Dealer
from games.diplomacy.bots.player import Bot
from games.diplomacy.bots.situation import NEAR, Situation, can_reach, promised, stance
from games.diplomacy.bots.tactics import Outlook, Plan, Stance
from games.diplomacy.conduct import PLEDGE, occasions
from games.diplomacy.expert import trust
from games.diplomacy.expert.search import Orders, Search
from games.diplomacy.expert.valuation import Valuation
from games.diplomacy.knowledge import last_orders
from games.diplomacy.pacts import Pact
from games.diplomacy.position import parsed

ROUNDS = 16
CANDIDATES = 8
SYMPATHY = 0.3
"""What a centre of a trusted friend's is worth beside its own."""
REPUTATION, FRIENDSHIP = 0.4, 1.0
"""The price of a breach in centres, and what is added if the victim is loyal."""
GUARDS, HUNTERS, LEAST = 0.6, 0.6, 3


class Expert(Bot):
    """Each faculty can be turned off: the search, the reading of characters, and supports across borders."""

    def __init__(self, *, foresight: bool = True, suspicion: bool = True, cooperation: bool = True) -> None:
        self._foresight, self._suspicion, self._cooperation = foresight, suspicion, cooperation

    def _characters(self, now: Situation) -> dict[str, trust.Odds]:
        return trust.characters(now) if self._suspicion else {power: {LOYAL: 1.0} for power in POWERS}

    def chances(self, now: Situation, priors: Mapping[str, float]) -> dict[str, float]:
        if not self._suspicion:
            return {}
        odds = self._characters(now)
        tested = occasions(now.position, now.pacts + now.offers, now.power) | occasions(
            now.position, now.pacts, now.power
        )
        return {partner: round(trust.keeps(odds[partner], tested[partner]), 2) for partner in priors}

    def dealer(self, now: Situation, rng: Random) -> Dealer:
        return _Diplomat(now, self._characters(now), self._cooperation, rng)

    def outlook(self, now: Situation, pacts: list[Pact]) -> Outlook:
        odds = self._characters(now)
        return now.outlook(pacts, feared=[power for power in now.friends if odds[power][LOYAL] < 0.4])

    def army(self, now: Situation, outlook: Outlook) -> int:
        if now.years_left < 2:
            return 0
        raiders = sum(any(can_reach(unit, code, 1) for code in now.centres) for unit in outlook.foes)
        prey = sum(map(outlook.unguarded, now.within(NEAR, outlook.targets)))
        if now.years_left == 2:
            return max(raiders // 2, prey // 2)
        return max(round(GUARDS * raiders + HUNTERS * prey), LEAST)

    def orders(self, now: Situation, rng: Random) -> dict[str, str]:
        if not self._foresight:
            return super().orders(now, rng)
        search, price = self.search(now, rng)
        return {given.unit: given.text for given in search.improved(search.ranked[0], price)}

    def search(self, now: Situation, rng: Random) -> tuple[Search, Callable[[Orders], float]]:
        odds, outlook = self._characters(now), self.outlook(now, now.pacts)
        roles = promised(now.position, now.power, now.pacts)
        plans = (Plan(outlook, roles, rng, whim=0.35).orders() for _ in range(CANDIDATES))
        candidates = list(dict.fromkeys(_commands(now.power, plan) for plan in plans))
        sympathy = {power: SYMPATHY * trust.keeps(odds[power], PLEDGE) for power in sorted(now.friends)}
        value = Valuation(outlook, sympathy if self._cooperation else {})
        near = [power for code in sorted(value.provinces) for power in _powers_at(now, code) if power != now.power]
        models = {power: _Model(now, power, odds[power]) for power in sorted(set(near))}
        draws = {power: [model.draw(rng) for _ in range(ROUNDS)] for power, model in models.items()}
        enemies = {
            power: Valuation(model.outlook(Stance(power)))
            for power, model in models.items()
            if power not in now.partners
        }
        return Search(candidates, value, draws, enemies, rng), _Price(now, outlook, odds, roles)


def _commands(power: str, plan: Mapping[str, str]) -> Orders:
    return tuple(command(power, text) for text in plan.values())


def _powers_at(now: Situation, code: str) -> list[str]:
    position = now.position
    there = [owner for unit, owner in position.units.items() if province(unit) == code]
    return there + [position.units[unit] for unit in position.neighbours.get(code, ())]


class _Model:
    """Another power, taken to plan as the scripted ones do. Its character and its other friends are guessed."""

    def __init__(self, now: Situation, power: str, odds: trust.Odds) -> None:
        self._now, self._power = now, power
        self._pacts = [pact for pact in now.pacts if power in pact.parties]
        tempted = power in now.friends and bool(now.position.open_centres(now.power, power))
        self._turns = sum(chance * (c.greed if tempted else c.treachery) for c, chance in odds.items())
        self._covetous = odds[LOYAL] < 0.4
        self._friendly = {other: 0.4 for other in POWERS if other not in (power, now.power)}
        holders = {**now.position.centres, **now.position.occupiers()}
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
        return _commands(power, plan.orders(harassed=[now.power] * (turns and power in now.friends)))


class _Price:
    """It gives the supports that it has agreed to, and breaks a truce only for a gain above this price."""

    def __init__(
        self, now: Situation, outlook: Outlook, odds: Mapping[str, trust.Odds], roles: Mapping[str, str]
    ) -> None:
        self._now, self._outlook, self._roles = now, outlook, roles
        future = min(now.years_left - now.welfare, 3) / 3
        self._prices = {power: 0.1 + future * (REPUTATION + FRIENDSHIP * odds[power][LOYAL]) for power in now.friends}

    def __call__(self, orders: Orders) -> float:
        outlook, centres, victims = self._outlook, self._now.position.centres, set()
        for given in orders:
            if role := self._roles.get(given.unit):
                promise = command(given.power, role)
                if (given.verb == "-") != (promise.verb == "-") or (
                    promise.verb != "H" and given.route != promise.route
                ):
                    return math.inf
                if promise.verb != "H":
                    continue
            if given.verb != "-" and self._now.autumn and centres.get(given.at) in self._prices:
                victims.add(centres[given.at])
            if (code := given.route[1]) in outlook.barred:
                holder = outlook.occupiers.get(code, given.power)
                victim = centres.get(code) if holder == given.power else holder
                if victim not in self._prices:
                    return math.inf
                if victim != outlook.occupiers[given.route[0]]:
                    victims.add(victim)
        return sum(price for power, price in sorted(self._prices.items()) if power in victims)


class _Diplomat(Dealer):
    friends_sought = 3
    supports_sought = 3

    def __init__(self, now: Situation, odds: Mapping[str, trust.Odds], cooperation: bool, rng: Random) -> None:
        super().__init__(now, LOYAL, rng)
        self._odds, self._cooperation = odds, cooperation

    def trusts(self, other: str) -> bool:
        return self._odds[other].get(TREACHEROUS, 0) < 0.5

    def need(self, pact: Pact) -> float:
        return super().need(pact) * self._cooperation

    def can_give(self, pact: Pact) -> bool:
        return self._cooperation and super().can_give(pact)

    def hope(self, request: Pact) -> float:
        return super().hope(request) * trust.keeps(self._odds[request.partner], PLEDGE)

"""`expert`."""

import math
from collections.abc import Callable, Mapping
from random import Random

from games.diplomacy.adjudication import command
from games.diplomacy.board import POWERS
from games.diplomacy.bots.characters import LOYAL
from games.diplomacy.bots.dealing import Dealer
from games.diplomacy.bots.player import Bot
from games.diplomacy.bots.situation import Situation, promised
from games.diplomacy.bots.tactics import Outlook, Plan, Stance
from games.diplomacy.conduct import PLEDGE, occasions
from games.diplomacy.expert import trust
from games.diplomacy.expert.diplomat import Diplomat
from games.diplomacy.expert.forecast import Forecast, commands
from games.diplomacy.expert.search import Orders, Search
from games.diplomacy.expert.valuation import Valuation
from games.diplomacy.pacts import Pact

ROUNDS = 16
CANDIDATES = 8
SYMPATHY = 0.3
"""What a centre of a trusted friend's is worth beside its own."""
REPUTATION, FRIENDSHIP = 0.7, 0.5
"""The price of a breach in centres, counted again for each on its record, and what a loyal victim adds."""
ARMED_UNTIL, WITH_FRIENDS_UNTIL = 5, 4
"""It builds all that it can while so many years are left for a conquest to pay. Friends make conquest quicker."""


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
        return Diplomat(now, self._characters(now), self._cooperation, rng)

    def outlook(self, now: Situation, pacts: list[Pact]) -> Outlook:
        odds = self._characters(now)
        return now.outlook(pacts, feared=[power for power in now.friends if odds[power][LOYAL] < trust.WARY])

    def army(self, now: Situation, outlook: Outlook) -> int:
        armed = now.years_left >= (WITH_FRIENDS_UNTIL if now.friends else ARMED_UNTIL)
        return len(now.centres) if armed else super().army(now, outlook)

    def orders(self, now: Situation, rng: Random) -> dict[str, str]:
        if not self._foresight:
            return super().orders(now, rng)
        search, price = self.search(now, rng)
        return {given.unit: given.text for given in search.improved(search.ranked[0], price)}

    def search(self, now: Situation, rng: Random) -> tuple[Search, Callable[[Orders], float]]:
        odds, outlook = self._characters(now), self.outlook(now, now.pacts)
        roles = promised(now.position, now.power, now.pacts)
        plans = (Plan(outlook, roles, rng, whim=0.35).orders() for _ in range(CANDIDATES))
        candidates = list(dict.fromkeys(commands(now.power, plan) for plan in plans))
        sympathy = {power: SYMPATHY * trust.keeps(odds[power], PLEDGE) for power in sorted(now.friends)}
        value = Valuation(outlook, sympathy if self._cooperation else {}, last=now.years_left <= now.welfare)
        forecast = Forecast(now, odds, value.provinces, ROUNDS, rng)
        enemies = {
            power: Valuation(Outlook(now.position, Stance(power), now.autumn))
            for power in forecast.neighbours
            if power not in now.partners
        }
        return Search(candidates, value, forecast.draws, enemies, rng), _Price(now, outlook, odds, roles)


class _Price:
    """It gives the supports that it has agreed to, and breaks a truce only for a gain above this price."""

    def __init__(
        self, now: Situation, outlook: Outlook, odds: Mapping[str, trust.Odds], roles: Mapping[str, str]
    ) -> None:
        self._now, self._outlook, self._roles = now, outlook, roles
        future = min(now.years_left - now.welfare, 3) / 3
        reputation = REPUTATION * (1 + now.broken[now.power])
        self._prices = {power: 0.1 + future * (reputation + FRIENDSHIP * odds[power][LOYAL]) for power in now.friends}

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

"""The expert's round of press. It weighs each support by playing it out against the others' likely orders."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from random import Random
from statistics import fmean

from games.diplomacy.adjudication import Adjudication, command
from games.diplomacy.board import MOVES
from games.diplomacy.bots import wording
from games.diplomacy.bots.characters import LOYAL, TREACHEROUS
from games.diplomacy.bots.cooperating import Cooperator
from games.diplomacy.bots.situation import Situation, promised
from games.diplomacy.bots.tactics import Plan
from games.diplomacy.conduct import PLEDGE, is_decisive
from games.diplomacy.expert import trust
from games.diplomacy.expert.forecast import Forecast, commands
from games.diplomacy.expert.search import Orders
from games.diplomacy.expert.valuation import Valuation
from games.diplomacy.pacts import SUPPORTS, Pact
from games.diplomacy.position import parsed

ROUNDS = 8
POINT = 3.0
"""What a point of cooperation is worth, in centres."""
GOODWILL = 0.15
"""What a support is worth to its giver even if it changes nothing, since it buys one in return."""


def _with_coast(role: str) -> str:
    """A pact names no coast for a move, and an order must."""
    order = parsed(role)
    places = (place for place in MOVES[role[0]][order.unit[2:]] if place[:3] == order.target)
    return f"{order.unit} - {next(places)}" if order.verb == "-" else role


class Diplomat(Cooperator):
    def __init__(self, now: Situation, odds: Mapping[str, trust.Odds], cooperation: bool, rng: Random) -> None:
        super().__init__(now, LOYAL, rng)
        self._odds, self._cooperation = odds, cooperation
        self._worths: dict[str, float] = {}

    def trusts(self, other: str) -> bool:
        return self._odds[other].get(TREACHEROUS, 0) < 0.5

    def objection(self, pact: Pact) -> str:
        if pact.kind not in SUPPORTS:
            return super().objection(pact)
        return "" if self.need(pact) > 0 else wording.PLANS

    def need(self, pact: Pact) -> float:
        order, now = parsed(pact.subject), self.now
        code = order.aim
        owner, giving = now.position.centres[code], pact.giver == now.power
        attacks_a_friend = order.to and self.is_barred(code) and owner != (pact.other(now.power) if giving else None)
        if not self._cooperation or attacks_a_friend or (giving and owner == now.power) or pact.clashes(self.intended):
            return 0
        if pact.subject not in self._worths:
            self._worths[pact.subject] = self._worth(pact, code)
        return self._worths[pact.subject]

    def reliance_on(self, other: str) -> float:
        return trust.keeps(self._odds[other], PLEDGE)

    def _worth(self, pact: Pact, code: str) -> float:
        """How much better its plan does with the support, counting the chance that it proves decisive."""
        now, partner = self.now, pact.other(self.now.power)
        giving = pact.giver == now.power
        own = self._plan(promised(now.position, now.power, [*now.pacts, pact]))
        theirs = {
            unit: command(partner, _with_coast(role)) for unit, role in promised(now.position, partner, [pact]).items()
        }
        support = command(pact.giver, pact.subject)
        played = [own + tuple(theirs.get(given.unit, given) for given in others) for others in self._rounds]
        decisive = fmean(
            is_decisive(now.position, orders, [support], partner if giving else now.power, code) for orders in played
        )
        decisive = (decisive + self.chance_to_tell(pact)) / 2  # So few draws miss many a real chance.
        if not decisive and not giving:
            return 0
        gain = fmean(self._value(Adjudication(orders)) for orders in played) - self._without
        return gain + POINT * decisive + GOODWILL * (giving and self.owed_by(partner) < 1 and self.trusts(partner))

    def _plan(self, roles: Mapping[str, str]) -> Orders:
        return commands(self.now.power, Plan(self.outlook, roles, self.rng, whim=0).orders())

    @cached_property
    def _value(self) -> Valuation:
        return Valuation(self.outlook, last=self.now.years_left <= self.now.welfare)

    @cached_property
    def _rounds(self) -> list[Orders]:
        draws = Forecast(self.now, self._odds, self._value.provinces, ROUNDS, self.rng).draws
        return [tuple(chain.from_iterable(played)) for played in zip(*draws.values(), strict=True)]

    @cached_property
    def _without(self) -> float:
        own = self._plan(promised(self.now.position, self.now.power, self.now.pacts))
        return fmean(self._value(Adjudication(own + others)) for others in self._rounds)

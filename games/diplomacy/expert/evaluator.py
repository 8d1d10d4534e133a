"""Grades a movement's orders by adjudicating them against what `expert` foresees of the other powers."""

import math
from random import Random

from games.diplomacy.adjudication import command
from games.diplomacy.asking import orders_in
from games.diplomacy.bots.situation import Situation
from games.diplomacy.expert.player import Expert
from games.diplomacy.expert.search import Search
from games.diplomacy.position import parsed
from games.diplomacy.state import MOVEMENT
from games.forms import Answer, Decision, OneOf
from games.game import AnyGame
from games.grading.evaluator import Evaluator, distinct
from games.players import Seat

Round = tuple[Search, int]
_SEARCHES = 3
"""Each sees only a few rounds, and may settle on orders that suit just those."""


class DiplomacyEvaluator(Evaluator):
    """Its own orders keep every promise and it charges nothing for a breach, so neither is held against a power."""

    unit = "supply centres, with a little for where the units stand"
    blunder = 0.4
    """Less than a half, since a centre that is passed up and can be taken next year costs little more than that."""
    worlds = 16

    def __init__(self, game: type[AnyGame], seat: Seat) -> None:
        super().__init__(game, seat)
        self._now: Situation
        self._unused: list[Round] = []

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        """None for press, retreats and winters, whose worth lies beyond one movement."""
        if decision.kind != MOVEMENT:
            return []
        self._now, self._unused = Situation.of(self.seat), []
        return distinct(decision, [self._faithful_orders(decision, rng) for _ in range(_SEARCHES)])

    def _faithful_orders(self, decision: Decision, rng: Random) -> Answer:
        search, price = Expert().search(self._now, rng)
        found = search.improved(min(search.ranked, key=price), lambda orders: math.inf if price(orders) else 0.0)
        names = {parsed(one.options[0]).unit: one.name for one in decision.fields if isinstance(one, OneOf)}
        return decision.checked({names[given.unit]: given.text for given in found})

    def sample(self, rng: Random) -> Round:
        """One search foresees many rounds, and each is used once."""
        if not self._unused:
            search, _ = Expert().search(self._now, rng)
            self._unused = [(search, number) for number in range(len(search.rounds))]
        return self._unused.pop()

    def value(self, world: Round, answer: Answer, luck: int) -> float:
        search, number = world
        orders = tuple(command(self._now.power, text) for text in orders_in(answer))
        return search.values(orders, slice(number, number + 1))[0]

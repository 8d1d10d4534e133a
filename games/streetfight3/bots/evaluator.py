"""Grades a list of moves by playing it, up to the next guess, against each list that the opponent may choose."""

import math
from collections import defaultdict
from random import Random
from typing import cast

from games.forms import MOVE, Answer, Decision, labels_in
from games.grading.evaluator import Evaluator, distinct
from games.streetfight3.bots.expert import equilibrium
from games.streetfight3.bots.habits import EVERY_CUE, predicted
from games.streetfight3.bots.payoffs import POINT, standoff_of, trial
from games.streetfight3.bots.position import Position, after, position_of
from games.streetfight3.engine import FULL_HEALTH, FightSeen
from games.streetfight3.moves import Plan, most_moves

_RARE = 0.02
_TRUST = 0.5
"""In a habit, which is read from a few guesses and which the opponent may drop."""


class FightEvaluator(Evaluator):
    """The opponent mixes the habits that the seat has seen with its equilibrium. Its real guess is never used."""

    unit = f"points of health, of which a fighter has {FULL_HEALTH}"
    blunder = 10.0
    worlds = 1
    clear_lead = 25

    _position: Position
    _lag: int
    _theirs: dict[Plan, float]
    _values: dict[Plan, float]

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        fight = cast(FightSeen, self.seat.snapshot())
        self._lag, self._values = fight["lag"], {}
        self._position = after(position_of(fight, self.seat.index), self._lag)
        self._theirs = self._expected(fight, most_moves(decision)) if self._position.is_guess else {(): 1.0}
        return distinct(decision, [self.answer_of(player, decision, rng) for player in ("expert", "expert", "bot")])

    def sample(self, rng: Random) -> Position:
        return self._position

    def value(self, world: Position, answer: Answer, luck: int) -> float:
        if (mine := labels_in(answer[MOVE])) not in self._values:
            gains = (chance * trial(world, mine, theirs, self._lag) for theirs, chance in self._theirs.items())
            self._values[mine] = math.fsum(gains) / math.fsum(self._theirs.values()) / POINT
        return self._values[mine]

    def lead_so_far(self) -> float:
        return self._position.me["health"] - self._position.foe["health"]

    def _expected(self, fight: FightSeen, most: int) -> dict[Plan, float]:
        habits = {plan: _TRUST * chance for plan, chance in predicted(fight, self._position.gap, EVERY_CUE).items()}
        surprise, chances = 1 - math.fsum(habits.values()), defaultdict(float, habits)
        for plan, (share, _) in equilibrium(standoff_of(self._position, self._lag).swapped(), most).items():
            chances[plan] += surprise * share
        return {plan: chance for plan, chance in chances.items() if chance > _RARE}

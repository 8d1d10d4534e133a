"""Grades a plan beside `expert`'s, by letting `expert` play on from each against enemies that fit what was seen."""

from random import Random
from typing import Any

from games.forms import Answer, Decision
from games.grading.evaluator import Evaluator
from games.starcraft2.figures import ITEMS, STRUCTURES
from games.starcraft2.sim.side import Side
from games.starcraft2.tally import share

_DECISIVE = 0.75
"""The least share that a win counts as. With 1, a win just beyond the horizon would look like a great loss."""


class StarCraftEvaluator(Evaluator):
    unit = "the share of both sides' units, bases and upgrades two minutes later, by price, from 0 to 1"
    blunder = 0.02
    worlds = 4
    seconds = 120
    plays_on = "expert"

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        return [self.answer_of("expert", decision, rng)]

    def standing(self, world: Any) -> float:
        engine, index = world.engine, self.seat.index
        own = share(_strength(engine.sides[index]), _strength(engine.sides[1 - index]))
        if len(engine.defeated) != 1:
            return own
        return min(own, 1 - _DECISIVE) if index in engine.defeated else max(own, _DECISIVE)


def _strength(side: Side) -> float:
    """Other buildings count only by what they make, or a plan would gain by spending on idle ones."""
    return max(side.worth - sum(ITEMS[name].value * side.ready[name] for name in STRUCTURES if name != "Nexus"), 0)

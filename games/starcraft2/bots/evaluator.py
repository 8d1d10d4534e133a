"""Grades a plan beside `expert`'s, by letting `expert` play on from each against enemies that fit what was seen."""

from random import Random
from statistics import fmean
from typing import Any

from games.forms import Answer, Decision
from games.grading.evaluator import Evaluator
from games.players import play_on
from games.starcraft2.figures import ITEMS, STRUCTURES
from games.starcraft2.sim.side import Side
from games.starcraft2.tally import share

_SETTLING = 60
"""Seconds that are not counted, so that a plan may save for something."""
_DECISIVE = 0.75
"""The least share that a win counts as. With 1, a win just beyond the horizon would look like a great loss."""


class StarCraftEvaluator(Evaluator):
    unit = "the share of both sides' units, bases and upgrades one to two minutes later, by price, from 0 to 1"
    version = 2
    blunder = 0.01
    """About five points of the chance of winning, by `benchmarks/grading/starcraft_limit.py`."""
    worlds = 4
    seconds = 120
    plays_on = "expert"

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        return [self.answer_of("expert", decision, rng)]

    def value(self, world: Any, answer: Answer, luck: int) -> float:
        """The mean over a minute, since at any one moment the share jumps with each Nexus that is paid for."""
        world, shares = world.clone(), []
        start, until = world.clock + _SETTLING, world.clock + self.seconds

        def note() -> None:
            if start < world.clock <= until:
                shares.append(self.standing(world))

        world.on_frame = note
        world.apply(self.seat.index, answer)
        play_on(world, [self.game.bots[self.plays_on]() for _ in range(world.seats)], luck, until=until)
        frames = world.ticks_in(self.seconds - _SETTLING) // world.ticks_per_frame
        return fmean([*shares, *[self.standing(world)] * (frames - len(shares))])

    def standing(self, world: Any) -> float:
        engine, index = world.engine, self.seat.index
        own = share(_strength(engine.sides[index]), _strength(engine.sides[1 - index]))
        if len(engine.defeated) != 1:
            return own
        return min(own, 1 - _DECISIVE) if index in engine.defeated else max(own, _DECISIVE)


def _strength(side: Side) -> float:
    """Other buildings count only by what they make, or a plan would gain by spending on idle ones."""
    buildings = (ITEMS[name].value * (side.ready[name] + side.making[name]) for name in STRUCTURES if name != "Nexus")
    return max(side.worth - sum(buildings), 0)

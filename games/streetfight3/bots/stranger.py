"""A sound fighter with a hidden habit, which the seed draws. Only those who notice it win by much."""

from random import Random

from games.streetfight3.bots import habits
from games.streetfight3.bots.bot import mixed
from games.streetfight3.bots.expert import Expert
from games.streetfight3.bots.payoffs import Standoff, plans_for
from games.streetfight3.bots.position import Position
from games.streetfight3.engine import FightSeen
from games.streetfight3.frame_data import range_of
from games.streetfight3.moves import THROW, Plan

FAVOURITES = {
    "close": (THROW, "Low Kick", "Block Low", "Parry High", "Crouching Medium Kick"),
    "middle": ("Hurricane", "Crouching Medium Kick", "Move Closer", "Block Low"),
}
"""Each has an answer, and no answer is right for them all."""
_LOYALTY = 0.9
_ALTERNATES = 1 / 3
_BLIND = 0.5


class Stranger(Expert):
    def __init__(self) -> None:
        super().__init__()
        self.habit: dict[str, list[str]] = {}
        """For each range, one move that it favours, or two that it plays by turns, the next of them first."""

    def _guess(self, fight: FightSeen, position: Position, standoff: Standoff, most: int, rng: Random) -> Plan:
        if not self.habit:  # The first use of the seat's generator, so the seed alone decides it.
            self.habit = {
                name: rng.sample(moves, 1 + (rng.random() < _ALTERNATES)) for name, moves in FAVOURITES.items()
            }
        # Only an opponent who repeats itself blindly shakes it out of its habit.
        if habits.predictability(fight, position.gap, habits.REPETITION) < _BLIND:
            routine = self.habit.get(range_of(position.gap))
            if routine is None:  # `expert` would wait at long range, and each wait costs a model a call.
                return mixed(position.gap, fight["lag"], rng)
            if rng.random() < _LOYALTY and (routine[0],) in plans_for(standoff.gap, standoff.lag > 0, most):
                routine.append(routine.pop(0))
                return (routine[-1],)
        return super()._guess(fight, position, standoff, most, rng)

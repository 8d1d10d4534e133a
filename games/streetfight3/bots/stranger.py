"""`bot` with a hidden habit, which the seed draws."""

from random import Random

from games.streetfight3.bots import habits
from games.streetfight3.bots.bot import Bot
from games.streetfight3.bots.position import Position
from games.streetfight3.bots.reactions import JUMP_IN, WALK
from games.streetfight3.engine import FightSeen
from games.streetfight3.frame_data import range_of
from games.streetfight3.moves import THROW, Plan

_SWEEP = "Crouching High Kick"
FAVOURITES: dict[str, tuple[Plan, ...]] = {
    "close": (
        (THROW,),
        ("Medium Punch",),
        ("Low Kick",),
        ("Block Low", "Megapunch"),
        ("Parry High", "Megapunch"),
    ),
    "middle": (("Crouching Medium Kick",), ("Hurricane",), ("Block Low", _SWEEP), WALK, JUMP_IN),
}
"""Each has an answer, and no answer is right for them all."""
LOYALTY = 0.8
_ALTERNATES = 1 / 3


class Stranger(Bot):
    def __init__(self) -> None:
        self.habit: dict[str, list[Plan]] = {}
        """For each range, one list that it favours, or two that it plays by turns, the next of them first."""

    def _guess(self, fight: FightSeen, position: Position, most: int, rng: Random) -> Plan:
        if not self.habit:  # The first use of the seat's generator, so the seed alone decides it.
            self.habit = {
                name: rng.sample(plans, 1 + (rng.random() < _ALTERNATES)) for name, plans in FAVOURITES.items()
            }
        routine = self.habit.get(range_of(position.gap))
        # Only an opponent who repeats itself blindly shakes it out of its habit.
        if not routine or habits.likely(fight, position.gap, habits.REPETITION) or rng.random() >= LOYALTY:
            return super()._guess(fight, position, most, rng)
        routine.append(routine.pop(0))
        return routine[-1]

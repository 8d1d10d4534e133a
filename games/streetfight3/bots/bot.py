"""A scripted fighter that punishes openings, mixes its guesses by range, and answers a player who repeats itself."""

from random import Random
from typing import cast

from games.forms import Decision
from games.players import Seat
from games.streetfight3.bots import habits
from games.streetfight3.bots.payoffs import answer_to_a_run, gain_from_reading, guarded, plans_for, standoff_of
from games.streetfight3.bots.position import Position, after, position_of
from games.streetfight3.bots.reactions import BLOCK, JUMP_IN, WALK, punishment, reaction
from games.streetfight3.engine import FightSeen
from games.streetfight3.moves import THROW, Plan, most_moves

_SWEEP = "Crouching High Kick"
_MIXES: dict[int, dict[Plan, int]] = {
    74: {
        ("Medium Punch",): 4,
        (THROW,): 3,
        ("Block Low", "Megapunch"): 2,
        ("Parry High", "Megapunch"): 1,
        (_SWEEP,): 1,
    },
    92: {("Crouching Medium Kick",): 4, ("Block Low", _SWEEP): 3, (_SWEEP,): 1, ("Parry Low", _SWEEP): 1, WALK: 1},
    118: {("Block Low", _SWEEP): 4, ("Crouching Medium Kick",): 2, ("Hurricane",): 1, WALK: 2},
    150: {WALK: 3, BLOCK: 1},
    10_000: {WALK: 5, ("Fireball",): 1},
}
"""Its guesses, by the greatest distance at which each mix is used."""
_BLOCK_AND_PUNISH = ("Block Low", "Megapunch")
_SLOW_MIXES: dict[int, dict[Plan, int]] = {
    74: {_BLOCK_AND_PUNISH: 6, ("Megapunch",): 2, ("Low Kick",): 2, (_SWEEP,): 1, (THROW,): 1},
    96: {(_SWEEP,): 2, ("Block Low", _SWEEP): 3, ("Megapunch",): 2, ("Fireball",): 3},
    118: {("Hurricane",): 2, ("High Kick",): 2, ("Fireball",): 2, JUMP_IN: 1, _BLOCK_AND_PUNISH: 1},
    170: {_BLOCK_AND_PUNISH: 4, ("Fireball",): 2, JUMP_IN: 2, WALK: 1},
    10_000: {("Fireball",): 1, WALK: 1},
}
"""When replies take time, a miss is seldom punished, and a jump or a fireball cannot be met on sight."""


class Bot:
    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        fight = cast(FightSeen, seat.snapshot())
        lag, most = fight["lag"], most_moves(decision)
        now = position_of(fight, seat.index)
        position = after(now, lag)
        if timed := answer_to_a_run(fight, now, most):
            plan = timed
        elif position.is_guess:
            plan = punishment(position) or self._guess(fight, position, most, seat.rng)
        else:
            plan = reaction(position)
        if not lag and plan != JUMP_IN:
            plan = plan[:1]  # It will be asked again in time to choose the rest.
        return list(guarded(plan, lag)[:most])

    def _guess(self, fight: FightSeen, position: Position, most: int, rng: Random) -> Plan:
        theirs = habits.likely(fight, position.gap, habits.EVERY_CUE)
        if not theirs:
            return mixed(position.gap, fight["lag"], rng)
        standoff = standoff_of(position, fight["lag"])
        plans = plans_for(standoff.gap, standoff.lag > 0, most)
        return max(plans, key=lambda mine: gain_from_reading(position, standoff, mine, theirs))


def mixed(gap: int, lag: int, rng: Random) -> Plan:
    mix = next(mix for most, mix in (_SLOW_MIXES if lag else _MIXES).items() if gap <= most)
    return rng.choices(list(mix), list(mix.values()))[0]

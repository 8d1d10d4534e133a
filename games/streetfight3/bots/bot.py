"""A scripted fighter that punishes openings, mixes its guesses by range, and answers a player who repeats itself."""

import math
from collections import Counter
from random import Random
from typing import cast

from games.forms import Decision
from games.players import Seat
from games.streetfight3.bots import habits
from games.streetfight3.bots.payoffs import POINT, answer_to_a_run, gain_from_reading, guarded, plans_for, standoff_of
from games.streetfight3.bots.position import Position, after, position_of
from games.streetfight3.bots.reactions import BLOCK, FAR, JUMP_IN, LEAP, WALK, punishment, reaction
from games.streetfight3.bots.results import Results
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
_FAVOURITE, _SLOW_FAVOURITE = 1 / 2, 1 / 3
"""How likely an opening must be for it to leave its mix. A slow fighter answers nothing on sight, so it needs less."""
_RARE = 0.1
_SETBACK = 20
"""A list is chosen half as often for each so many points of health that it has cost."""
_IMPATIENCE = 0.4
"""How often it tries something else when it is stuck. That puts it out of step with a rival who repeats itself."""


class Bot:
    def __init__(self) -> None:
        self._results = Results()

    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        fight = cast(FightSeen, seat.snapshot())
        lag, most = fight["lag"], most_moves(decision)
        now = position_of(fight, seat.index)
        position = after(now, lag)
        self._results.settle(fight["round"], position)
        if timed := answer_to_a_run(fight, now, most):
            plan = timed
        elif self._results.stuck and not punishment(position) and seat.rng.random() < _IMPATIENCE:
            plan = seat.rng.choice((WALK, LEAP)) if position.gap > FAR else mixed(position.gap, lag, seat.rng)
        elif position.is_guess:
            plan = punishment(position) or self._guess(fight, position, most, seat.rng)
        else:
            plan = reaction(position)
        self._results.stake(position, plan)
        if not lag and plan != JUMP_IN:
            plan = plan[:1]  # It will be asked again in time to choose the rest.
        return list(guarded(plan, lag)[:most])

    def _guess(self, fight: FightSeen, position: Position, most: int, rng: Random) -> Plan:
        losses = self._results.losses(position)
        if not (theirs := _expected(fight, position.gap)):
            return mixed(position.gap, fight["lag"], rng, losses)
        standoff = standoff_of(position, fight["lag"])
        plans = plans_for(standoff.gap, standoff.lag > 0, most)
        return max(plans, key=lambda mine: gain_from_reading(position, standoff, mine, theirs) - POINT * losses[mine])


def _expected(fight: FightSeen, gap: int) -> dict[Plan, float]:
    """The chances of the opponent's usual lists, if it has a favourite."""
    if habits.predictability(fight, gap, habits.EVERY_CUE) < (_SLOW_FAVOURITE if fight["lag"] else _FAVOURITE):
        return {}
    usual = {plan: chance for plan, chance in habits.predicted(fight, gap, habits.EVERY_CUE).items() if chance > _RARE}
    return {plan: chance / math.fsum(usual.values()) for plan, chance in usual.items()}


def mixed(gap: int, lag: int, rng: Random, losses: Counter[Plan] | None = None) -> Plan:
    mix = next(mix for most, mix in (_SLOW_MIXES if lag else _MIXES).items() if gap <= most)
    weights = [share / 2 ** (losses[plan] // _SETBACK if losses else 0) for plan, share in mix.items()]
    return rng.choices(list(mix), weights)[0]

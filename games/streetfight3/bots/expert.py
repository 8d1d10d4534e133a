"""A fighter that plays each guess as a matrix game, and leans from its equilibrium towards the opponent's habits."""

import functools
import math
from random import Random
from typing import cast

from games.forms import Decision
from games.players import Seat
from games.streetfight3.bots.habits import EVERY_CUE, predicted
from games.streetfight3.bots.payoffs import (
    POINT,
    Standoff,
    answer_to_a_run,
    gain_from_reading,
    guarded,
    payoff,
    plans_for,
    standoff_of,
    trial,
)
from games.streetfight3.bots.position import Position, after, position_of
from games.streetfight3.bots.reactions import BLOCK, OPEN, WALK, punishment, reaction
from games.streetfight3.engine import FightSeen
from games.streetfight3.moves import MOVES, Plan, most_moves

_ROUNDS = 400
_TEMPERATURE = 1.0 * POINT
"""A list that promises so much more is chosen e times as often."""
_OFF_THE_MIX = 0.002
"""The weight of a list that the equilibrium never plays."""
_RARE = 0.02
_STRONGER = {"Megapunch": "Super attack 2", "Fireball": "Megafireball"}
"""A slow reply is seldom in time to punish with a super, so the meter goes into guesses."""
_PUNISHMENTS: tuple[Plan, ...] = (
    *((name,) for name in ("Super attack 3", "Super attack 4", "Super attack 2", "Megapunch", "Hurricane")),
    *((name,) for name in ("Crouching High Kick", "High Kick", "High Punch")),
    WALK,
    BLOCK,
)


class Expert:
    """Each switch removes a faculty: `habits` noticing the opponent's, and `latency` planning for its own."""

    def __init__(self, *, habits: bool = True, latency: bool = True) -> None:
        self._cues = EVERY_CUE if habits else ()
        self._allows_for_latency = latency

    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        fight = cast(FightSeen, seat.snapshot())
        lag, most = fight["lag"] * self._allows_for_latency, most_moves(decision)
        now = position_of(fight, seat.index)
        position = after(now, lag)
        if lag and (timed := answer_to_a_run(fight, now, most)):
            plan = timed
        elif position.is_guess:
            plan = punishment(position) or self._guess(fight, position, standoff_of(position, lag), most, seat.rng)
        else:
            plan = _best_reaction(position, lag)
        return list(guarded(plan, fight["lag"])[:most])

    def _guess(self, fight: FightSeen, position: Position, standoff: Standoff, most: int, rng: Random) -> Plan:
        mix = equilibrium(standoff, most)
        seen = predicted(fight, position.gap, self._cues)
        read = {plan: chance for plan, chance in seen.items() if chance > _RARE}
        surprise = 1 - math.fsum(read.values())
        gains = [
            gain_from_reading(position, standoff, own, read) + surprise * safety for own, (_, safety) in mix.items()
        ]
        best = max(gains)
        weights = [
            (share + _OFF_THE_MIX) * math.exp((gain - best) / _TEMPERATURE)
            for (share, _), gain in zip(mix.values(), gains, strict=True)
        ]
        plan = rng.choices(list(mix), weights)[0]
        stronger = _STRONGER.get(plan[0]) if standoff.lag else None
        return (stronger, *plan[1:]) if stronger and MOVES[stronger].cost <= position.me["meter"] else plan


@functools.cache
def equilibrium(standoff: Standoff, most: int) -> dict[Plan, tuple[float, float]]:
    """For each list, its share of my mix and its payoff against theirs.

    It is found by fictitious play: in each round both take the best reply to all the rounds before.
    """
    plans = plans_for(standoff.gap, standoff.lag > 0, most)
    rows = [[payoff(standoff, mine, theirs) for theirs in plans] for mine in plans]
    columns = list(zip(*rows, strict=True))
    gains, losses, counts = [sum(row) for row in rows], [sum(column) for column in columns], [0] * len(plans)
    for _ in range(_ROUNDS):
        row, column = gains.index(max(gains)), losses.index(min(losses))
        counts[row] += 1
        gains = [total + gain for total, gain in zip(gains, columns[column], strict=True)]
        losses = [total + loss for total, loss in zip(losses, rows[row], strict=True)]
    rounds = _ROUNDS + len(plans)
    return {plan: (count / _ROUNDS, gain / rounds) for plan, count, gain in zip(plans, counts, gains, strict=True)}


def _best_reaction(position: Position, lag: int) -> Plan:
    """`bot`'s, unless the opponent is open and a trial shows a better punishment."""
    usual = reaction(position)
    if position.foe["state"] not in OPEN or position.foe["drift"]:
        return usual
    others = [plan for plan in _PUNISHMENTS if plan != usual and MOVES[plan[0]].cost <= position.me["meter"]]
    return max([usual, *others], key=lambda plan: trial(position, plan, (), lag))

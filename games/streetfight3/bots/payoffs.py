"""What one list of moves gains against another, found by playing them in the simulator."""

import functools
import math
from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

from games.streetfight3 import frame_data as data
from games.streetfight3.bots.position import Position, wait
from games.streetfight3.bots.reactions import BLOCK, JUMP_IN, LEAP, OPEN, WALK, reaction
from games.streetfight3.bout import Bout
from games.streetfight3.engine import REACTION, SEATS, STEP, FighterSeen, FightSeen
from games.streetfight3.moves import MOVES, THROW, Plan
from games.streetfight3.sim.fighter import Fighter

POINT = 10
"""Payoffs are whole tenths of a point of health, so that every machine adds them up alike."""

_GAPS = (48, 62, 74, 78, 82, 92, 96, 100, 110, 118, 132, 160, 200, 260)
"""Most are the reach of some attack, so that rounding up to one seldom changes what connects."""
_LAGS = (0, 15, 30, 45, 60)
_MOST_REACTIONS = 3
_LONG_RUN = 16
_APPROACH = 8 * POINT
_FRAME, _METER, _PIXEL = 3, 1, 0.1
"""The worth of being free a frame sooner, of a point of meter and of a pixel of ground."""

_SWEEP, _UPPERCUT = "Crouching High Kick", "Megapunch"
_ANYWHERE: tuple[Plan, ...] = (WALK, BLOCK, ("Fireball",), JUMP_IN, ("Parry High",))
_NEARBY: tuple[Plan, ...] = (
    *((name,) for name in (THROW, _SWEEP, _UPPERCUT, "Hurricane", "Crouching Medium Kick", "Low Kick")),
    *((name,) for name in ("Medium Punch", "High Punch", "High Kick", "Parry Low", "Block High")),
)
_WITH_FOLLOW_UPS: tuple[Plan, ...] = (
    *((first, second) for first in ("Block Low", "Parry High", "Parry Low") for second in (_SWEEP, _UPPERCUT)),
    ("Move Closer", _SWEEP),
)
"""A slow reply comes too late to punish, so the punishment has to be in the list."""


class Standoff(NamedTuple):
    """A position in which both choose blind, rounded so that its payoffs can be remembered."""

    gap: int
    lead: int
    """Frames by which I am free first."""
    open: bool
    """Whoever is free last can be hit until then."""
    lag: int

    def swapped(self) -> "Standoff":
        return self._replace(lead=-self.lead)


def standoff_of(position: Position, lag: int) -> Standoff:
    ahead = position.foe["busy"] - position.me["busy"]
    lead = 0 if abs(ahead) < 3 else 4 if abs(ahead) < 7 else 9
    last = position.foe if ahead > 0 else position.me
    gap, lag = _rounded_up(position.gap, _GAPS), _rounded_up(lag, _LAGS)
    return Standoff(gap, lead if ahead > 0 else -lead, lead == 9 and last["state"] in OPEN, lag)


@functools.cache
def plans_for(gap: int, slow: bool, most_moves: int) -> tuple[Plan, ...]:
    """Those worth weighing: an attack that could not reach even an opponent who walks in is left out."""
    near = gap <= data.RANGES["middle"] + REACTION * data.WALK_FORWARD + 6
    plans = [*_ANYWHERE, *_NEARBY * near, *_WITH_FOLLOW_UPS * (near and slow), *[LEAP] * (not near)]
    return tuple(plan for plan in plans if len(plan) <= most_moves and _can_reach(plan[0], gap))


def payoff(standoff: Standoff, mine: Plan, theirs: Plan, their_meter: int = 0) -> int:
    """What I gain, less what they do."""
    paid = max((MOVES[name].cost for name in theirs if MOVES[name].cost <= their_meter), default=0)
    if not paid and (standoff.lead, mine) < (0, theirs):
        return -_payoff(standoff.swapped(), theirs, mine, 0)
    return _payoff(standoff, mine, theirs, paid)


def gain_from_reading(position: Position, standoff: Standoff, mine: Plan, chances: Mapping[Plan, float]) -> float:
    return math.fsum(chance * _gain(position, standoff, mine, theirs) for theirs, chance in chances.items())


def _gain(position: Position, standoff: Standoff, mine: Plan, theirs: Plan) -> int:
    """The payoff against a habit, with a bonus for closing in on one who stalls: one exchange cannot show that gain."""
    opening = MOVES[theirs[0]]
    if opening.attack and opening.attack.speed:
        closes_in = mine in (WALK, LEAP)
    else:
        closes_in = mine == WALK and (opening.held or opening.name == "Move Away")
    if len(theirs) > 1:  # Whether a later move connects turns on a few pixels.
        standoff = standoff._replace(gap=position.gap)
    return payoff(standoff, mine, theirs, position.foe["meter"]) + _APPROACH * closes_in


@functools.lru_cache(maxsize=200_000)
def _payoff(standoff: Standoff, mine: Plan, theirs: Plan, their_meter: int) -> int:
    gap, lead, is_open, lag = standoff
    me, foe = Fighter(-gap / 2, 0).seen(), Fighter(gap / 2, their_meter).seen()
    last = foe if lead > 0 else me
    if lead:
        last["state"], last["busy"] = "hit" if is_open else "blocking low", abs(lead)
    return trial(Position(me, foe, ()), mine, theirs, lag)


def trial(position: Position, mine: Plan, theirs: Plan, lag: int) -> int:
    """Play both lists, and then the reactions to them, until the next guess."""
    bout, plans = position.bout(), {0: mine, 1: theirs}
    for _ in range(_MOST_REACTIONS + 1):
        for seat, plan in plans.items():
            bout.controllers[seat].give(guarded(plan, lag), real_time=lag > 0)
        asked = _until_asked(bout, lag)
        wait(bout, lag)
        now = Position.of(bout.engine)
        if now.is_guess or "down" in (now.me["state"], now.foe["state"]):
            break
        plans = {seat: reaction(now.swapped() if seat else now) for seat in asked}
    tempo = max(-9, min(9, now.foe["busy"] - now.me["busy"]))
    return round(_worth(position.me, now.me) - _worth(position.foe, now.foe) + _FRAME * tempo)


def answer_to_a_run(fight: FightSeen, position: Position, most: int) -> Plan | None:
    """The list that is best timed against an opponent who repeats one attack all through my thinking."""
    lag, run = fight["lag"], fight["run"]
    if fight["exchanges"] or not (lag and run and MOVES[run].attack):
        return None

    def gain(plan: Plan) -> float:
        bout = position.bout(exchanges=False)
        mine, theirs = bout.controllers
        theirs.plan.extend([run] * _LONG_RUN)
        for _ in range(lag // STEP):
            bout.step()
        mine.give(guarded(plan, lag), real_time=True)
        ending = None
        while not ending and (mine.plan or not mine.free()):
            _, ending = bout.step()
        now = Position.of(bout.engine)
        return _worth(position.me, now.me) - _worth(position.foe, now.foe)

    timed = [(*BLOCK * waits, name) for waits in range(4) for name in (_SWEEP, _UPPERCUT, "High Kick", "Hurricane")]
    return max((plan for plan in (WALK, BLOCK, JUMP_IN, *timed) if len(plan) < max(2, most)), key=gain)


def guarded(plan: Plan, lag: int) -> Plan:
    """With a block to think behind, if replies take time."""
    return (*plan, *BLOCK) if lag and plan and not MOVES[plan[-1]].held else plan


def _until_asked(bout: Bout, lag: int) -> list[int]:
    while True:
        _, ending = bout.step()
        if ending:
            return list(SEATS)
        if asked := bout.ask((False, False), (lag, lag)):
            return asked


def _worth(before: FighterSeen, now: FighterSeen) -> float:
    ground = ((now["x"] or 0) + now["slide"] - (before["x"] or 0)) * before["facing"]
    return POINT * (now["health"] - before["health"]) + _METER * (now["meter"] - before["meter"]) + _PIXEL * ground


def _can_reach(name: str, gap: int) -> bool:
    move = MOVES[name]
    if not (move.attack and move.attack.reach):
        return True
    return gap <= move.attack.reach + move.attack.travel + data.WALK_FORWARD * min(REACTION, move.hits_after + 2)


def _rounded_up(value: int, steps: tuple[int, ...]) -> int:
    return steps[min(bisect_left(steps, value), len(steps) - 1)]

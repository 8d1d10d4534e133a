"""What lies beyond the search: each piece walks to its best target, round known stronger enemies."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from games.stratego.board import NEIGHBOURS, NO_RANK, REVEALED, UNMOVED, fight
from games.stratego.expert.masks import AROUND, beside, fading, first_steps, mask_of, rings, squares_in, steps_to
from games.stratego.expert.position import THEIRS, Position, Unit

_PULL = 0.48
"""The worth of a step towards a gain, as a share of it."""
_FARTHER = 0.82
"""What is left of a gain for each step that it lies away."""
_RUNS_REVEALED = 0.9
_RUNS_HIDDEN = 0.75
"""What a revealed target and a hidden one are worth if they can run, beside one that has never moved."""
_TIRING = 0.14
"""How fast a chase loses its appeal, for each ply without a fight."""
_BOUNTY_OUT_OF_REACH = 0.59
"""The share of a raider's bounty that is no reason to follow it: a chase from behind comes too late."""
_DETOUR = 0.8
"""What is left of a gain if the seat's own pieces must make way."""
_CLOSENESS = fading(_FARTHER)


def marches(position: Position) -> Mapping[tuple[int, int], float]:
    """The worth of each step in `position` that brings a piece nearer its best target, or makes way for one."""
    units, empty, movers = position.units, position.empty, position.movers
    targets = squares_in(position.held[THEIRS] & beside(empty))
    known = [square for square in targets if units[square].mobile and units[square].rank != NO_RANK]
    lures: dict[Unit, Sequence[tuple[float, int]]] = {}
    worth: dict[tuple[int, int], float] = defaultdict(float)
    for start in squares_in(movers & beside(empty | beside(empty) & movers)):
        unit = units[start]
        if unit not in lures:
            lures[unit] = sorted([(_lure(position, unit, units[square]), square) for square in targets], reverse=True)
        if not lures[unit] or lures[unit][0][0] <= 0:
            continue
        safe = empty & ~beside(mask_of(square for square in known if fight(units[square].rank, unit.rank) > 0))
        gain, ways = _best_way(rings(start, safe), lures[unit], 0.0)
        for end in squares_in(ways):
            worth[start, end] = max(worth[start, end], _PULL * gain)
        if AROUND[start] & movers and lures[unit][0][0] * _DETOUR > gain:
            gain, ways = _best_way(rings(start, safe | movers), lures[unit], gain / _DETOUR)
            for step in squares_in(ways):
                for move in [(step, end) for end in NEIGHBOURS[step]] if step in units else [(start, step)]:
                    worth[move] = max(worth[move], _PULL * gain * _DETOUR)
    return worth


def _lure(position: Position, unit: Unit, target: Unit) -> float:
    gain = position.gain(unit, target)
    if target.mark == UNMOVED or not target.mobile:
        return gain + position.boldness[target.mark]
    gain += position.boldness[target.mark] - _BOUNTY_OUT_OF_REACH * target.bounty * (gain > 0)
    return gain * (_RUNS_REVEALED if target.mark == REVEALED else _RUNS_HIDDEN) / (1 + _TIRING * position.quiet_plies)


def _best_way(walk: Sequence[int], lures: Sequence[tuple[float, int]], least: float) -> tuple[float, int]:
    """The best gain above `least`, less for its distance, and the first steps towards it."""
    best = None
    for gain, square in lures:
        if gain * _CLOSENESS[2] <= least:
            break
        steps = steps_to(walk, square)
        if steps > 1 and gain * _CLOSENESS[steps] > least:
            least, best = gain * _CLOSENESS[steps], (square, steps)
    return (least, first_steps(walk, *best)) if best else (0.0, 0)

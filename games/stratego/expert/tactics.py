"""A search of the forcing moves that follow a move: attacks, threats and flights, with odds for hidden ranks."""

from collections.abc import Sequence

from games.stratego.board import NEIGHBOURS, UNMOVED, distance
from games.stratego.expert.masks import AROUND, BIT, LAND, beside, squares_in
from games.stratego.expert.position import OURS, THEIRS, Position, Unit
from games.stratego.state import SHUTTLE_LIMIT

UNBOUNDED = 1e9
_DEPTH = 8
"""Quiet plies in a line, enough to see a piece trapped by the two-squares rule."""
_NODES = 1500
"""For one decision. After so many, only attacks are followed."""
_LATER = 0.79
"""What is left of a gain for each ply that it lies ahead."""
_LEAST_THREAT = 3.2
_OWN_THREAT = 0.91
"""How far the seat's own threats can be counted on."""
_DRIVEN_SHARE = 0.32
_DRIVEN_BASE = 0.59
"""What the enemy gains by being chased towards the seat's Flag: a share of its bounty, and a little more."""
_NOWHERE = -1


class Tactics:
    """Values are gains for the side to move. A side may always stop, and `zone` keeps a line to one skirmish."""

    def __init__(self, position: Position) -> None:
        self._gain, self._outcomes = position.gain, position.outcomes
        self._flag = position.flag
        self._units = position.units.copy()
        self._held = position.held.copy()
        self._shuttles = position.clues.shuttles.copy()
        self._nodes = 0

    def value(self, start: int, end: int, floor: float) -> float:
        """What the seat gains by a move, or any value up to `floor` if it gains no more than that."""
        if end in self._units:
            return self._strike(OURS, start, end, _DEPTH, LAND, floor, UNBOUNDED)
        return self._step(OURS, start, end, _DEPTH, LAND, floor, UNBOUNDED)

    def _step(self, side: int, start: int, end: int, depth: int, zone: int, low: float, high: float) -> float:
        units, shuttle = self._units, self._shuttles[side]
        self._shuttles[side] = (start, end, shuttle[2] + 1 if shuttle[0] == end and shuttle[1] == start else 1)
        units[end] = units.pop(start)
        self._held[side] ^= BIT[start] | BIT[end]
        value = -_LATER * self._best(1 - side, end, depth - 1, zone, -high / _LATER, -low / _LATER)
        self._held[side] ^= BIT[start] | BIT[end]
        units[start] = units.pop(end)
        self._shuttles[side] = shuttle
        return value

    def _strike(self, side: int, start: int, end: int, depth: int, zone: int, low: float, high: float) -> float:
        units, held, shuttle = self._units, self._held, self._shuttles[side]
        attacker, defender = units.pop(start), units.pop(end)
        value, likely = self._gain(attacker, defender), self._outcomes(attacker, defender)
        self._shuttles[side] = (_NOWHERE, _NOWHERE, 0)
        cleared = ~(BIT[start] | BIT[end])
        for chance, survivor in likely:
            self._held = [held[OURS] & cleared, held[THEIRS] & cleared]
            if survivor:
                units[end] = survivor
                self._held[survivor.side] |= BIT[end]
            weight = chance * _LATER
            last = end if survivor and survivor.side == side else _NOWHERE
            if len(likely) == 1:
                reply = self._best(1 - side, last, depth - 3, zone, (value - high) / weight, (value - low) / weight)
            else:
                reply = self._best(1 - side, last, depth - 5, zone, -UNBOUNDED, UNBOUNDED)
            value -= weight * reply
            units.pop(end, None)
        units[start], units[end] = attacker, defender
        self._held, self._shuttles[side] = held, shuttle
        return value

    def _best(self, side: int, last: int, depth: int, zone: int, low: float, high: float) -> float:
        """The other side has just moved to `last`. Leaving its threat unanswered has a price."""
        self._nodes += 1
        units, moved = self._units, 0 if last == _NOWHERE else BIT[last]
        skirmish, zone = moved if zone == LAND else zone | moved, zone | moved
        quiet = depth > 0 and self._nodes < _NODES
        victims = self._victims(last, self._held[side]) if moved and quiet else []
        best = 0.0
        for square in victims:
            threat = self._strike(1 - side, last, square, 0, BIT[square], 0, UNBOUNDED)
            best = min(best, -_LATER * threat * (_OWN_THREAT if side == THEIRS else 1))
        if best >= high:
            return best
        for start, end in self._attacks(side, zone):
            if self._gain(units[start], units[end]) > max(best, 0):
                best = max(best, self._strike(side, start, end, depth, skirmish | BIT[end], max(low, best), high))
                if best >= high:
                    return best
        if quiet and best < 0:
            return self._flight(side, victims, depth, moved, best, low, high)
        for start, end in self._threats(side, zone) if quiet and depth > 1 else ():
            best = max(best, self._step(side, start, end, depth, BIT[end], max(low, best), high))
            if best >= high:
                break
        return best

    def _flight(
        self, side: int, victims: Sequence[int], depth: int, hunter: int, best: float, low: float, high: float
    ) -> float:
        units, flag = self._units, self._flag
        for start in victims:
            for end in NEIGHBOURS[start] if units[start].mobile else ():
                if end not in units and not self._barred(side, start, end):
                    driven = side == THEIRS and distance(end, flag) < distance(start, flag)
                    gain = _DRIVEN_SHARE * (units[start].bounty + _DRIVEN_BASE) if driven else 0.0
                    value = self._step(side, start, end, depth, hunter | BIT[end], max(low, best) - gain, high - gain)
                    best = max(best, gain + value)
                    if best >= high or (side == OURS and best >= 0):
                        return best
        return best

    def _barred(self, side: int, start: int, end: int) -> bool:
        return self._shuttles[side] == (end, start, SHUTTLE_LIMIT)

    def _victims(self, square: int, among: int) -> list[int]:
        """The pieces that the one on `square` threatens. An unmoved enemy may be a Bomb, and need not answer."""
        if not AROUND[square] & among or not self._units[square].mobile:
            return []
        return [other for other in squares_in(AROUND[square] & among) if self._menaces(self._units[square], other)]

    def _menaces(self, unit: Unit, square: int) -> bool:
        target = self._units[square]
        if target.side == THEIRS and (target.mark == UNMOVED or not target.mobile):
            return False
        return self._gain(unit, target) > _LEAST_THREAT

    def _attacks(self, side: int, zone: int) -> list[tuple[int, int]]:
        units, other = self._units, self._held[1 - side]
        return [
            (start, end)
            for start in squares_in(self._held[side] & beside(other) & (zone | beside(zone)))
            if units[start].mobile
            for end in squares_in(AROUND[start] & (other if zone & BIT[start] else other & zone))
            if side == THEIRS or units[end].mark != UNMOVED
        ]

    def _threats(self, side: int, zone: int) -> list[tuple[int, int]]:
        units, own, other = self._units, self._held[side], self._held[1 - side]
        return [
            (start, end)
            for end in squares_in(beside(other & zone) & beside(own) & LAND & ~(own | other))
            for start in squares_in(AROUND[end] & own)
            if units[start].mobile
            and not self._barred(side, start, end)
            and any(self._menaces(units[start], target) for target in squares_in(AROUND[end] & other & zone))
        ]

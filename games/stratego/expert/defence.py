"""Guarding the Flag. A raider must enter a door, which is a square beside it, and a guard must be there in time."""

from collections.abc import Mapping, Sequence
from math import fsum
from typing import NamedTuple

from games.stratego.board import BOMB, FLAG, MINER, NEIGHBOURS, RAYS, SCOUT, UNMOVED, fight
from games.stratego.expert.beliefs import Odds
from games.stratego.expert.masks import BIT, beside, fading, rings, squares_in
from games.stratego.expert.position import OURS, THEIRS, Position, Unit

_RAID = 100.0
"""The loss to expect from an enemy in an unguarded door."""
_RAID_FARTHER = 0.7
"""What is left of that for each step that it has still to go."""
_RAID_RANGE = 12
_RAIDS = 6
"""How many of the worst are guarded against."""
_LEAST_RAID = 0.3
_UNMOVED_RAIDER = 0.45
"""How much a piece that has never moved counts as a raider."""
_MINER_RAIDER = 1.7
"""How much a Miner counts at a door that holds a Bomb."""
_RAID_BY_LEAD = 0.48
"""The side that leads has more to lose."""
_BOUNTY = 0.16
"""The share of a raider's danger that is gained by taking it."""
_COVER = 1.2
"""The weight of guarding against it."""
_MERE_BLOCK = 0.072
"""What a guard is worth if it can only stand in the way."""
_IN_TIME = [1.0, 0.72, 0.59, *[0.28 * late for late in fading(0.55)]]
"""What a guard is worth if it has two moves to spare, one, none, or comes ever later."""
_BLOCKED = 2
"""The moves that a guard loses if its own side must make way."""
_GUARD = 2.6
"""For standing in a door."""
_OPEN_LINE = 0.57
"""For each empty square from which a Scout could run at the Flag."""
_CLOSENESS = fading(_RAID_FARTHER)
_NEVER = 50


class _Raid(NamedTuple):
    danger: float
    raider: int
    steps: int
    away: Mapping[int, int]
    """Each square's distance from the door, for a guard."""
    stops: Mapping[int, float]
    """The chance that a guard of each rank stops the raider."""


class Defence:
    """Making one puts a bounty on each raider in `position`."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._guards = {square: position.units[square].rank for square in squares_in(position.movers)}
        self._ways: dict[int, Mapping[int, int]] = {}
        self._raids = [self._raid(*raid) for raid in sorted(self._dangers(), reverse=True)[:_RAIDS]]
        self._best_guards = [
            [*sorted([(self._cover(raid, guard, guard), guard) for guard in self._guards], reverse=True)[:2], (0.0, -1)]
            for raid in self._raids
        ]

    def gain(self, start: int, end: int) -> float:
        """How much safer the Flag is after the move from `start` to `end`."""
        doors = NEIGHBOURS[self._position.flag]
        gain = _GUARD * ((end in doors) - (start in doors)) - self._scout_danger(start, end)
        for raid, (first, second, *_) in zip(self._raids, self._best_guards, strict=True):
            if end != raid.raider:
                others = second[0] if first[1] == start else first[0]
                gain += _COVER * raid.danger * (max(others, self._cover(raid, start, end)) - first[0])
        return gain

    def _walled(self, door: int) -> bool:
        unit = self._position.units.get(door)
        return unit is not None and unit.side == OURS and unit.rank == BOMB

    def _dangers(self) -> Sequence[tuple[float, int, int, int]]:
        """Each raid's danger, with the raider's square, the door and the steps between."""
        position, found = self._position, []
        for door in NEIGHBOURS[position.flag]:
            walk, walled = rings(door, position.empty | position.movers), self._walled(door)
            unmet = position.held[THEIRS]
            for steps, ring in enumerate([BIT[door], *map(beside, walk[:_RAID_RANGE])]):
                for square in squares_in(ring & unmet):
                    raider = position.units[square]
                    able = fsum([chance for _, chance in _entering(raider, walled)]) * (_MINER_RAIDER if walled else 1)
                    able *= _UNMOVED_RAIDER if raider.mark == UNMOVED else 1
                    danger = _RAID * (1 + _RAID_BY_LEAD * position.lead) * able * _CLOSENESS[steps]
                    raider.bounty = max(raider.bounty, _BOUNTY * danger)
                    if danger > _LEAST_RAID:
                        found.append((danger, square, door, steps))
                unmet &= ~ring
        return found

    def _raid(self, danger: float, square: int, door: int, steps: int) -> _Raid:
        odds = _entering(self._position.units[square], self._walled(door))
        scale = (1 - _MERE_BLOCK) / fsum([chance for _, chance in odds])
        stops = {
            guard: _MERE_BLOCK + scale * fsum([chance for rank, chance in odds if fight(guard, rank) >= 0])
            for guard in set(self._guards.values())
        }
        if door not in self._ways:
            self._ways[door] = self._distances(door)
        return _Raid(danger, square, steps, self._ways[door], stops)

    def _distances(self, door: int) -> Mapping[int, int]:
        empty, movers = self._position.empty, self._position.movers
        crowded = enumerate(rings(door, empty | movers))
        away = {square: steps + _BLOCKED for steps, ring in crowded for square in squares_in(ring)} | {door: 0}
        if door not in self._guards:
            for steps, ring in enumerate(rings(door, empty)):
                for square in squares_in(ring | beside(ring) & movers):
                    away[square] = min(away[square], steps + (square in self._guards))
        return away

    def _cover(self, raid: _Raid, start: int, end: int) -> float:
        return raid.stops[self._guards[start]] * _IN_TIME[max(raid.away.get(end, _NEVER) - raid.steps + 2, 0)]

    def _scout_danger(self, start: int, end: int) -> float:
        position, danger = self._position, 0.0
        for ray in RAYS[position.flag] if position.enemy_scouts else ():
            for steps, (square, _) in enumerate(ray):
                if square == end:
                    break
                if square != start and (unit := position.units.get(square)):
                    if unit.side == THEIRS and steps:
                        danger += position.worth[OURS][FLAG] * dict(unit.odds).get(SCOUT, 0.0)
                    break
                danger += _OPEN_LINE * (steps > 0)
        return danger


def _entering(raider: Unit, walled: bool) -> Odds:
    """The ranks with which it could pass a door."""
    return [(rank, chance) for rank, chance in raider.odds if (rank == MINER if walled else FLAG < rank < BOMB)]

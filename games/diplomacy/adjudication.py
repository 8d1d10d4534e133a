"""A quick adjudicator for moves that were not played: the expert's search, and what a support changed.

Real orders go to the engine. The two can differ in a convoy paradox, and where a power supports a convoyed attack on
its own unit; a test holds them together elsewhere.
"""

import functools
from collections.abc import Iterable
from dataclasses import dataclass

from games.diplomacy.board import province, reach
from games.diplomacy.position import parsed


@dataclass(frozen=True, slots=True, eq=False)
class Command:
    """A power's legal movement order, taken apart once."""

    power: str
    text: str
    unit: str
    verb: str
    at: str
    route: tuple[str, str]
    """From and to where it moves, or the unit that it helps does. The second is empty for a hold."""
    by_sea: bool
    """It moves where it could not go without a convoy."""
    arrived: str
    """The unit's name if its move succeeds."""


@functools.lru_cache(maxsize=1 << 15)
def command(power: str, text: str) -> Command:
    order = parsed(text)
    moves = order.verb == "-"
    by_sea = moves and order.target not in reach(order.unit)
    arrived = f"{order.unit[0]} {order.to}" if moves else order.unit
    route = province(order.mover), order.target
    return Command(power, text, order.unit, order.verb, province(order.unit), route, by_sea, arrived)


class Adjudication:
    """The outcome of one order for each unit. Only what is asked about is worked out."""

    __slots__ = ("_at", "_convoys", "_into", "_known", "_sailing", "_supports")

    def __init__(self, commands: Iterable[Command]) -> None:
        self._at: dict[str, Command] = {}
        self._into: dict[str, list[Command]] = {}
        self._supports: dict[tuple[str, str], list[Command]] = {}
        self._convoys: dict[tuple[str, str], list[Command]] = {}
        self._known: dict[Command, bool] = {}
        self._sailing: set[Command] = set()
        at, into = self._at, self._into
        for given in commands:
            at[given.at] = given
            if given.verb == "-":
                into.setdefault(given.route[1], []).append(given)
            elif given.verb != "H":
                (self._supports if given.verb == "S" else self._convoys).setdefault(given.route, []).append(given)
            if given.by_sea:
                self._sailing.add(given)
        for route, fleets in self._convoys.items():
            if (move := at.get(route[0])) is None:
                continue
            meant = move.text.endswith("VIA") or any(fleet.power == move.power for fleet in fleets)
            if move.route == route and meant and _carried(move, fleets):
                self._sailing.add(move)

    def holder(self, code: str) -> Command | None:
        """The order of the unit that ends in a province."""
        for move in self._into.get(code, ()):
            if self.moves(move):
                return move
        there = self._at.get(code)
        return None if there is None or (there.verb == "-" and self.moves(there)) else there

    def units(self) -> list[tuple[str, str, bool]]:
        """Each unit as it ends, with its power and whether it is dislodged."""
        return [
            (given.arrived, given.power, False)
            if given.verb == "-" and self.moves(given)
            else (given.unit, given.power, code in self._into and self.dislodges(code))
            for code, given in self._at.items()
        ]

    def dislodges(self, code: str) -> bool:
        """Whether a unit that does not leave this province is driven out."""
        return code in self._into and any(map(self.moves, self._into[code]))

    def moves(self, move: Command) -> bool:
        known = self._known.get(move)
        if known is None:
            # A ring of moves leads back here, and succeeds unless one of them fails for another reason.
            self._known[move] = True
            known = self._prevails(move)
            if not known:
                while self._known.popitem()[0] is not move:
                    pass
                self._known[move] = False
        return known

    def _prevails(self, move: Command) -> bool:
        if move in self._sailing and not self._has_route(move):
            return False
        target = move.route[1]
        there, rivals = self._at.get(target), self._into[target]
        if there is None and len(rivals) == 1:
            return True
        supports = self._backing(move.route)
        if there is not None:
            head_on = self._head_on(move, there)
            if head_on or there.verb != "-" or not self.moves(there):
                if there.power == move.power:
                    return False
                supports = [support for support in supports if support.power != there.power]
                if not supports:
                    return False
                if (head_on or there.verb != "-") and len(supports) <= len(
                    self._backing(there.route if head_on else (target, ""))
                ):
                    return False
        for rival in rivals:
            if rival is move or (rival in self._sailing and not self._has_route(rival)):
                continue
            beaten = there is not None and self._head_on(rival, there) and self.moves(there)
            if not beaten and len(self._backing(rival.route)) >= len(supports):
                return False
        return True

    def _head_on(self, move: Command, there: Command) -> bool:
        return there.verb == "-" and there.route[1] == move.at and self._sailing.isdisjoint((move, there))

    def _backing(self, route: tuple[str, str]) -> list[Command]:
        supports = self._supports.get(route)
        return [support for support in supports if not self._is_cut(support)] if supports else []

    def _is_cut(self, support: Command) -> bool:
        aim = support.route[1] or support.route[0]
        for move in self._into.get(support.at, ()):
            arrives = move.power != support.power and (move not in self._sailing or self._has_route(move))
            if arrives and (move.at != aim or self.moves(move)):
                return True
        return False

    def _has_route(self, move: Command) -> bool:
        # Taken out while its fleets are judged, so that a paradox ends with the army staying put.
        fleets = self._convoys.pop(move.route, [])
        afloat = [fleet for fleet in fleets if not self.dislodges(fleet.at)]
        self._convoys[move.route] = fleets
        return _carried(move, afloat)


def _carried(move: Command, fleets: list[Command]) -> bool:
    reached = [move.at]
    for code in reached:
        reached += [fleet.at for fleet in fleets if fleet.at not in reached and code in reach(fleet.unit)]
    return any(fleet.at in reached and move.route[1] in reach(fleet.unit) for fleet in fleets)

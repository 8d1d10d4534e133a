"""Puzzles from the last autumn: a centre that the right orders take or keep, even if all six rivals act as one.

The units needed have no other centre at stake, so orders that leave it to luck gain nothing in return.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import islice, product
from typing import Any, ClassVar, cast

from games.diplomacy import engine
from games.diplomacy.adjudication import Adjudication, Command, command
from games.diplomacy.asking import orders_in
from games.diplomacy.board import POWERS, province, reach
from games.diplomacy.bots.situation import Situation
from games.diplomacy.position import Position
from games.diplomacy.state import AUTUMN, MOVEMENT
from games.forms import Decision, Move, OneOf
from games.players import Seat
from games.puzzles.finder import SOLVED_BY_BOT, SOLVED_BY_LABEL, Finder, Solution

_YEARS = 6
_TRIALS, _OFTEN = 8, 1 / 4
_MOST_PLANS = 400
_MOST_REPLIES = 2_000

_Plan = tuple[Command | None, ...]
"""An order for each unit near the centre, or `None` for one that takes no part."""


class DiplomacyFinder(Finder):
    themes: ClassVar = {
        "forced_centre": "these orders take a centre, whatever the others order.",
        "sure_defence": "these orders keep a centre, whatever the others order.",
    }
    per_match = 6
    shares: ClassVar = {**Finder.shares, SOLVED_BY_BOT: 0.7, SOLVED_BY_LABEL: 0.3}
    """It takes about five matches to find one that `bot` misses."""

    def line_up(self) -> tuple[dict[str, Any], Sequence[str]]:
        return {"max_years": _YEARS, "press_rounds": 0}, ["bot", "dumbbot"]

    def solution(self, seat: Seat, decision: Decision) -> Solution | None:
        if decision.kind != MOVEMENT or not decision.question.startswith(AUTUMN):
            return None
        now = Situation.of(seat)
        position, power, last = now.position, now.power, {"max_years": _YEARS - now.years_left}
        fields = dict(zip(position.units_of(power), cast(Sequence[OneOf], decision.fields), strict=True))
        at_stake, standing = _at_stake(position, power), position.occupiers
        found = []
        for centre in at_stake:
            contest = Contest(position, power, centre, at_stake)
            plans = contest.sure_plans() if contest.free and contest.is_plain() else []
            plans.sort(key=lambda plan: (not contest.costs_nothing(plan), _size(plan)))
            if plans and contest.costs_nothing(plans[0]) and min(map(_size, plans)) == _size(plans[0]) > 0:
                found.append((not (at_stake[centre] or standing.get(centre) == power), contest, plans))
        if not found:
            return None
        attack, self._contest, plans = max(found, key=lambda one: (_size(one[2][0]), one[0]))
        self._orders = [order for order in plans[0] if order]
        patterns = [{fields[u].name: labels for u, labels in one.items()} for one in self._contest.patterns(plans)]
        return Solution("forced_centre" if attack else "sure_defence", patterns, len(self._orders), last)

    def is_clear(self, seat: Seat, decision: Decision, solution: Solution) -> bool:
        """The danger is real: against rivals that play like `bot`, leaving out any one order often costs the centre."""
        world = seat.sample_world(self.rng)
        rivals = [one for one in world.pending() if POWERS[one.seat] in self._contest.rival_powers]
        seats = {one.seat: Seat(world, one.seat) for one in rivals}
        lost = dict.fromkeys(self._orders, 0)
        for _ in range(_TRIALS):
            replies = []
            for one in rivals:
                answer = one.checked(cast(Move, self.game.bots["bot"]().decide(seats[one.seat], one)))
                replies += [command(POWERS[one.seat], order) for order in orders_in(answer)]
            for spared in lost:
                lost[spared] += not self._contest.succeeds([*(o for o in self._orders if o is not spared), *replies])
        return min(lost.values()) >= _OFTEN * _TRIALS


class Contest:
    """The orders that bear on who ends the season in one centre."""

    def __init__(self, position: Position, power: str, centre: str, at_stake: Mapping[str, bool]) -> None:
        self._position, self._power, self._centre, self._at_stake = position, power, centre, at_stake
        self._legal = {
            unit: [command(position.units[unit], text) for text in orders]
            for unit, orders in engine.legal_orders(position).items()
            if _is_near(position, unit, centre)
        }
        self._rivals = [unit for unit in self._legal if position.units[unit] != power]
        self.rival_powers = {position.units[unit] for unit in self._rivals}
        self._to_cut = {province(unit) for unit in self._rivals if centre in reach(unit)}
        own = [unit for unit in self._legal if position.units[unit] == power]
        self._classes = {unit: found for unit in own if len(found := self._classes_of(unit)) > 1}
        self.free = [unit for unit in self._classes if self._is_free(unit)]

    def is_plain(self) -> bool:
        """No convoy can reach the fight, and no unit driven out can retreat into another of the power's centres."""
        zone = {self._centre, *self._to_cut, *map(province, self._classes)}
        for unit, orders in engine.legal_orders(self._position).items():
            owner = self._position.units[unit]
            watched = zone if owner == self._power else zone - self._to_cut
            if any((order := command(owner, text)).by_sea and order.route[1] in watched for text in orders):
                return False
        occupant = [unit for unit in self._rivals if province(unit) == self._centre]
        vacant = self._at_stake.keys() - self._position.occupiers.keys()
        return not any(self._at_stake[code] for unit in occupant for code in vacant.intersection(reach(unit)))

    def sure_plans(self) -> list[_Plan]:
        """Every plan that no reply defeats, or none if there are too many to search."""
        if math.prod(map(len, self._classes.values())) > _MOST_PLANS:
            return []
        sure = []
        for plan in product(*self._classes.values()):
            orders = [order for order in plan if order]
            replies = [self._replies_of(unit, orders) for unit in self._rivals]
            if all(self.succeeds([*orders, *reply]) for reply in islice(product(*replies), _MOST_REPLIES)):
                if math.prod(map(len, replies)) > _MOST_REPLIES:
                    return []
                sure.append(plan)
        return sure

    def costs_nothing(self, plan: _Plan) -> bool:
        """It needs only free units, and none of them leaves a centre that could then be lost."""
        orders = [order for order in plan if order]
        left = {order.at for order in orders if order.verb == "-"} & (self._at_stake.keys() - {self._centre})
        threats = {
            province(unit)
            for code in left
            for unit in self._position.neighbours.get(code, ())
            if self._position.units[unit] != self._power
        }
        return (
            all(order.unit in self.free for order in orders)
            and all(map(self._at_stake.get, left))
            and threats <= {self._centre}
        )

    def patterns(self, plans: Sequence[_Plan]) -> list[dict[str, list[str]]]:
        """The orders that carry out `plans`, by unit. Plans that differ in one unit alone become one pattern."""
        units = list(self._classes)
        rows = [[tuple(self._classes[unit][order]) for unit, order in zip(units, plan, strict=True)] for plan in plans]
        for column in range(len(units)):
            merged: dict[object, list[tuple[str, ...]]] = {}
            for row in rows:
                if (first := merged.setdefault((*row[:column], *row[column + 1 :]), row)) is not row:
                    first[column] += row[column]
            rows = list(merged.values())
        return [
            {
                unit: list(labels)
                for unit, labels in zip(units, row, strict=True)
                if len(labels) < len(self._legal[unit])
            }
            for row in rows
        ]

    def _is_free(self, unit: str) -> bool:
        """Each other centre at stake that it touches is held by a unit that nobody has the numbers to drive out."""
        position, standing = self._position, self._position.occupiers
        for centre in (self._at_stake.keys() - {self._centre}) & {province(unit), *reach(unit)}:
            own = [position.units[other] == self._power for other in position.neighbours.get(centre, ())]
            if centre not in standing or own.count(standing[centre] != self._power) > 1:
                return False
        return True

    def _classes_of(self, unit: str) -> dict[Command | None, list[str]]:
        classes: dict[Command | None, list[str]] = {}
        for order in self._legal[unit]:
            key: Command | None = None
            if order.at == self._centre and order.verb != "-":
                key = self._legal[unit][0]  # It holds.
            elif self._aims_at(order, {self._centre}) or (order.verb == "-" and order.route[1] in self._to_cut):
                key = order
            classes.setdefault(key, []).append(order.text)
        return classes

    def _replies_of(self, unit: str, orders: Sequence[Command]) -> list[Command]:
        zone = {self._centre, *(order.at for order in orders)}
        hold, *others = self._legal[unit]
        rivals = {province(rival) for rival in self._rivals}
        useful = [order for order in others if self._aims_at(order, zone) and order.route[0] in rivals]
        return useful + [hold] * (not useful or hold.at == self._centre)

    def succeeds(self, orders: Sequence[Command]) -> bool:
        holder = Adjudication(orders).holder(self._centre)
        return (holder.power if holder else self._position.centres[self._centre]) == self._power

    @staticmethod
    def _aims_at(order: Command, zone: set[str]) -> bool:
        return order.verb in "-S" and not order.by_sea and (order.route[1] or order.route[0]) in zone


def _at_stake(position: Position, power: str) -> dict[str, bool]:
    """The centres that `power` may win or lose this season, and whether each is its own."""
    standing, found = position.occupiers, {}
    for centre, owner in position.centres.items():
        present = {standing.get(centre), *(position.units[unit] for unit in position.neighbours.get(centre, ()))}
        if bool(present - {power, None}) if owner == power else power in present:
            found[centre] = owner == power
    return found


def _is_near(position: Position, unit: str, centre: str) -> bool:
    """It stands in or beside the centre, or beside a unit that does."""
    inner = {centre, *map(province, position.neighbours.get(centre, ()))}
    return not inner.isdisjoint((province(unit), *reach(unit)))


def _size(plan: _Plan) -> int:
    return sum(order is not None for order in plan)

"""David Norman's DumbBot, the usual yardstick, written from its published description and with its published weights.

It values each place by the centres near it, and sends each unit to the best place in reach, with some chance.
It makes no pacts, uses no convoys and never disarms.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from games.diplomacy.board import MOVES, province
from games.diplomacy.bots.situation import Situation
from games.diplomacy.position import parsed
from games.diplomacy.state import ADJUSTMENTS, PRESS, RETREATS
from games.forms import Decision, Move, OneOf, SeveralOf
from games.players import Seat

_FURTHER = (30, 10, 6, 5, 4, 3, 2, 1)
_PER_UNIT = 1000
"""The weight of each own unit next to a province, of each rival one, and in winter of the need for defence."""


class DumbBot:
    def decide(self, seat: Seat, decision: Decision) -> Move:
        if decision.kind == PRESS:
            return {}
        now, first = Situation.of(seat), decision.fields[0]
        board = _Values(now, winter=decision.kind == ADJUSTMENTS)
        if isinstance(first, SeveralOf):
            return _adjustments(board, first.options, len(now.centres) - len(now.units), seat.rng)
        fields = {parsed(field.options[0]).unit: field for field in decision.fields if isinstance(field, OneOf)}
        if decision.kind == RETREATS:
            orders = _retreats(board, [field.options for field in fields.values()], seat.rng)
        else:
            orders = _movement(board, now.units, seat.rng)
        return {field.name: orders[unit] for unit, field in fields.items()}


class _Values:
    def __init__(self, now: Situation, *, winter: bool) -> None:
        position = now.position
        counts = Counter(position.centres.values())
        size = {owner: counts[owner] ** 2 + 4 * counts[owner] + 16 for owner in (*counts, *position.units.values())}
        near = {code: [position.units[unit] for unit in units] for code, units in position.neighbours.items()}
        for code, power in position.occupiers.items():
            near.setdefault(code, []).append(power)
        rivals = {code: Counter(power for power in powers if power != now.power) for code, powers in near.items()}
        self.competition = Counter({code: max(found.values(), default=0) for code, found in rivals.items()})
        defence = {code: max((size[power] for power in rivals.get(code, ())), default=0) for code in now.centres}
        attack, defend = (600, 400) if now.autumn else (700, 300)
        base = {code: attack * size[owner] for code, owner in position.centres.items()}
        base |= {code: defend * threat for code, threat in defence.items()}

        proximity = {f"{kind} {place}": float(base.get(place[:3], 0)) for kind in MOVES for place in MOVES[kind]}
        self.of = dict.fromkeys(proximity, 0.0)
        for weight in (*((1000, 100) if now.autumn or winter else (100, 1000)), *_FURTHER):
            for unit, value in proximity.items():
                self.of[unit] += weight * value
            proximity = {unit: (value + _around(unit, proximity)) / 5 for unit, value in proximity.items()}
        for unit in self.of:
            code = province(unit)
            lead = near.get(code, []).count(now.power) - self.competition[code]
            self.of[unit] += _PER_UNIT * (defence.get(code, 0) if winter else lead)


_STEPS = {
    f"{kind} {place}": [f"{kind} {other}" for other in others]
    for kind in MOVES
    for place, others in MOVES[kind].items()
}


def _around(unit: str, values: Mapping[str, float]) -> float:
    """A province with two coasts in reach counts once."""
    best: dict[str, float] = {}
    for step in _STEPS[unit]:
        best[step[2:5]] = max(values[step], best.get(step[2:5], 0))
    return sum(best.values())


def _preferences(values: Mapping[str, float], rng: Random) -> Iterator[str]:
    """The best first, but each may be passed over for the next: half the time if they are equal, less if not."""
    left = sorted(values, key=values.__getitem__, reverse=True)
    while left:
        index = 0
        while index + 1 < len(left) and rng.random() < 0.5:
            this, following = values[left[index]], values[left[index + 1]]
            if this and rng.random() < 5 * (this - following) / abs(this):
                break
            index += 1
        yield left.pop(index)


def _movement(board: _Values, units: Sequence[str], rng: Random) -> dict[str, str]:
    standing = {province(unit): unit for unit in units}
    orders: dict[str, str] = {}
    claimed: dict[str, str] = {}
    """By province, what a support for the unit that will be there says."""

    def settle(unit: str, waiting: tuple[str, ...]) -> None:
        here = province(unit)
        for choice in _preferences({step: board.of[step] for step in (unit, *_STEPS[unit])}, rng):
            code = province(choice)
            if choice == unit:
                break
            if (occupant := standing.get(code)) in waiting:
                continue
            if occupant and occupant not in orders:
                settle(occupant, (*waiting, unit))
            if code not in claimed:
                orders[unit], claimed[code] = f"{unit} - {choice[2:]}", f"{unit} - {code}"
                return
            if board.competition[code] > (claimed[code] == occupant):
                orders[unit], claimed[here] = f"{unit} S {claimed[code]}", unit
                return
        orders[unit], claimed[here] = f"{unit} H", unit

    for unit in rng.sample(list(units), len(units)):
        if unit not in orders:
            settle(unit, ())
    for unit in units:
        needy = [step for step in _STEPS[unit] if board.competition[province(step)] and province(step) in claimed]
        if orders[unit].endswith(" H") and needy:
            orders[unit] = f"{unit} S {claimed[province(max(needy, key=board.of.__getitem__))]}"
    return orders


def _retreats(board: _Values, choices: Sequence[Sequence[str]], rng: Random) -> dict[str, str]:
    orders: dict[str, str] = {}
    for *moves, disband in choices:
        taken = {parsed(order).target for order in orders.values()}
        free = {
            order: board.of[f"{order[0]} {parsed(order).to}"] for order in moves if parsed(order).target not in taken
        }
        orders[parsed(disband).unit] = next(_preferences(free, rng), disband)
    return orders


def _adjustments(board: _Values, options: Sequence[str], change: int, rng: Random) -> list[str]:
    verb, sign = ("B", 1) if change > 0 else ("D", -1)
    values = {order: sign * board.of[parsed(order).unit] for order in options if parsed(order).verb == verb}
    chosen: dict[str, str] = {}
    for order in _preferences(values, rng):
        chosen.setdefault(province(order), order)
    return list(chosen.values())[: abs(change)]

"""Plans for the rest of a turn, by a beam search on the fitted value."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from games.monopoly_deal import cards as c
from games.monopoly_deal.expert.candidates import foreseen, lines, rearrangements
from games.monopoly_deal.expert.position import Line, Position
from games.monopoly_deal.expert.value import FittedValue
from games.monopoly_deal.expert.wins import WinSearch

BEAM = 5
WIDTH = 2
"""How many plays of one kind are tried, such as properties to steal."""
FINALISTS = 8


class Plan(NamedTuple):
    lines: tuple[Line, ...]
    outcome: Position
    """If nobody says no."""
    chance: float
    """Of winning from there."""
    risk: float
    """The chance that Just Say No is expected to cost on the way."""

    @property
    def worth(self) -> float:
        return self.chance - self.risk


class Planner:
    def __init__(self, value: FittedValue, refusal_chances: Mapping[int, float]) -> None:
        """`refusal_chances` says how likely each rival is to hold a Just Say No."""
        self._value, self._refusal_chances = value, refusal_chances

    def plans(self, position: Position) -> list[Plan]:
        """The best few, in order. Each runs to the end of the turn, or to a draw that calls for a new plan."""
        start = Plan((), position, 0, 0)
        beam, met, drawing = [start], {position.sides: start}, []
        while steps := [(plan, line) for plan in beam if plan.outcome.plays for line in lines(plan.outcome, WIDTH)]:
            fresh = {}
            for plan in self._extended(steps):
                if plan.outcome.sides not in met or plan.risk < met[plan.outcome.sides].risk - 0.001:
                    met[plan.outcome.sides] = fresh[plan.outcome.sides] = plan
            beam = _ranked(list(fresh.values()))[:BEAM]
            drawing += [plan for plan in beam if plan.lines[-1][-1].kind == "draw" and plan.outcome.plays]
        finalists = _ranked([plan for plan in met.values() if plan.lines])[:FINALISTS]
        closed = [self._closed(plan) for plan in (start, *finalists)]
        return _ranked([_drawing_first(plan) for plan in (*self._attempt(start), *closed, *drawing)])

    def _extended(self, steps: Sequence[tuple[Plan, Line]]) -> list[Plan]:
        seat = steps[0][0].outcome.current
        outcomes = [foreseen(plan.outcome, line) for plan, line in steps]
        chances = self._value.chances(outcomes, seat)
        risks = [plan.risk for plan, _ in steps]
        refusals = [
            (at, target, refused)
            for at, (plan, line) in enumerate(steps)
            for target in plan.outcome.targets(line[-1])
            if plan.outcome.may_refuse(target)
            for refused in [_refused(plan.outcome, line, target)]
        ]
        if refusals:
            left = self._value.chances([refused for _, _, refused in refusals], seat)
            for (at, target, _), chance in zip(refusals, left, strict=True):
                risks[at] += self._refusal_chances[target] * max(chances[at] - chance, 0)
        return [
            Plan((*plan.lines, line), outcomes[at], chances[at], risks[at]) for at, (plan, line) in enumerate(steps)
        ]

    def _closed(self, plan: Plan) -> Plan:
        """With the wilds put in their best places, and the turn ended."""
        while plan.chance < 1:
            options = [(), *rearrangements(plan.outcome)]
            outcomes = [foreseen(plan.outcome, line) if line else plan.outcome for line in options]
            chances = self._value.chances([outcome.ended() for outcome in outcomes], plan.outcome.current)
            if not (best := chances.index(max(chances))):
                return plan._replace(chance=chances[0])
            plan = Plan((*plan.lines, options[best]), outcomes[best], chances[best], plan.risk)
        return plan

    def _attempt(self, plan: Plan) -> list[Plan]:
        """The win that only a Just Say No can stop, if there is one. The beam may lose sight of it."""
        search = WinSearch(fear_refusals=False)
        while plan.chance < 1:
            if not (line := search.line(plan.outcome)):
                return []
            [plan] = self._extended([(plan, line)])
        return [plan]


def _ranked(plans: list[Plan]) -> list[Plan]:
    return sorted(plans, key=lambda plan: -plan.worth)


def _refused(position: Position, line: Line, target: int) -> Position:
    """After `target` says no. A mover who can counter that does."""
    position = position.discarding(target, c.JUST_SAY_NO)
    if c.JUST_SAY_NO in position.mover.others:
        return foreseen(position.discarding(position.current, c.JUST_SAY_NO), line)
    return foreseen(position, line, sparing=target)


def _drawing_first(plan: Plan) -> Plan:
    """The new cards may show a better plan."""
    return plan._replace(lines=tuple(sorted(plan.lines, key=lambda line: line[-1].kind != "draw")))

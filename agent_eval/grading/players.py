"""Sums grades up for each player: mean loss, blunders, where they fall, and win rates without luck."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from agent_eval.grading.luck import Payoff, without_luck
from agent_eval.grading.saved import MatchGrades, SeatGrades, StepGrade
from agent_eval.intervals import Interval, padded_interval, t_95, t_interval
from agent_eval.records.conditions import Conditions, full_settings, identity, names_in
from agent_eval.records.trajectory import Summary

Mean = Interval | tuple[float, None, None]
"""A single seed gives no interval."""


@dataclass(frozen=True)
class GradedSeat:
    summary: Summary
    seat: int
    player: str
    opponents: str
    grades: SeatGrades

    def payoff(self) -> Payoff:
        seats = self.summary.seats
        return Payoff.of(seats[self.seat].outcome, [seat.score for seat in seats], self.seat)


@dataclass(frozen=True)
class Losses:
    decisions: int
    total: float
    blunders: int

    @classmethod
    def of(cls, steps: Sequence[StepGrade]) -> "Losses":
        return cls(len(steps), math.fsum(step.loss for step in steps), sum(step.blunder for step in steps))

    @property
    def mean(self) -> float:
        return self.total / self.decisions


@dataclass(frozen=True)
class WinRate:
    opponents: str
    matches: int
    raw: Interval
    without_luck: Interval
    margin: Mean
    margin_without_luck: Mean


@dataclass(frozen=True)
class PlayerGrades:
    """One player under one set of conditions. It has at least one graded decision."""

    player: str
    seats: Sequence[GradedSeat]

    def steps(self) -> list[tuple[GradedSeat, StepGrade]]:
        return [(seat, step) for seat in self.seats for step in seat.grades.steps]

    def losses(self) -> Losses:
        return Losses.of([step for _, step in self.steps()])

    def losses_by(self, group: Callable[[StepGrade], str]) -> dict[str, Losses]:
        """The costliest group first."""
        groups: dict[str, list[StepGrade]] = defaultdict(list)
        for _, step in self.steps():
            groups[group(step)].append(step)
        return dict(sorted(((name, Losses.of(steps)) for name, steps in groups.items()), key=lambda x: -x[1].total))

    def mean_loss(self) -> Mean:
        """Decisions of one seed hang together, so the interval is over seeds."""
        whole = self.losses()
        seeds = [Losses.of([step for s in seats for step in s.grades.steps]) for seats in _by_seed(self.seats)]
        if len(seeds) < 2:
            return whole.mean, None, None
        squares = math.fsum((seed.total - whole.mean * seed.decisions) ** 2 for seed in seeds)
        margin = t_95(len(seeds) - 1) * math.sqrt(squares * len(seeds) / (len(seeds) - 1)) / whole.decisions
        return Interval(whole.mean, whole.mean - margin, whole.mean + margin)

    def worst(self, count: int) -> list[tuple[GradedSeat, StepGrade]]:
        """The blunders that lost most."""
        return sorted((found for found in self.steps() if found[1].blunder), key=lambda found: -found[1].loss)[:count]

    def win_rates(self) -> list[WinRate]:
        """One for each line-up of opponents against which luck could be measured."""
        groups: dict[str, list[GradedSeat]] = defaultdict(list)
        for seat in self.seats:
            if seat.grades.estimate is not None:
                groups[seat.opponents].append(seat)
        return [_win_rate(opponents, seats) for opponents, seats in sorted(groups.items())]


def graded_seats(summaries: Sequence[Summary], grades: Mapping[str, MatchGrades]) -> list[GradedSeat]:
    """Players are named as in ratings. `grades` is by match id."""
    names, _ = names_in(summaries)
    found = []
    for summary in summaries:
        players = [names[identity(seat.entrant)] for seat in summary.seats]
        for seat, saved in sorted(grades[summary.match_id].seats.items()):
            others = ", ".join(sorted({*players[:seat], *players[seat + 1 :]}))
            found.append(GradedSeat(summary, seat, players[seat], others, saved))
    return found


def by_conditions(seats: Iterable[GradedSeat]) -> list[list[PlayerGrades]]:
    """The players whose losses can be compared, the least loss first: same game, conditions and way of grading."""
    groups: dict[tuple[Conditions, object], dict[str, list[GradedSeat]]] = defaultdict(lambda: defaultdict(list))
    for seat in seats:
        settings = json.dumps(full_settings(seat.summary), sort_keys=True)
        groups[Conditions.of(seat.summary)._replace(settings=settings), seat.grades.method][seat.player].append(seat)
    boards = [[PlayerGrades(*item) for item in group.items()] for group in groups.values()]
    boards = [sorted((one for one in board if one.steps()), key=lambda one: one.losses().mean) for board in boards]
    return [board for board in boards if board]


def _by_seed(seats: Iterable[GradedSeat]) -> list[list[GradedSeat]]:
    groups: dict[int, list[GradedSeat]] = defaultdict(list)
    for seat in seats:
        groups[seat.summary.seed].append(seat)
    return list(groups.values())


def _win_rate(opponents: str, seats: Sequence[GradedSeat]) -> WinRate:
    seeds = _by_seed(seats)
    points, margins = zip(*(Payoff.mean(one.payoff() for one in seed) for seed in seeds), strict=True)
    estimates = [Payoff.mean(one.grades.estimate for one in seed if one.grades.estimate) for seed in seeds]
    fair_points = without_luck(points, [estimate.points for estimate in estimates])
    fair_margins = without_luck(margins, [estimate.margin for estimate in estimates])
    wins = padded_interval(points), Interval(*(min(max(end, 0.0), 1.0) for end in padded_interval(fair_points)))
    return WinRate(opponents, len(seats), *wins, _mean(margins), _mean(fair_margins))


def _mean(values: Sequence[float]) -> Mean:
    return t_interval(values) if len(values) > 1 else (fmean(values), None, None)

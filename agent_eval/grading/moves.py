"""Grades one move. The best move is chosen in some sampled worlds, and its lead is measured in others."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from agent_eval.intervals import t_95
from games import Answer, Decision, IllegalMove, Move, OneOf, Seat, SeveralOf
from games.game import AnyGame
from games.grading.evaluator import Evaluator, choices, distinct, evaluator_of, with_choices
from games.search import best_option

_VALUES_TO_CHOOSE = 3
_MOST_TO_MEASURE = 8
"""Both are multiples of the evaluator's `worlds`."""
_ERRORS_TO_SETTLE = 6
"""A move that may be a blunder is measured until the limit should lie so many standard errors away."""


class Grade(NamedTuple):
    best: Answer
    """The best answer found. It is the one played if nothing looked better."""
    loss: float
    """What the move gave away beside `best`, in the evaluator's unit. Below 0, the move measured better."""
    error: float
    """The standard error of `loss` from sampling. It does not cover the evaluator's own misjudgement."""
    blunder: bool
    """The whole 95% interval of `loss` lies above the evaluator's limit."""


def evaluator_for(game: AnyGame, seat: int) -> Evaluator:
    """It follows `game` as that is played, and sees only what `seat` does."""
    return evaluator_of(type(game))(type(game), Seat(game, seat))


def grade_move(evaluator: Evaluator, decision: Decision, move: Move, rng: Random, effort: float = 1.0) -> Grade | None:
    """Grade `move` at `decision`, which must be open in the evaluator's game. That game is left alone.

    `effort` multiplies the number of sampled worlds. A decision that holds only speech or beliefs has no grade, and
    nor has one that the evaluator cannot judge.
    """
    played = decision.checked(move)
    if (best := best_answer(evaluator, decision, rng, effort, played)) is None:
        return None
    if choices(decision, best) == choices(decision, played):
        return Grade(played, 0.0, 0.0, blunder=False)
    if evaluator.worlds == 1:
        [loss] = leads(evaluator, best, played, rng, 1)
        return Grade(best if loss > 0 else played, max(loss, 0.0), 0.0, loss > evaluator.blunder)
    return _measured(evaluator, best, played, rng, max(4, round(evaluator.worlds * effort)))


def candidates_at(evaluator: Evaluator, decision: Decision, rng: Random) -> list[Answer]:
    """There are none where `decision` has no grade."""
    listed = [one for one in decision.fields if isinstance(one, OneOf | SeveralOf)]
    return [] if all(one.only_value() is not None for one in listed) else evaluator.candidates(decision, rng)


def best_answer(
    evaluator: Evaluator, decision: Decision, rng: Random, effort: float = 1.0, played: Answer | None = None
) -> Answer | None:
    """The evaluator's most trusted candidate, unless another, or the answer `played`, does better in its worlds."""
    if not (options := candidates_at(evaluator, decision, rng)):
        return None
    if played is not None:
        kept = {name: played[name] for name in evaluator.ungraded if name in played}
        options = distinct(decision, [_spoken_as(decision, played, option | kept) for option in options])
        if len(options) > 1:
            options = distinct(decision, [*options, played])
    if len(options) == 1:
        return options[0]
    if evaluator.worlds == 1:
        world = evaluator.sample(rng)
        return max(options, key=lambda option: evaluator.value(world, option, 0))
    rollouts = round(_VALUES_TO_CHOOSE * evaluator.worlds * effort)
    return best_option(options, evaluator.sample, evaluator.value, rng, rollouts=rollouts)


def position_value(evaluator: Evaluator, best: Answer, rng: Random, effort: float = 1.0) -> float:
    """How the seat stands at the decision just graded, if it answers `best`. It is in the evaluator's unit."""
    worlds = 1 if evaluator.worlds == 1 else math.ceil(evaluator.worlds * effort / 2)
    values = [evaluator.value(world, best, luck) for world, luck in _worlds(evaluator, rng, worlds)]
    return evaluator.lead_so_far() + fmean(values)


def leads(evaluator: Evaluator, answer: Answer, other: Answer, rng: Random, worlds: int) -> list[float]:
    """By how much `answer` leads `other` in each of so many fresh `worlds`, with the same luck for both."""
    return [
        evaluator.measure(world, answer, luck) - evaluator.measure(world, other, luck)
        for world, luck in _worlds(evaluator, rng, worlds)
    ]


def mean_and_error(values: Sequence[float]) -> tuple[float, float]:
    mean = fmean(values)
    return mean, math.sqrt(math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1) / len(values))


def _worlds(evaluator: Evaluator, rng: Random, count: int) -> Iterator[tuple[Any, int]]:
    """Each with its luck."""
    return ((evaluator.sample(rng), rng.getrandbits(32)) for _ in range(count))


def _measured(evaluator: Evaluator, best: Answer, played: Answer, rng: Random, usual: int) -> Grade:
    """A trial settles how to measure and is then thrown away, since stopping by the sample itself would bias it."""
    worlds = list(_worlds(evaluator, rng, usual))
    tops = [evaluator.measure(world, best, luck) for world, luck in worlds]
    sequels = [played, *evaluator.sequels(played, best)]
    tried = [([evaluator.measure(world, sequel, luck) for world, luck in worlds], sequel) for sequel in sequels]
    values, sequel = max(tried, key=lambda one: fmean(one[0]))
    limit = evaluator.limit_at(fmean([*tops, *values]))
    trial = [top - value for top, value in zip(tops, values, strict=True)]
    found = leads(evaluator, best, sequel, rng, _worlds_needed(trial, limit, usual))
    loss, error = mean_and_error(found)
    return Grade(best, loss, error, loss - t_95(len(found) - 1) * error > limit)


def _worlds_needed(trial: Sequence[float], limit: float, usual: int) -> int:
    mean, error = mean_and_error(trial)
    if mean + error <= limit or not error:
        return usual
    needed = len(trial) * (_ERRORS_TO_SETTLE * error / max(mean - limit, error)) ** 2
    return max(usual, min(math.ceil(needed), _MOST_TO_MEASURE * usual))


def _spoken_as(decision: Decision, played: Answer, option: Answer) -> Answer:
    """So that two answers differ only in their choices, unless the form ties those to the words."""
    with contextlib.suppress(IllegalMove):
        return with_choices(decision, played, option)
    return option

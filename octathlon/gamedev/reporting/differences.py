"""The units behind a model's interval, and paired differences between models."""

import itertools
import math
from collections.abc import Mapping, Sequence
from statistics import fmean, stdev

from agent_eval.intervals import Interval, padded_interval, t_p_value
from agent_eval.scores.differences import ScoreDifference, corrected

TOO_FEW_TASKS = 5
"""With the task as the unit, no lead on so few could pass the test. There the unit is the game."""
_WIDEST_GAPS = (-1.0, 1.0)


def as_units(repeats: Sequence[float], count: int) -> list[float]:
    """One task's `repeats` as `count` values with the same mean, so that every task weighs the same."""
    groups = [fmean(repeats[start::count]) for start in range(count)]
    return [group + (fmean(repeats) - fmean(groups)) for group in groups]


def paired_differences(measure: str, by_model: Mapping[str, Sequence[float]]) -> list[ScoreDifference]:
    """Each model of `by_model` minus each later one. All list their `measure`, from 0 to 1, for the same units."""
    pairs = list(itertools.combinations(by_model, 2))
    tests = [_test([a - b for a, b in zip(by_model[first], by_model[second], strict=True)]) for first, second in pairs]
    return corrected(measure, pairs, tests)


def _test(gaps: Sequence[float]) -> tuple[Interval, float]:
    """Each side wins one imaginary unit outright. Any model may fail to deliver, though a few games do not show it."""
    padded = [*gaps, *_WIDEST_GAPS]
    t = fmean(padded) / stdev(padded) * math.sqrt(len(padded))
    return padded_interval(gaps, _WIDEST_GAPS, _WIDEST_GAPS), t_p_value(t, len(gaps) - 1)

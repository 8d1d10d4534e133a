"""Means, their 95% intervals, and p-values."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

NORMAL = 1.95996
_TABLE = {1e9: NORMAL, 60: 2.0003, 30: 2.0423, 15: 2.1314, 10: 2.2281, 7: 2.3646, 5: 2.5706, 4: 2.7764, 3: 3.1824}
_TABLE |= {2: 4.3027, 1: 12.7062}
_INVERSES = [1 / freedom for freedom in _TABLE]
_VALUES = list(_TABLE.values())
_NEARLY_NORMAL = 1000
_STEPS = 1000


def t_95(freedom: float) -> float:
    """Student's t at 97.5%, interpolated in 1/freedom, in which it is nearly straight. It errs on the wide side."""
    inverse = 1 / min(max(freedom, 1), 1e9)
    above = min(bisect(_INVERSES, inverse), len(_INVERSES) - 1)
    part = (inverse - _INVERSES[above - 1]) / (_INVERSES[above] - _INVERSES[above - 1])
    return _VALUES[above - 1] + part * (_VALUES[above] - _VALUES[above - 1])


def t_p_value(t: float, freedom: float) -> float:
    """The two-sided p-value of Student's t. With t = sqrt(freedom) tan(a), the density of a is a power of cos(a)."""
    freedom = min(max(freedom, 1), _NEARLY_NORMAL)
    start = math.atan(abs(t) / math.sqrt(freedom))
    step = (math.pi / 2 - start) / _STEPS
    tail = step * sum(math.cos(start + (n + 0.5) * step) ** (freedom - 1) for n in range(_STEPS))
    half = math.sqrt(math.pi) / 2 * math.exp(math.lgamma(freedom / 2) - math.lgamma((freedom + 1) / 2))
    return min(1.0, tail / half)


def holm_adjusted(p_values: Sequence[float]) -> list[float]:
    """So that the chance of any false finding among them all is at most the level at which each is read."""
    adjusted, floor = list(p_values), 0.0
    for done, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = max(floor, min(1.0, (len(p_values) - done) * p_values[index]))
    return adjusted


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def in_percent(shares: Interval) -> Interval:
    return Interval(*(100 * share for share in shares))


def known_mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def t_margin(values: Sequence[float]) -> float:
    """Half the width of the 95% interval of the mean of two or more `values`."""
    return t_95(len(values) - 1) * stdev(values) / math.sqrt(len(values))


def t_interval(values: Sequence[float]) -> Interval:
    mean, margin = fmean(values), t_margin(values)
    return Interval(mean, mean - margin, mean + margin)


def padded_interval(
    values: Sequence[float], imaginary: tuple[float, float] = (0.0, 1.0), limits: tuple[float, float] = (0.0, 1.0)
) -> Interval:
    """A t interval over seeds. Two `imaginary` ones, a loss and a win, keep a short unbroken run from looking exact."""
    padded = [*values, *imaginary]
    centre, margin = fmean(padded), t_95(len(values) - 1) * stdev(padded) / math.sqrt(len(padded))
    mean = fmean(values)
    return Interval(mean, min(mean, max(limits[0], centre - margin)), max(mean, min(limits[1], centre + margin)))

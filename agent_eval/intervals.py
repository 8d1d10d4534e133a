"""A 95% interval, and its multiplier."""

import math
from bisect import bisect
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

NORMAL = 1.95996
_TABLE = {1e9: NORMAL, 60: 2.0003, 30: 2.0423, 15: 2.1314, 10: 2.2281, 7: 2.3646, 5: 2.5706, 4: 2.7764, 3: 3.1824}
_TABLE |= {2: 4.3027, 1: 12.7062}
_INVERSES = [1 / freedom for freedom in _TABLE]
_VALUES = list(_TABLE.values())


def t_95(freedom: float) -> float:
    """Student's t at 97.5%, interpolated in 1/freedom, in which it is nearly straight. It errs on the wide side."""
    inverse = 1 / min(max(freedom, 1), 1e9)
    above = min(bisect(_INVERSES, inverse), len(_INVERSES) - 1)
    part = (inverse - _INVERSES[above - 1]) / (_INVERSES[above] - _INVERSES[above - 1])
    return _VALUES[above - 1] + part * (_VALUES[above] - _VALUES[above - 1])


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def padded_interval(
    values: Sequence[float], imaginary: tuple[float, float] = (0.0, 1.0), limits: tuple[float, float] = (0.0, 1.0)
) -> Interval:
    """A t interval over seeds. Two `imaginary` ones, a loss and a win, keep a short unbroken run from looking exact."""
    padded = [*values, *imaginary]
    centre, margin = fmean(padded), t_95(len(values) - 1) * stdev(padded) / math.sqrt(len(padded))
    mean = fmean(values)
    return Interval(mean, min(mean, max(limits[0], centre - margin)), max(mean, min(limits[1], centre + margin)))

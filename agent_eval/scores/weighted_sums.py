"""Every score is a weighted sum of metric means, so one formula gives each its value and its interval."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, variance
from typing import NamedTuple

from agent_eval.intervals import Interval, t_95, t_p_value
from agent_eval.records.trajectory import first_playing_of

_WIDEST_SPREAD = 0.5
"""The largest standard deviation that a value between 0 and 1 can have."""


class MatchValue(NamedTuple):
    match_id: str
    seed: int
    value: float


@dataclass(frozen=True, eq=False)
class Term:
    """One metric in one scene: its value in each match, on a scale from 0 to 1."""

    game: str
    metric: str
    values: tuple[MatchValue, ...]
    spread: float | None = None
    """Where values can leave that scale: the usual standard deviation of one seed's."""

    @cached_property
    def mean(self) -> float:
        return fmean(reading.value for reading in self.values)


WeightedSum = Mapping[Term, float]
"""Each term's share. They sum to 1."""


def weighted_mean(parts: Iterable[tuple[WeightedSum, float]]) -> WeightedSum:
    """The weighted mean of the parts that have any term."""
    present = [(part, weight) for part, weight in parts if part]
    total = sum(weight for _, weight in present)
    shares: dict[Term, float] = defaultdict(float)
    for part, weight in present:
        for term, share in part.items():
            shares[term] += share * weight / total
    return dict(shares)


def estimate(terms: WeightedSum) -> Interval:
    """From 0 to 100, with a 95% interval in which the matches of one game and seed count as one draw of luck."""
    mean, error, freedom = _measured(terms)
    margin = t_95(freedom) * error
    low, high = (0.0, 1.0) if all(term.spread is None for term in terms) else (-math.inf, math.inf)
    return Interval(*(100 * min(high, max(low, value)) for value in (mean, mean - margin, mean + margin)))


def difference(first: WeightedSum, second: WeightedSum) -> tuple[Interval, float]:
    """The first score minus the second, and the p-value of no gap. The luck of a seed that both played cancels."""
    mean, error, freedom = _measured({**first, **{term: -share for term, share in second.items()}})
    margin = t_95(freedom) * error
    return Interval(100 * mean, 100 * (mean - margin), 100 * (mean + margin)), t_p_value(mean / error, freedom)


def rerun_deviation(terms: WeightedSum) -> float | None:
    """The standard deviation, in points, between single runs of the same seeds; `None` if no match was repeated.

    Matches that were played once are taken to vary as the others do.
    """
    parts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for term, share in terms.items():
        matches = len({first_playing_of(reading.match_id) for reading in term.values})
        for reading in term.values:
            parts[first_playing_of(reading.match_id)][reading.match_id] += share * reading.value / matches
    repeated = [variance(playings.values()) for playings in parts.values() if len(playings) > 1]
    return 100 * math.sqrt(fmean(repeated) * len(parts)) if repeated else None


def _measured(terms: WeightedSum) -> tuple[float, float, float]:
    """The sum, its standard error, and Welch and Satterthwaite's degrees of freedom."""
    by_game: dict[str, dict[Term, float]] = defaultdict(dict)
    for term, share in terms.items():
        by_game[term.game][term] = share
    spreads = [_variance(part) for part in by_game.values()]
    total = sum(part for part, _ in spreads)
    freedom = total**2 / sum(part**2 / seeds for part, seeds in spreads)
    return sum(share * term.mean for term, share in terms.items()), math.sqrt(total), freedom


def _variance(terms: WeightedSum) -> tuple[float, int]:
    """One game's part of the variance, and its number of seeds.

    One imaginary seed keeps an unbroken run from looking exact, and makes up for residuals being taken from the
    sample's own mean. On it a metric is off by its usual spread or, lacking one, lands on a bound.
    """
    residuals: dict[int, float] = defaultdict(float)
    bounded: dict[tuple[str, bool], float] = defaultdict(float)
    imaginary = 0.0
    for term, share in terms.items():
        if term.spread is None:
            bounded[term.metric, share > 0] += share
        else:
            imaginary += (term.spread * share / len({seed for _, seed, _ in term.values})) ** 2
        for _, seed, value in term.values:
            residuals[seed] += share * (value - term.mean) / len(term.values)
    imaginary += sum((_WIDEST_SPREAD * weight / len(residuals)) ** 2 for weight in bounded.values())
    return sum(value**2 for value in residuals.values()) + imaginary, len(residuals)

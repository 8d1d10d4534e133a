"""Every score is a weighted sum of metric means, so one formula gives each its value and its interval."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

from agent_eval.intervals import Interval, t_95

_WIDEST_SPREAD = 0.5
"""The largest standard deviation that a value between 0 and 1 can have."""


@dataclass(frozen=True, eq=False)
class Term:
    """One metric in one scene: each match's seed, and its value on a scale from 0 to 1."""

    game: str
    metric: str
    values: tuple[tuple[int, float], ...]

    @property
    def mean(self) -> float:
        return fmean(value for _, value in self.values)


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
    by_game: dict[str, dict[Term, float]] = defaultdict(dict)
    for term, share in terms.items():
        by_game[term.game][term] = share
    spreads = [_variance(part) for part in by_game.values()]
    variance = sum(part for part, _ in spreads)
    freedom = variance**2 / sum(part**2 / seeds for part, seeds in spreads)  # Welch and Satterthwaite's.
    mean, margin = sum(share * term.mean for term, share in terms.items()), t_95(freedom) * math.sqrt(variance)
    return Interval(*(100 * min(1.0, max(0.0, value)) for value in (mean, mean - margin, mean + margin)))


def _variance(terms: WeightedSum) -> tuple[float, int]:
    """One game's part of the variance, and its number of seeds.

    An imaginary seed, on which each metric lands on one of its bounds, keeps an unbroken run from looking exact.
    """
    residuals: dict[int, float] = defaultdict(float)
    weights: dict[str, float] = defaultdict(float)
    for term, share in terms.items():
        mean = term.mean
        weights[term.metric] += share
        for seed, value in term.values:
            residuals[seed] += share * (value - mean) / len(term.values)
    imaginary = sum((_WIDEST_SPREAD * weight / len(residuals)) ** 2 for weight in weights.values())
    return sum(value**2 for value in residuals.values()) + imaginary, len(residuals)

"""Least squares over named causes, with intervals from leaving out one seed at a time."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

import numpy as np

from agent_eval.intervals import Interval, t_95

FEWEST_SEEDS = 3
"""For an interval."""
_OUTCOME, _TOTAL = -2, -1
"""Two more columns: each cause's products with the outcome, and its own sum."""


class Regression:
    """It keeps only sums of products, for each seed."""

    def __init__(self) -> None:
        self._columns: dict[Hashable, int] = {}
        self._products: dict[int, dict[tuple[int, int], float]] = defaultdict(lambda: defaultdict(float))

    def add(self, seed: int, rows: Iterable[tuple[Mapping[Hashable, float], float]]) -> None:
        """Each row holds the causes by name, and the outcome."""
        for causes, outcome in rows:
            cells = [(self._columns.setdefault(name, len(self._columns)), x) for name, x in causes.items() if x]
            products = self._products[seed]
            for row, x in cells:
                for column, other in [*cells, (_OUTCOME, outcome), (_TOTAL, 1.0)]:
                    products[row, column] += x * other

    def fit(self) -> "Effects":
        return Effects(self._columns, list(self._products.values()))


class Effects:
    """Along the first axis of each array: all the seeds, and then all but each one."""

    def __init__(self, columns: Mapping[Hashable, int], seeds: list[dict[tuple[int, int], float]]) -> None:
        self._columns, size = columns, len(columns)
        parts = np.zeros((len(seeds), size, size + 2))
        for part, products in zip(parts, seeds, strict=True):
            for cell, value in products.items():
                part[cell] = value
        sums = np.concatenate([[whole := parts.sum(axis=0)], whole - parts])
        inverses = np.linalg.pinv(sums[:, :, :size], 1e-10, hermitian=True)
        self._slopes = (inverses @ sums[:, :, _OUTCOME, None])[:, :, 0]
        self._projections = inverses @ sums[:, :, :size]
        self._totals = sums[:, :, _TOTAL]
        self._seeds = np.count_nonzero(parts.diagonal(axis1=1, axis2=2), axis=0)

    def effect(self, cause: Hashable, together_with: Hashable = None) -> Interval | None:
        """Of one unit of `cause`, with as much of the other as came with it on average.

        It is `None` where the cause never came, or never came apart from others.
        """
        if (column := self._columns.get(cause)) is None:
            return None
        weights = np.zeros(self._slopes.shape)
        weights[:, column] = 1
        if (other := self._columns.get(together_with)) is not None:
            weights[:, other] = self._totals[:, other] / np.maximum(self._totals[:, column], 1e-9)
        told_apart = np.isclose((weights[:, None] @ self._projections)[:, 0], weights, atol=1e-4).all(axis=1)
        if not told_apart[0]:
            return None
        mean, *without_one = (weights * self._slopes).sum(axis=1).tolist()
        margin = math.inf
        if self._seeds[column] >= FEWEST_SEEDS and told_apart.all():
            margin = t_95(int(self._seeds[column]) - 1) * math.sqrt((len(without_one) - 1) * np.var(without_one))
        return Interval(mean, mean - margin, mean + margin)

"""The Bradley-Terry fit and its intervals. Strengths are in log-odds until they leave this module."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agent_eval.intervals import NORMAL, t_95
from agent_eval.ratings.matches import Duel, Pairing

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

ELO = 400 / math.log(10)
MAX_STEPS = 200
CHUNK_CELLS = 1 << 20


class NoFiniteFit(ArithmeticError):
    """The results do not pin every rating down."""


@dataclass(frozen=True)
class Fit:
    """Ratings, mean-centred unless some were held, and the half-widths of their 95% intervals, in Elo points."""

    ratings: list[float]
    margins: list[float]


class Evidence:
    """The duels among a connected group of players, summed for each cluster and pairing."""

    def __init__(self, players: Sequence[str], clusters: Sequence[Sequence[Duel]], copies: Sequence[int]) -> None:
        """`copies` says how many independent clusters went exactly as each one did."""
        self.players, self.size = list(players), len(players)
        pairings: dict[Pairing, int] = {}
        rows = [
            (cluster, pairings.setdefault(duel.pairing, len(pairings)), duel.points, duel.weight)
            for cluster, duels in enumerate(clusters)
            for duel in duels
        ]
        cluster, pairing, points, weight = np.array(rows).T
        cells, cell = np.unique((cluster * len(pairings) + pairing).astype(np.intp), return_inverse=True)
        self.cluster, self.pairing = np.divmod(cells, len(pairings))
        self.weight, self.points = _sums(cell, weight, len(cells)), _sums(cell, weight * points, len(cells))
        self.copies = np.array(copies, dtype=float)

        # A sparse design matrix: a row per pairing, padded with shares of zero.
        number = {player: index for index, player in enumerate(players)}
        self.members = np.zeros((len(pairings), max(map(len, pairings))), dtype=np.intp)
        self.shares = np.zeros(self.members.shape)
        for row, shares in enumerate(pairings):
            for column, (player, share) in enumerate(shares):
                self.members[row, column], self.shares[row, column] = number[player], share
        self.played, self.won = self._by_pairing(self.weight), self._by_pairing(self.points)

    def separates_players(self) -> bool:
        """False if team-mates were never split up enough to tell whose strength is whose."""
        return bool(np.linalg.matrix_rank(self._gram(np.ones_like(self.played)), hermitian=True) == self.size - 1)

    def estimate(self, prior: float, held: Mapping[str, float] | None = None) -> Fit:
        """`prior` is the number of drawn matches that each player is given against one imaginary opponent.

        The ratings in `held` stay as given, and the imaginary opponent has their mean.
        """
        held = held or {}
        centre = sum(held.values()) / len(held) if held else 0.0
        start = np.array([(held.get(player, centre) - centre) / ELO for player in self.players])
        free = np.flatnonzero([player not in held for player in self.players])
        inverse = np.zeros((self.size, self.size))
        try:
            strengths = self._fit(prior, start, free)
            inverse[np.ix_(free, free)] = np.linalg.inv(self._curvature(strengths, prior, free))
        except np.linalg.LinAlgError:
            raise NoFiniteFit from None
        if held:
            ratings, margins = ELO * strengths + centre, self._margins(strengths, inverse, np.diag(inverse))
        else:
            influence = inverse - inverse.mean(axis=0)
            ratings = ELO * (strengths - strengths.mean())
            margins = self._margins(strengths, influence, np.diag(influence) - influence.mean(axis=1))
        return Fit(ratings.tolist(), (ELO * margins).tolist())

    def _fit(self, prior: float, strengths: Floats, free: Ints) -> Floats:
        fit = self._log_posterior(strengths, prior)
        for _ in range(MAX_STEPS):
            gaps = self._gaps(strengths)
            surprise = self.won * _logistic(-gaps) - (self.played - self.won) * _logistic(gaps)
            slope = _sums(self.members, self.shares * surprise[:, None], self.size)
            slope += prior * (0.5 - _logistic(strengths))
            step = np.zeros(self.size)
            step[free] = np.linalg.solve(self._curvature(strengths, prior, free), slope[free])
            if not np.isfinite(step).all():
                break
            if np.abs(step).max() < 1e-7:
                return np.asarray(strengths + step, dtype=float)
            # Newton's method overshoots where results are lopsided.
            while (better := self._log_posterior(strengths + step, prior)) < fit - 1e-9 * (1 + abs(fit)):
                step /= 2
            strengths, fit = strengths + step, better
        raise NoFiniteFit

    def _margins(self, strengths: Floats, influence: Floats, independent: Floats) -> Floats:
        """The wider of the interval for independent matches and the one from the spread between clusters.

        The spread alone is zero for a perfect record or a single seed. It also misses about one cluster's worth of
        variance, used up by the fit, which is put back as if a pairing's matches on one seed always went alike.
        """
        chance = _logistic(self._gaps(strengths))
        repeated = self._gram(self._by_pairing(self.weight**2) * chance * (1 - chance))
        alike = ((influence @ repeated) * influence).sum(axis=1)
        between, clusters = self._spread(self.points - self.weight * chance[self.pairing], influence)
        multiplier = np.array([t_95(count) for count in clusters])
        clustered = multiplier**2 * between * (clusters > 1.001) + NORMAL**2 * alike / clusters
        return np.asarray(np.sqrt(np.maximum(NORMAL**2 * independent, clustered)), dtype=float)

    def _spread(self, residuals: Floats, influence: Floats) -> tuple[Floats, Floats]:
        """Each rating's sandwich variance, and Kish's effective number of clusters behind it."""
        between, total, squares = np.zeros((3, self.size))
        chunk = max(1, CHUNK_CELLS // self.size)
        for first in range(0, len(self.copies), chunk):
            copies = self.copies[first : first + chunk]
            cells = slice(*np.searchsorted(self.cluster, [first, first + chunk]))
            shares = self.shares[self.pairing[cells]]
            slots = (self.cluster[cells, None] - first) * self.size + self.members[self.pairing[cells]]
            scores, exposure = (
                _sums(slots, values, len(copies) * self.size).reshape(-1, self.size)
                for values in (shares * residuals[cells, None], shares**2 * self.weight[cells, None])
            )
            between += copies @ (scores @ influence.T) ** 2
            total += copies @ exposure
            squares += copies @ exposure**2
        return between, np.divide(total**2, squares, out=np.ones(self.size), where=squares > 0)

    def _log_posterior(self, strengths: Floats, prior: float) -> float:
        gaps = self._gaps(strengths)
        real = self.won @ np.logaddexp(0, -gaps) + (self.played - self.won) @ np.logaddexp(0, gaps)
        return -float(real + prior * np.logaddexp(-strengths / 2, strengths / 2).sum())

    def _curvature(self, strengths: Floats, prior: float, free: Ints) -> Floats:
        gaps = self._gaps(strengths)
        real = self._gram(self.played * _logistic(gaps) * _logistic(-gaps))
        if not prior and len(free) == self.size:
            return real + 1 / self.size  # Nothing else fixes the mean.
        whole = real + np.diag(prior * _logistic(strengths) * _logistic(-strengths))
        return np.asarray(whole[np.ix_(free, free)], dtype=float)

    def _gaps(self, strengths: Floats) -> Floats:
        return np.asarray((strengths[self.members] * self.shares).sum(axis=1))

    def _by_pairing(self, values: Floats) -> Floats:
        return _sums(self.pairing, values * self.copies[self.cluster], len(self.members))

    def _gram(self, weights: Floats) -> Floats:
        slots = self.members[:, :, None] * self.size + self.members[:, None, :]
        products = weights[:, None, None] * self.shares[:, :, None] * self.shares[:, None, :]
        return _sums(slots, products, self.size**2).reshape(self.size, self.size)


def _sums(slots: Ints, values: Floats, size: int) -> Floats:
    return np.asarray(np.bincount(slots.ravel(), values.ravel(), size), dtype=float)


def _logistic(values: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -values)))

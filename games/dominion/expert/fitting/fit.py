"""Fits the network of Dominion's `expert` in the light model, and overwrites the shipped weights.

Each plan first imitates a hand-written buy order. Then both improve by actor-critic, against each other, themselves and
Big Money with one card. Neither ever meets `bot` or `firstgame`.
"""

import json
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.dominion.expert import plans
from games.dominion.expert.fitting.practice import Practice
from games.dominion.expert.numbering import NOTHING
from games.dominion.expert.plans import HIDDEN, ROW_NAMES, UNIT, VALUE, WIDTH

Matrix = NDArray[np.float64]


class Stage(NamedTuple):
    """Each pair runs evenly from its first value to its second."""

    games: int
    games_per_step: int
    rate: tuple[float, float]
    engine_share: tuple[float, float]
    entropy_bonus: tuple[float, float]
    trace_decay: float = 0.97
    imitating: bool = False


STAGES = (
    Stage(30_000, 100, (0.02, 0.005), (0.3, 0.3), (0, 0), 0.92, imitating=True),
    Stage(200_000, 250, (0.004, 0.004), (0.3, 0.3), (0.004, 0.004), 0.92),
    Stage(3_000_000, 500, (0.015, 0.002), (0.25, 0.05), (0.003, 0.001)),
    Stage(2_000_000, 1000, (0.006, 0.001), (0.05, 0.05), (0.001, 0.0005)),
)
WEIGHT_DECAY = 0.002
# For each row that counts cards: the row, its place in `Practice.owned`, the copies before it, and the most it counts.
_COUNTING = np.array(
    [
        (row, first + card, copies.index(row), copies.count(row))
        for first, table in ((0, plans.OWN), (NOTHING, plans.RIVAL))
        for card, copies in enumerate(table)
        for row in sorted(set(copies))
    ]
).T


class Layer:
    """A table of weights under Adam."""

    def __init__(self, table: Matrix) -> None:
        self.table, self._momentum, self._spread = table, np.zeros_like(table), np.zeros_like(table)

    def step(self, gradient: Matrix, rate: float) -> None:
        self._momentum += 0.3 * (gradient - self._momentum)
        self._spread += 0.02 * (gradient * gradient - self._spread)
        # The constant keeps weights that are seldom used from wandering.
        self.table += rate * (self._momentum / (np.sqrt(self._spread) + 0.3) - WEIGHT_DECAY * self.table)

    def rounded(self) -> list[list[int]]:
        return list(np.rint(UNIT * self.table).astype(int).tolist())


def facts_of(practice: Practice) -> Matrix:
    """How often each row counted in each choice."""
    count = len(practice.taken)
    rows, cards, before, most = _COUNTING
    facts = np.zeros((count, len(ROW_NAMES)))
    facts[:, rows] = np.clip(np.frombuffer(practice.owned, np.uint8).reshape(count, -1)[:, cards] - before, 0, most)
    facts[np.arange(count)[:, None], np.frombuffer(practice.rows, np.uint16).reshape(count, -1)] = 1
    return facts


def slopes_of(practice: Practice, entropy_bonus: float) -> Matrix:
    """Which way each score of each choice should move."""
    every, odds, advantages = np.arange(len(practice.taken)), np.array(practice.odds), np.array(practice.advantages)
    offered, chances, taken = np.zeros((3, len(every), WIDTH))
    places = np.repeat(every, practice.option_counts), np.frombuffer(practice.options, np.uint8)
    offered[places], chances[places] = 1, odds / np.bincount(places[0], odds)[places[0]]
    taken[every, practice.taken] = 1
    if practice.imitating:  # Softened, so that every option is still tried afterwards.
        slopes = 0.2 * (0.95 * taken + 0.05 * offered / offered.sum(1, keepdims=True) - chances)
    else:
        surprises = -np.log(chances + 1e-12)
        surprises -= (chances * surprises).sum(1, keepdims=True)
        slopes = advantages[:, None] * (taken - chances) + entropy_bonus * chances * surprises
    slopes[:, VALUE] = advantages
    return np.asarray(slopes)


class Fit:
    def __init__(self) -> None:
        self.rng, noise = Random(0), np.random.default_rng(0)
        hidden = noise.uniform(-0.15, 0.15, (len(ROW_NAMES), HIDDEN))
        self.rows = Layer(np.hstack([np.zeros((len(ROW_NAMES), WIDTH)), hidden]))
        self.outputs = Layer(noise.uniform(-0.1, 0.1, (HIDDEN, WIDTH)))

    def network(self) -> plans.Network:
        return plans.Network(self.rows.rounded(), self.outputs.rounded())

    def improve(self, stage: Stage) -> None:
        ends = np.array([stage.rate, stage.engine_share, stage.entropy_bonus]).T
        for rate, engine_share, entropy_bonus in np.linspace(ends[0], ends[1], stage.games // stage.games_per_step):
            practice = Practice(self.network(), self.rng, engine_share, imitating=stage.imitating)
            for _ in range(stage.games_per_step):
                practice.play(stage.trace_decay)
            facts, slopes = facts_of(practice), slopes_of(practice, entropy_bonus)
            units = np.maximum(facts @ self.rows.table[:, WIDTH:], 0)
            self.rows.step(facts.T @ np.hstack([slopes, slopes @ self.outputs.table.T * (units > 0)]), rate)
            self.outputs.step(units.T @ slopes, rate / 2)

    def save(self) -> None:
        weights = dict(zip(ROW_NAMES + plans.UNIT_NAMES, self.rows.rounded() + self.outputs.rounded(), strict=True))
        text = json.dumps(weights, separators=(",", ":")).replace("],", "],\n")
        plans.WEIGHTS.write_text(text + "\n", encoding="utf-8")


def main() -> None:
    fit = Fit()
    for stage in STAGES:
        fit.improve(stage)
    fit.save()


if __name__ == "__main__":
    main()

"""Fits the value behind Monopoly Deal's `expert` to two-player self-play, by TD(lambda), and writes `fitted.json`.

It starts from random weights and never meets `bot`. Another machine's arithmetic may lead to other weights.
"""

import argparse
import json
import time
from collections import Counter, deque
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.monopoly_deal import MonopolyDeal
from games.monopoly_deal.expert.features import features
from games.monopoly_deal.expert.position import Position
from games.monopoly_deal.expert.rollout import RollOut
from games.monopoly_deal.expert.value import FITTED_FILE, UNIT, FittedValue
from games.monopoly_deal.settings import MonopolyDealSettings

FIRST_SEED = 1_000_000
SETTINGS = MonopolyDealSettings(max_turns=25)
UNITS = 33
"""The first is not rectified, and so is the linear term."""
LAMBDA = 0.8
EXPLORATION = 0.07
GAMES_A_ROUND = 500
ROUNDS_KEPT = 16
BATCH = 512
STEPS_A_ROUND = 1_200
DECAY = 0.02

Array = NDArray[Any]


class Explorer(RollOut):
    """Now and then plays at random, and notes each seat's positions."""

    def __init__(self, seed: int, value: FittedValue, held: Counter[str], unseen: Counter[str]) -> None:
        super().__init__(MonopolyDeal(seed, SETTINGS).state, value, Random(seed), careful=(0, 1))
        self.rows: tuple[list[bytes], ...] = ([], [])
        self.forgone: tuple[list[bool], ...] = ([], [])
        """True for the best outcome where chance chose another. It ends a line of play, and is not learnt from."""
        self._held, self._unseen = held, unseen

    def _rank(self, outcomes: Sequence[Position], seat: int) -> list[int]:
        ranking = super()._rank(outcomes, seat)
        if self._rng.random() < EXPLORATION and (other := self._rng.randrange(len(outcomes))):
            self.rows[seat].append(features(outcomes[ranking[0]], seat, 1 - seat))
            self.forgone[seat].append(True)
            ranking.insert(0, ranking.pop(other))
        return ranking

    def _reached(self, seat: int) -> None:
        self.rows[seat].append(features(self.position, seat, 1 - seat))
        self.forgone[seat].append(False)

    def _next_turn(self) -> None:
        if self._rng.random() < 0.1:
            hand = self.position.mover.properties + self.position.mover.others
            self._held.update(hand)
            self._unseen.update(self._rng.sample(self.pile, min(len(hand), len(self.pile))))
        super()._next_turn()


class Round(NamedTuple):
    rows: Array
    forgone: Array
    results: Array
    """After a seat's last position, its result; elsewhere -1."""


def self_play(seeds: range, value: FittedValue, held: Counter[str], unseen: Counter[str]) -> Round:
    rows, forgone, results = [], [], []
    for seed in seeds:
        game = Explorer(seed, value, held, unseen)
        for seat, result in enumerate([game.chance(0), game.chance(1)]):
            rows += game.rows[seat]
            forgone += game.forgone[seat]
            results += [-1.0] * (len(game.rows[seat]) - 1) + [result]
    return Round(np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1), np.array(forgone), np.array(results))


class Learner:
    """The network on standardised inputs, with AdamW."""

    def __init__(self, inputs: int) -> None:
        self.rng = np.random.default_rng(0)
        self.mean, self.spread = np.zeros(inputs, np.float32), np.ones(inputs, np.float32)
        start = self.rng.normal(0, 0.05, (inputs, UNITS)), np.zeros(UNITS), self.rng.normal(0, 0.05, UNITS)
        self.parts = [part.astype(np.float32) for part in start]
        self.parts[0][:, 0], self.parts[2][0] = 0, 1
        self.floors = np.array([-np.inf] + [0] * (UNITS - 1), np.float32)
        self.moments = [(np.zeros_like(part), np.zeros_like(part)) for part in self.parts]

    def forward(self, rows: Array) -> tuple[Array, Array, Array]:
        inputs = (rows - self.mean) / self.spread
        hidden = np.maximum(inputs @ self.parts[0] + self.parts[1], self.floors)
        return inputs, hidden, 0.5 + 0.5 * np.tanh(hidden @ self.parts[2] / 2)

    def targets(self, played: Round) -> Array:
        """Lambda-returns. Each pass carries them one position further back."""
        chances = self.forward(played.rows)[2]
        targets = chances
        for _ in range(24):
            following = np.roll((1 - LAMBDA) * chances + LAMBDA * targets, -1)
            targets = np.where(played.forgone, chances, np.where(played.results < 0, following, played.results))
        return targets[~played.forgone].astype(np.float32)

    def learn(self, rounds: Sequence[Round], rate: float) -> None:
        rows = np.concatenate([played.rows[~played.forgone] for played in rounds])
        targets = np.concatenate([self.targets(played) for played in rounds])
        for _ in range(min(STEPS_A_ROUND, 3 * len(rows) // BATCH)):
            batch = self.rng.integers(len(rows), size=BATCH)
            inputs, hidden, chances = self.forward(rows[batch])
            error = (chances - targets[batch]) / BATCH
            back = np.outer(error, self.parts[2]) * (hidden > self.floors)
            slopes = inputs.T @ back, back.sum(0), error @ hidden
            for part, slope, (first, second) in zip(self.parts, slopes, self.moments, strict=True):
                first += 0.1 * (slope - first)
                second += 0.01 * (slope * slope - second)
                part -= rate * (first / (np.sqrt(second) + 1e-6) + DECAY * part)

    def fitted(self, kept: dict[str, float]) -> dict[str, Any]:
        weights = self.parts[0] / self.spread[:, None]
        parts = {"weights": weights.T, "biases": self.parts[1] - self.mean @ weights, "outputs": self.parts[2]}
        return {"kept": kept} | {name: np.rint(part * UNIT).astype(int).tolist() for name, part in parts.items()}


def kept_ratios(held: Counter[str], unseen: Counter[str]) -> dict[str, float]:
    groups: dict[str, list[str]] = {}
    for name, card in SETTINGS.catalogue.cards.items():
        groups.setdefault(name if card.kind == "action" else card.kind, []).append(name)
    return {
        group: round((1 + sum(held[name] for name in names)) / (1 + sum(unseen[name] for name in names)), 2)
        for group, names in groups.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40, help=f"of {GAMES_A_ROUND} games; the first ten are shorter")
    parser.add_argument("--output", type=Path, default=FITTED_FILE)
    args = parser.parse_args()
    learner = Learner(len(features(Position.of(MonopolyDeal(0, SETTINGS).snapshot(0)), 0, 1)))
    rounds: deque[Round] = deque()
    held, unseen = Counter[str](), Counter[str]()
    for number in range(args.rounds):
        first = FIRST_SEED + number * GAMES_A_ROUND
        seeds = range(first, first + GAMES_A_ROUND * min(number + 1, 10) // 10)
        rounds.append(self_play(seeds, FittedValue(learner.fitted({})), held, unseen))
        while len(rounds) > min(2 + number // 2, ROUNDS_KEPT):
            rounds.popleft()
        if not number:
            learner.mean += rounds[0].rows.mean(0)
            learner.spread[:] = rounds[0].rows.std(0) + 0.5
        learner.learn(rounds, 0.003 * (1.03 - number / args.rounds))
        fitted = learner.fitted(kept_ratios(held, unseen))
        args.output.write_text(json.dumps(fitted, separators=(",", ":")).replace("],", "],\n") + "\n", encoding="utf-8")
        positions = len(rounds[-1].rows) / len(seeds)
        print(f"Round {number + 1}: {positions:.0f} positions a game, {time.process_time():.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()

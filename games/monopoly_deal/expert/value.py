"""A seat's chance of winning, from a small network that `benchmarks/bots/monopoly_deal_fit.py` fits to self-play."""

import functools
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from games.monopoly_deal.cards import SETS_TO_WIN
from games.monopoly_deal.expert.features import features, holdings_of
from games.monopoly_deal.expert.position import Position
from games.monopoly_deal.expert.progress import finish

FITTED_FILE = Path(__file__).with_name("fitted.json")
UNIT = 4096
"""Weights are whole multiples of one over this. Every sum is then exact, in whatever order a machine adds."""

_STANDING_SHARE = (1.0, 0.7, 0.5, 0.3, 0.15)
"""How far the standing replaces the network, by the number of turns that are left."""
_SURE = 30.0


class FittedValue:
    """One hidden layer of rectified units, beside a linear term."""

    def __init__(self, fitted: Mapping[str, Any]) -> None:
        self._weights = np.array(fitted["weights"], dtype=float).T / UNIT
        self._biases = np.array(fitted["biases"], dtype=float) / UNIT
        self._outputs = np.array(fitted["outputs"], dtype=float) / UNIT
        self._floors = np.array([-np.inf] + [0.0] * (len(self._biases) - 1))
        self.kept: Mapping[str, float] = fitted["kept"]
        """By action, or else by kind of card: how much likelier than others it is to be in a hand between turns."""

    def chances(self, positions: Sequence[Position], seat: int) -> list[float]:
        """The chance that `seat` wins from each of `positions`, judged without sight of any other hand."""
        odds_against = [0.0] * len(positions)
        for rival in range(len(positions[0].sides)):
            if rival != seat:
                rows = np.frombuffer(b"".join([features(each, seat, rival) for each in positions]), dtype=np.uint8)
                sums = rows.reshape(len(positions), -1).astype(float).dot(self._weights) + self._biases
                for at, lead in enumerate(np.maximum(sums, self._floors).dot(self._outputs).tolist()):
                    if positions[at].turns_left < len(_STANDING_SHARE):
                        lead = _near_the_limit(positions[at], seat, rival, lead)
                    odds_against[at] += math.exp(-lead if -_SURE < lead < _SURE else -math.copysign(_SURE, lead))
        chances = [1 / (1 + odds) for odds in odds_against]
        for at, position in enumerate(positions):
            table = holdings_of(position.deck, position.mover.piles)
            if position.current != seat:
                chances[at] *= 0 if table.full >= SETS_TO_WIN else 1 if table.progress.short else 0.01
            elif table.progress.at_least <= position.plays and finish(position) is not None:
                chances[at] = 1.0
        return chances


def standing(position: Position, seat: int) -> tuple[int, int]:
    """Full colours and the value on the table, which decide at the turn limit."""
    side = position.sides[seat]
    value = position.deck.value(side.bank) + sum(pile.value for pile in side.piles)
    return sum(pile.full for pile in side.piles), value


def _near_the_limit(position: Position, seat: int, rival: int, lead: float) -> float:
    (sets, value), (their_sets, their_value) = standing(position, seat), standing(position, rival)
    margin = value - their_value
    ahead = 2 * (sets - their_sets) + 1.5 * margin / (abs(margin) + 8)
    share = _STANDING_SHARE[position.turns_left]
    return share * ahead * (1 if position.turns_left else 4) + (1 - share) * lead


@functools.cache
def fitted_value() -> FittedValue:
    return FittedValue(json.loads(FITTED_FILE.read_text(encoding="utf-8")))

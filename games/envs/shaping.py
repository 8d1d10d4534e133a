"""Rewards on the way to the result, from the change in a seat's metrics."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from games._common.errors import InputError, brief, unknown
from games.game import AnyGame


class Shaping:
    """Pays each weight for every unit by which its metric has grown. One not yet measured counts as 0."""

    def __init__(self, game: type[AnyGame], weights: Mapping[str, Any]) -> None:
        if not isinstance(weights, Mapping):
            raise InputError(f"shaping: needs a weight for each metric, as in {{'name': 0.1}}, not {brief(weights)}.")
        visible = [name for name, metric in game.metric_definitions.items() if not metric.secret]
        for name, weight in weights.items():
            if name not in game.metric_definitions:
                raise InputError(f"shaping: {unknown('metric', name, visible)}")
            if name not in visible:
                raise InputError(f"shaping: {name} depends on secrets, which a reward would give away. Leave it out.")
            if not isinstance(weight, Real) or not math.isfinite(weight):
                raise InputError(f"shaping: {name}: needs a number, not {brief(weight)}.")
        self._weights = {name: float(weight) for name, weight in weights.items()}
        self._worth = 0.0

    def gain(self, metrics: Mapping[str, float | None]) -> float:
        """Since the last call."""
        before, self._worth = self._worth, sum(w * (metrics[name] or 0.0) for name, w in self._weights.items())
        return self._worth - before

"""For compatibility only: `.conduct`, under which release 0.1 gave a player's totals. New code reads `.totals`."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from agent_eval.records.totals import Totals

_UNCHANGED = {"matches", "decisions", "calls", "fallbacks", "forfeits", "cost_usd", "cost_per_match"}
_UNCHANGED |= {"fault_rate", "fallback_rate", "forfeit_rate", "flagged", "main_fault"}


@dataclass
class Conduct:
    """A view of `Totals` with the members and meanings of release 0.1."""

    _totals: Totals

    def __getattr__(self, name: str) -> Any:
        return getattr(self._totals, name) if name in _UNCHANGED else object.__getattribute__(self, name)

    @property
    def faults(self) -> Counter[str]:
        return Counter(self._totals.faults)

    @property
    def seconds(self) -> float:
        return self._totals.latency

    @property
    def latency(self) -> float | None:
        """Seconds per decision."""
        return self._totals.seconds_per_decision

    def add(self, other: "Conduct") -> None:
        self._totals = Totals.of([self._totals, other._totals])

"""What a player's answers cost, and how often they could not be used."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from agent_eval.records.trajectory import Summary
from games.game import ratio

FAULTS = ("cut_off", "refused", "unreadable", "illegal")
FALLBACK_LIMIT = 0.05


@dataclass
class Conduct:
    """Totals over every seat that a player held. A rate with nothing to divide by is `None`."""

    matches: int = 0
    decisions: int = 0
    calls: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    fallbacks: int = 0
    forfeits: int = 0
    seconds: float = 0.0
    cost_usd: float | None = 0.0
    """`None` if the price of any call is unknown."""

    @classmethod
    def of(cls, summary: Summary, seats: list[int]) -> Self:
        """One player's seats in one match."""
        total = cls(matches=1, forfeits=int(summary.forfeited in seats))
        for usage in (summary.seats[seat].usage for seat in seats):
            total.add(
                cls(
                    decisions=usage.decisions,
                    calls=usage.calls,
                    faults=Counter(usage.faults),
                    fallbacks=usage.fallbacks,
                    seconds=usage.latency,
                    cost_usd=usage.cost_usd,
                )
            )
        return total

    def add(self, other: "Conduct") -> None:
        self.matches += other.matches
        self.decisions += other.decisions
        self.calls += other.calls
        self.faults.update(other.faults)
        self.fallbacks += other.fallbacks
        self.forfeits += other.forfeits
        self.seconds += other.seconds
        self.cost_usd = None if self.cost_usd is None or other.cost_usd is None else self.cost_usd + other.cost_usd

    @property
    def latency(self) -> float | None:
        """Seconds per decision."""
        return ratio(self.seconds, self.decisions)

    @property
    def cost_per_match(self) -> float | None:
        return None if self.cost_usd is None else ratio(self.cost_usd, self.matches)

    def fault_rate(self, fault: str) -> float | None:
        """The share of replies with one of `FAULTS`."""
        return ratio(self.faults[fault], self.calls)

    @property
    def fallback_rate(self) -> float | None:
        """The share of decisions made at random on the player's behalf."""
        return ratio(self.fallbacks, self.decisions)

    @property
    def forfeit_rate(self) -> float | None:
        return ratio(self.forfeits, self.matches)

    @property
    def flagged(self) -> bool:
        """So many decisions were fallbacks that the rating is partly that of random play."""
        return (self.fallback_rate or 0) > FALLBACK_LIMIT

    @property
    def main_fault(self) -> str | None:
        return max(FAULTS, key=self.faults.__getitem__) if self.faults.total() else None

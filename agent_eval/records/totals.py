"""One player's results and usage, summed over matches."""

from collections.abc import Collection, Iterable
from typing import Self

from agent_eval.records.trajectory import Summary, Usage
from games.game import ratio

FAULTS = ("cut_off", "refused", "unreadable", "illegal", "ambiguous")
FALLBACK_LIMIT = 0.05


class Totals(Usage):
    """Over every seat that a player held. A rate with nothing to divide by is `None`."""

    matches: int = 0
    forfeits: int = 0
    outcomes: dict[str, int] = {"win": 0, "draw": 0, "loss": 0}  # noqa: RUF012
    """A team wins once, however many of its seats the player held."""
    score: float = 0.0
    """The sum of the scores that go with `outcomes`."""

    @classmethod
    def of(cls, parts: Iterable["Totals"]) -> Self:
        """The sum of `parts`."""
        whole = cls()
        for part in parts:
            whole.add(part)
            whole.matches += part.matches
            whole.forfeits += part.forfeits
            whole.score += part.score
            whole.outcomes = {name: count + part.outcomes[name] for name, count in whole.outcomes.items()}
        return whole

    def count(self, summary: Summary, seats: Collection[int]) -> None:
        """Add the match in `summary`, in which the player held these `seats`."""
        self.matches += 1
        self.forfeits += summary.forfeited in seats
        sides = set()
        for seat in (summary.seats[number] for number in seats):
            self.add(seat.usage)
            if seat.side not in sides:
                sides.add(seat.side)
                self.outcomes[seat.outcome] += 1
                self.score += seat.score

    @property
    def mean_score(self) -> float | None:
        return ratio(self.score, sum(self.outcomes.values()))

    @property
    def seconds_per_decision(self) -> float | None:
        return ratio(self.latency, self.decisions)

    @property
    def cost_per_match(self) -> float | None:
        return None if self.cost_usd is None else ratio(self.cost_usd, self.matches)

    def fault_rate(self, fault: str) -> float | None:
        """The share of replies with this `fault`: `cut_off`, `refused`, `unreadable`, `illegal` or `ambiguous`."""
        return ratio(self.faults.get(fault, 0), self.calls)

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
        return max(FAULTS, key=lambda fault: self.faults.get(fault, 0)) if self.invalid_replies else None

"""How a match ended."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

Outcome = Literal["win", "loss", "draw"]


@dataclass(frozen=True, slots=True)
class Result:
    """One entry per seat. Rank 1 is best, and equals share a rank."""

    outcomes: tuple[Outcome, ...]
    scores: tuple[float, ...]
    ranks: tuple[int, ...]
    reason: str
    truncated: bool = False
    """A limit ended the match, not the rules."""
    forfeited: int | None = None
    """The seat that ended the match by forfeit."""

    @classmethod
    def ranked(
        cls, scores: Sequence[float], reason: str, *, by: Sequence[Any] | None = None, truncated: bool = False
    ) -> Self:
        """The highest of `scores` wins, or of `by` if given. Seats that share first place draw.

        `reason` says how the match ended, and `truncated` that a limit ended it.
        """
        keys = scores if by is None else by
        ranks = tuple(1 + sum(other > key for other in keys) for key in keys)
        first: Outcome = "win" if ranks.count(1) == 1 else "draw"
        return cls(tuple(first if rank == 1 else "loss" for rank in ranks), tuple(scores), ranks, reason, truncated)

    @classmethod
    def won_by(cls, winners: Collection[int], scores: Sequence[float], reason: str, *, truncated: bool = False) -> Self:
        """The seats in `winners` win together and the others lose. With no winner, all draw.

        `scores` has one per seat, `reason` says how the match ended, and `truncated` that a limit ended it.
        """
        seats = range(len(scores))
        rest: Outcome = "loss" if winners else "draw"
        outcomes = tuple[Outcome, ...]("win" if seat in winners else rest for seat in seats)
        ranks = tuple(1 if seat in winners else len(winners) + 1 for seat in seats)
        return cls(outcomes, tuple(scores), ranks, reason, truncated)

"""The end of a match in a series: each entrant with memory revises its notes."""

import asyncio
from collections.abc import Sequence
from typing import Protocol, cast

from agent_eval.records.trajectory import Entrant, Series
from octathlon.match.loop import SeatDriver


class Learner(Protocol):
    async def revised_notes(self) -> str: ...


def notes_for(entrant: Entrant, series: Series | None) -> str:
    return series.read.get(entrant.key, "") if series else ""


async def concluded(series: Series | None, entrants: Sequence[Entrant], drivers: Sequence[SeatDriver]) -> Series | None:
    """An entrant with several seats writes from its first alone, so that no notes join what two seats saw."""
    if series is None:
        return None
    learners: dict[str, Learner] = {}
    for entrant, driver in zip(entrants, drivers, strict=True):
        if entrant.learns:
            learners.setdefault(entrant.key, cast(Learner, driver))
    # One failure must not abandon the replies that others are being paid for.
    outcomes = await asyncio.gather(*(one.revised_notes() for one in learners.values()), return_exceptions=True)
    written = dict(series.read)
    for key, outcome in zip(learners, outcomes, strict=True):
        if isinstance(outcome, BaseException):
            raise outcome
        written[key] = outcome
    return series.model_copy(update={"written": written})

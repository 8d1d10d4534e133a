"""What a run tells its caller while it goes. Nothing below the command line prints."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from agent_eval.records.trajectory import Usage
from games._common.text import printable
from games._common.wording import counted, dollars

PROGRESS_SECONDS = 0.25
"""The time from one `Progress` to the next."""


@dataclass(frozen=True)
class Notice:
    """A sentence for the user. A `note` informs, a `warning` asks for attention, and an `error` reports a failure."""

    message: str
    level: Literal["note", "warning", "error"] = "warning"


@dataclass(frozen=True)
class ModelProgress:
    """One model's calls in this run."""

    label: str
    usage: Usage
    stopped: bool
    waiting: int
    """Calls that wait on its rate limit."""
    retrying: int
    """Calls that wait to be sent again, the latest of them after `last_fault`."""
    last_fault: str
    failing: bool
    """No reply has come since that fault."""

    def __str__(self) -> str:
        parts = [counted(self.usage.calls, "call"), f"cost {dollars(self.usage.cost_usd)}"]
        if self.stopped:
            parts.append("stopped")
        if self.waiting:
            parts.append(f"{self.waiting} waiting on its rate limit")
        if self.retrying:
            parts.append(f"{self.retrying} waiting to retry: {' '.join(self.last_fault.split())}")
        return printable(f"{self.label}: {', '.join(parts)}")


@dataclass(frozen=True)
class Progress:
    """A run at one moment. One is sent a few times a second, and a last one with `ended` set."""

    done: int
    """Finished matches, those of earlier runs included."""
    total: int
    in_play: int
    seconds: float
    spent_usd: float
    """The most that these matches have cost so far."""
    budget_usd: float | None
    held: int
    """Calls that wait for room in the budget."""
    models: tuple[ModelProgress, ...]
    ended: bool = False

    def __str__(self) -> str:
        parts = [f"{self.done:,}/{self.total:,} matches", f"{self.in_play} in play"]
        if self.budget_usd is not None:
            held = f" ({counted(self.held, 'call')} held)" if self.held else ""
            parts.append(f"{dollars(self.spent_usd)} of {dollars(self.budget_usd)}{held}")
        return ", ".join([*parts, str(datetime.timedelta(seconds=round(self.seconds)))])


Event = Notice | Progress
Listener = Callable[[Event], None]

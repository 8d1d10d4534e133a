"""What a worker and the coordinator say to each other."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from agent_eval.records.trajectory import Summary
from agent_manager.calls import Reply

Cause = Literal["setup", "provider", "budget", "crash", "disk", "interrupted"]
SENT_BY_AGENT = "agent"
"""Starts the `provider` of a call that an agent sent itself."""


class Halted(BaseException):
    """A match cannot go on now. It stays resumable. Not an `Exception`, so that no user's agent swallows it."""

    def __init__(self, cause: Cause, message: str, detail: str = "") -> None:
        super().__init__(cause, message, detail)
        self.cause = cause
        self.message = message
        self.detail = detail


class CallId(NamedTuple):
    match_id: str
    player: str
    """The player's key."""
    key: str
    """The same for the same request at the same point of the match; the journal files the reply under it."""
    start: float | None = None
    """For a user's agent: the seconds into its decision at which the call starts."""


@dataclass(frozen=True, slots=True)
class CallFailure:
    message: str
    permanent: bool = False
    retry_after: float | None = None
    rate_limited: bool = False
    maybe_billed: bool = False
    retry: bool = True
    """False for an error in the agent's own code, which goes back to the agent."""
    doubtful: bool = False
    """It is `permanent` only if the model has not been answering."""


@dataclass(frozen=True, slots=True)
class Finished:
    summary: Summary
    files: Mapping[str, bytes]
    """Contents by suffix: the trajectory's `.json`, and perhaps a `.log` and the engine's own."""
    unused_replies: int = 0
    """Journaled replies whose questions never came up again."""
    decided_without_calls: Collection[str] = ()
    """The keys of the models whose agents made a decision with no recorded call."""


@dataclass
class Journaled:
    """What a match's journal holds."""

    replies: dict[str, Reply] = field(default_factory=dict)
    unsettled_usd: float = 0.0
    """The worst case of calls that were sent and never answered."""
    read_earlier: list[str] = field(default_factory=list)
    """The keys of the replies that were saved under an earlier version of the reader."""
    repeated: list[Reply] = field(default_factory=list)
    """Further replies to the same questions, from journals that were written apart."""
    starts: dict[str, float] = field(default_factory=dict)
    """The `CallId.start` of each reply that has one."""

    @property
    def lost_usd(self) -> float:
        return self.unsettled_usd + sum(reply.cost_usd or 0.0 for reply in self.repeated)


class Scheduler(Protocol):
    """The coordinator, as a worker sees it. Any method may raise `Halted`."""

    async def admit(self, call: CallId, most_input_tokens: int) -> None:
        """Wait until the limits and the budget allow one attempt."""

    async def settle(self, call: CallId, reply: Reply) -> float:
        """Return once the reply is in the journal, with the worst that it may have cost if it does not say."""

    async def fail(self, call: CallId, failure: CallFailure) -> float:
        """Return when it is time to try again, with the worst that the attempt may have cost."""

"""What passes between an agent and a model, whoever provides it."""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Protocol

from games import Answer

Stop = Literal["complete", "cut_off", "refused"]
Fault = Literal["unreadable", "ambiguous", "illegal", "cut_off", "refused"]


@dataclass(frozen=True, slots=True)
class Tool:
    """A function that a model may ask to have called."""

    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON schema."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """As the model wrote them, which need not be JSON."""

    def parsed(self) -> dict[str, Any] | None:
        """The arguments, or `None` unless they are a JSON object."""
        try:
            arguments = json.loads(self.arguments)
        except (ValueError, RecursionError):
            return None
        return arguments if isinstance(arguments, dict) else None


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    text: str
    png: bytes | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    reasoning_state: str = ""
    """That of the `Reply` which this assistant's turn repeats."""
    call_id: str = ""
    """The tool call that a tool's message answers."""


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    """The stable prefix, which providers can cache."""
    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None = None
    """The shape of a good reply, or of a call to the first tool. The provider decides whether it can be enforced."""
    tools: tuple[Tool, ...] = ()
    ongoing: bool = False
    """Later requests will start with these messages, so they are worth caching."""


@dataclass(frozen=True)  # Without slots, since each is pickled, and with them that is slow.
class Reply:
    text: str
    stop: Stop = "complete"
    reasoning: str = ""
    input_tokens: int = 0
    """All of them, cached ones included."""
    output_tokens: int = 0
    """All of them, reasoning included."""
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cost_usd: float | None = None
    """`None` means unknown, which is not zero."""
    latency: float = 0.0
    """Seconds for the attempt that succeeded. Our queue and failed attempts are no part of it."""
    model: str = ""
    """The model that says it answered."""
    provider: str = ""
    dropped: tuple[str, ...] = ()
    """Parameters that the provider refused and that this call went without."""
    rates: tuple[float, ...] = ()
    """What gave `cost_usd`, if a price did: dollars per million input, output, cached and cache-written tokens."""
    cache_write_tokens: int = 0
    """The input tokens that were written to the provider's cache, which some charge extra for."""
    tool_calls: tuple[ToolCall, ...] = ()
    reasoning_state: str = ""
    """Where the request had tools or was ongoing: the turn as this model, and no other, needs it back. It is opaque."""
    retries: int = 0
    """The attempts at this call that the provider failed, in the run that got the reply."""


REPLY_FIELDS = tuple(field.name for field in fields(Reply))


@dataclass(frozen=True)
class ReadEarlier(Reply):
    """A saved reply that an earlier release has acted on, and read otherwise than this one would."""

    read_as: str | None = None
    """The part that it took for the answer, or `None` if it asked again."""


@dataclass(slots=True)
class Exchange:
    """One call and what the agent made of it. All of it goes into the trajectory and none of it to another seat."""

    purpose: str
    request: Request
    reply: Reply
    explanation: str = ""
    fault: Fault | None = None
    """Set by the agent when the reply is the player's fault; it then counts in `invalid_replies`."""
    reason: str = ""
    answer: Answer | None = field(default=None, init=False)
    """The legal answer that the agent read in the reply, if any."""


class Model(Protocol):
    """What an agent calls. In a run, each reply is journaled, so a repeated run asks for nothing twice."""

    async def ask(self, request: Request, purpose: str = "move") -> Exchange:
        """Send `request` to the model. `purpose` labels the call in the trajectory."""
        ...

    async def ask_through(
        self, send: Callable[[Request], Awaitable[Reply]], request: Request, purpose: str = "move"
    ) -> Exchange:
        """Like `ask`, but your own `send` gets the `request`, and returns a `Reply` with its text and tokens.

        The call is limited, capped, journaled and recorded under `purpose`, and a resumed run does not repeat it.
        Unless the reply has a `cost_usd`, its tokens are priced as this model's.
        """
        ...


class ProviderFault(Exception):
    """The provider failed in a way that may pass. It is retried, and is never a move."""

    def __init__(
        self, message: str, *, retry_after: float | None = None, rate_limited: bool = False, maybe_billed: bool = False
    ) -> None:
        """`message` says what failed. `retry_after` is the wait that the provider asked for, in seconds.

        `rate_limited` marks too many requests, and `maybe_billed` a call that may have been charged for.
        """
        super().__init__(message)
        self.retry_after = retry_after
        self.rate_limited = rate_limited
        self.maybe_billed = maybe_billed
        """The provider may have done the work, as after a time-out or a broken body."""


class SetupFault(Exception):
    """Retrying cannot help. The message names the cause and the fix, and holds no key."""


class DoubtfulSetupFault(SetupFault):
    """It looks like a fault in the set-up, but from a model that has been answering it may be the provider's slip."""

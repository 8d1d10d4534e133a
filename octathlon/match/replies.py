"""Where a seat's replies come from: the match's journal if they are in it, and otherwise the provider."""

import asyncio
import functools
import hashlib
import json
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import astuple, replace

from agent_manager.calls import DoubtfulSetupFault, ProviderFault, ReadEarlier, Reply, Request, SetupFault
from octathlon.match.earlier_readings import Readings, next_try
from octathlon.match.loop import next_stage
from octathlon.match.messages import CallFailure, CallId, Halted, Journaled, Scheduler

FRAMING_TOKENS = 500
_TOOL_FRAMING_TOKENS = 1_000
_TURN_FRAMING_TOKENS = 20
_MOST_TOKENS_PER_IMAGE = 50_000

Send = Callable[[Request], Awaitable[Reply]]
ReplySource = Callable[[int, Request], Awaitable[Reply]]
"""Answers a request made during a seat's nth decision."""


@functools.lru_cache(maxsize=1024)
def _opening(system: str) -> tuple["hashlib._Hash", int]:
    """The hash and the size of a request as far as its system prompt, which is most of it, and repeats."""
    content = f"[{json.dumps(system)}, ".encode()
    return hashlib.sha256(content), len(content)


def _beyond_text(request: Request) -> bytes:
    """The tools, calls and reasoning in a request. Only requests that can hold any have this in their hash."""
    tools = [(tool.name, tool.description, tool.parameters) for tool in request.tools]
    turns = [(m.reasoning_state or list(map(astuple, m.tool_calls)), m.call_id) for m in request.messages]
    return json.dumps([request.ongoing, tools, turns]).encode()


class MatchReplies:
    """A reply is filed under its seat, its decision and a hash of its request, so it never answers another question."""

    def __init__(
        self, match_id: str, journaled: Journaled, scheduler: Scheduler, readings: Readings | None = None
    ) -> None:
        self.used: list[str] = []
        self._saved, self._readings = journaled.replies, readings or {}
        self._retries: dict[str, str | None] = {}
        self.unused = dict(journaled.replies)
        self.starts = journaled.starts
        self.scheduler = scheduler
        self._match_id = match_id
        self._unanswered_usd = journaled.lost_usd
        self._asked: Counter[str] = Counter()
        self._abandoned: list[asyncio.Task[Reply]] = []
        self._awaited: set[asyncio.Task[Reply]] = set()
        self._over = False

    @property
    def lost_usd(self) -> float:
        return round(self._unanswered_usd + sum(reply.cost_usd or 0.0 for reply in self.unused.values()), 10)

    def call_id(self, player: str, seat: int, decision: int, content_hash: str) -> CallId:
        key = f"{seat}/{decision}/{content_hash[:16]}"
        self._asked[key] += 1
        return CallId(self._match_id, player, f"{key}/{self._asked[key]}")

    def source(self, player: str, send: Send, seat: int) -> ReplySource:
        """For our own agent, which never stops waiting for a call."""

        async def reply(decision: int, request: Request) -> Reply:
            call, most_input_tokens = self.identify(player, seat, decision, request)
            return self._journaled(call) or await self._call(call, send, request, most_input_tokens)

        return reply

    def identify(
        self, player: str, seat: int, decision: int, request: Request, route: bytes = b""
    ) -> tuple[CallId, int]:
        """The call's id, and the most tokens that its request can have. `route` sets apart the ways of sending it."""
        turns = json.dumps([(message.role, message.text) for message in request.messages])
        rest = f"{turns}, {json.dumps(request.schema)}]".encode()
        if request.tools or request.ongoing:
            rest += _beyond_text(request)
        images = [message.png for message in request.messages if message.png]
        opening, size = _opening(request.system)
        whole = opening.copy()
        whole.update(b"".join([rest, *images, route]))
        call = self.call_id(player, seat, decision, whole.hexdigest())
        if request.tools or request.ongoing:
            size += _TOOL_FRAMING_TOKENS * bool(request.tools) + _TURN_FRAMING_TOKENS * len(request.messages)
        # No tokenizer makes more than one token of a byte.
        return call, size + len(rest) + FRAMING_TOKENS + len(images) * _MOST_TOKENS_PER_IMAGE

    async def answer(self, call: CallId, send: Send, request: Request, most_input_tokens: int) -> Reply:
        if saved := self._journaled(call):
            return saved
        if self._over:
            raise Halted("interrupted", "the match is over")
        # An agent may stop waiting. Its call still has to be journaled, and to give back its place and reservation.
        calling = asyncio.create_task(self._call(call, send, request, most_input_tokens))
        self._awaited.add(calling)
        try:
            return await asyncio.shield(calling)
        except asyncio.CancelledError:
            self._abandoned.append(calling)
            raise
        finally:
            self._awaited.discard(calling)

    async def count_abandoned(self) -> None:
        """Allow no more calls, and wait for those that an agent gave up on or left behind, since they are paid for."""
        self._over = True
        outcomes = await asyncio.gather(*self._abandoned, *self._awaited, return_exceptions=True)
        self._unanswered_usd += sum(reply.cost_usd or 0.0 for reply in outcomes if isinstance(reply, Reply))

    async def aclose(self) -> None:
        left = [*self._abandoned, *self._awaited]
        for calling in left:
            calling.cancel()
        await asyncio.gather(*left, return_exceptions=True)

    def _journaled(self, call: CallId) -> Reply | None:
        decision = call.key.rsplit("/", 2)[0]  # With its seat.
        # A retry's hash covers the reason given, which an earlier reader may have worded otherwise.
        if (key := self._retries.pop(decision, None) or call.key) not in self.unused:
            return None
        self.used.append(key)
        if key not in self._readings:
            return self.unused.pop(key)
        if self._readings[key] is None:
            self._retries[decision] = next_try(key, self._saved)
        return ReadEarlier(**vars(self.unused.pop(key)), read_as=self._readings[key])

    async def _call(self, call: CallId, send: Send, request: Request, most_input_tokens: int) -> Reply:
        retries = 0
        while True:
            await next_stage()
            await self.scheduler.admit(call, most_input_tokens)
            await next_stage()
            try:
                reply = await send(request)
            except SetupFault as fault:
                failure = CallFailure(str(fault), permanent=True, doubtful=isinstance(fault, DoubtfulSetupFault))
            except ProviderFault as fault:
                failure = CallFailure(str(fault), False, fault.retry_after, fault.rate_limited, fault.maybe_billed)
            except Exception:
                await self._fail(call, CallFailure("", maybe_billed=True, retry=False))
                raise
            else:
                reply = replace(reply, retries=retries) if retries else reply
                unpriced = await self.scheduler.settle(call, reply)
                self._unanswered_usd += unpriced
                await next_stage()
                return reply
            await self._fail(call, failure)
            retries += 1

    async def _fail(self, call: CallId, failure: CallFailure) -> None:
        lost = await self.scheduler.fail(call, failure)
        self._unanswered_usd += lost

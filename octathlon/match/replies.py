"""Where a seat's replies come from: the match's journal if they are in it, and otherwise the provider."""

import asyncio
import functools
import hashlib
import json
from collections import Counter

from agent_manager.calls import ProviderFault, ReadEarlier, Reply, Request, SetupFault
from agent_manager.providers import Client
from octathlon.match.earlier_readings import Readings, next_try
from octathlon.match.messages import CallFailure, CallId, Journaled, Scheduler

_FRAMING_TOKENS = 500
_MOST_TOKENS_PER_IMAGE = 50_000
_quoted = functools.lru_cache(maxsize=1024)(json.dumps)  # The system prompt is most of a request, and repeats.


class MatchReplies:
    """A reply is filed under its seat, its decision and a hash of its request, so it never answers another question."""

    def __init__(
        self, match_id: str, journaled: Journaled, scheduler: Scheduler, readings: Readings | None = None
    ) -> None:
        self.used: list[str] = []
        self._saved, self._readings = journaled.replies, readings or {}
        self._retries: dict[tuple[int, int], str | None] = {}
        self.unused = dict(journaled.replies)
        self.scheduler = scheduler
        self._match_id = match_id
        self._unanswered_usd = journaled.unsettled_usd
        self._asked: Counter[str] = Counter()
        self._abandoned: list[asyncio.Task[Reply]] = []

    @property
    def lost_usd(self) -> float:
        return round(self._unanswered_usd + sum(reply.cost_usd or 0.0 for reply in self.unused.values()), 10)

    def call_id(self, player: str, seat: int, decision: int, content: bytes) -> CallId:
        key = f"{seat}/{decision}/{hashlib.sha256(content).hexdigest()[:16]}"
        self._asked[key] += 1
        return CallId(self._match_id, player, f"{key}/{self._asked[key]}")

    async def reply(self, player: str, client: Client, seat: int, decision: int, request: Request) -> Reply:
        turns = json.dumps([(message.role, message.text) for message in request.messages])
        content = f"[{_quoted(request.system)}, {turns}, {json.dumps(request.schema)}]".encode()
        images = [message.png for message in request.messages if message.png]
        call = self.call_id(player, seat, decision, b"".join([content, *images]))
        # A retry's hash covers the reason given, which an earlier reader may have worded otherwise.
        if (key := self._retries.pop((seat, decision), None) or call.key) in self.unused:
            self.used.append(key)
            if key not in self._readings:
                return self.unused.pop(key)
            if self._readings[key] is None:
                self._retries[seat, decision] = next_try(key, self._saved)
            return ReadEarlier(**vars(self.unused.pop(key)), read_as=self._readings[key])
        # No tokenizer makes more than one token of a byte.
        most_input_tokens = len(content) + _FRAMING_TOKENS + len(images) * _MOST_TOKENS_PER_IMAGE
        # An agent may stop waiting. Its call still has to be journaled, and to give back its place and reservation.
        calling = asyncio.create_task(self._call(call, client, request, most_input_tokens))
        try:
            return await asyncio.shield(calling)
        except asyncio.CancelledError:
            self._abandoned.append(calling)
            raise

    async def count_abandoned(self) -> None:
        """Wait for the calls that an agent gave up on, since they are paid for."""
        outcomes = await asyncio.gather(*self._abandoned, return_exceptions=True)
        self._unanswered_usd += sum(reply.cost_usd or 0.0 for reply in outcomes if isinstance(reply, Reply))

    async def aclose(self) -> None:
        for calling in self._abandoned:
            calling.cancel()
        await asyncio.gather(*self._abandoned, return_exceptions=True)

    async def _call(self, call: CallId, client: Client, request: Request, most_input_tokens: int) -> Reply:
        while True:
            await self.scheduler.admit(call, most_input_tokens)
            outcome = await _attempt(client, request)
            if isinstance(outcome, Reply):
                unpriced = await self.scheduler.settle(call, outcome)
                self._unanswered_usd += unpriced
                return outcome
            lost = await self.scheduler.fail(call, outcome)
            self._unanswered_usd += lost


async def _attempt(client: Client, request: Request) -> Reply | CallFailure:
    try:
        return await client.complete(request)
    except SetupFault as fault:
        return CallFailure(str(fault), permanent=True)
    except ProviderFault as fault:
        return CallFailure(
            str(fault), retry_after=fault.retry_after, rate_limited=fault.rate_limited, maybe_billed=fault.maybe_billed
        )

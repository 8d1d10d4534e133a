"""One attempt at one call, ending in a reply, a `ProviderFault` or a `SetupFault`."""

import asyncio
import itertools
import json
import re
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json

from agent_manager.calls import ProviderFault, Reply, Request, ToolCall
from agent_manager.providers import bodies, completions, turns
from agent_manager.providers.catalog import PROVIDERS
from agent_manager.providers.completions import Completion, TokenCounts
from agent_manager.providers.config import ModelConfig
from agent_manager.providers.failures import MAX_QUOTE, ErrorResponse
from agent_manager.providers.prices import FREE
from games._common.text import printable

if TYPE_CHECKING:
    from agent_manager.providers.transport import HttpResponse

# Anything shorter is a placeholder such as "EMPTY" or "1", and hiding it would rewrite honest replies.
MIN_SECRET_LENGTH = 8
_READERS = {
    "chat": completions.read_chat,
    "responses": completions.read_responses,
    "messages": completions.read_messages,
}
_NO_USAGE = TokenCounts(0, 0, 0, 0, 0)
# A model can stop in the middle of an emoji, and the parser refuses the half that is left.
_HALF_PAIR = re.compile(rb"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))", re.IGNORECASE)

# aiohttp's errors quote a proxy's address with its password.
_LOGIN = re.compile("://.*@")


def connect(config: ModelConfig) -> "Client":
    """A client for the model in `config`, for use on one event loop. It opens no connection until its first call."""
    return Client(config.resolved())


class Client:
    def __init__(self, config: ModelConfig) -> None:
        from agent_manager.providers.transport import Transport

        self._config = config
        self._transport = Transport(config)
        self._tariff = config.tariff()
        self._read = _READERS[PROVIDERS[config.provider_name].api]
        self._key = config.api_key.get_secret_value() if config.api_key else ""
        self._dropped: frozenset[str] = frozenset()
        # One form's schema says nothing of another's; otherwise results would depend on which form came first.
        self._refused_schemas: set[int] = set()

    async def complete(self, request: Request) -> Reply:
        """Make one attempt at `request`. Raises only `ProviderFault` or `SetupFault`."""
        try:
            async with asyncio.timeout(self._config.timeout):
                return await self._negotiate(request)
        except TimeoutError:
            message = f"{self._config.provider}: no reply within the `timeout` of {self._config.timeout:g} s"
            raise ProviderFault(message, maybe_billed=True) from None

    async def aclose(self) -> None:
        """Close the client's connections."""
        await self._transport.aclose()

    async def _negotiate(self, request: Request) -> Reply:
        """Call, leaving out optional parameters for as long as the provider objects to one."""
        dropped = self._dropped
        if self._refused_schemas and hash(json.dumps(request.schema)) in self._refused_schemas:
            dropped |= {bodies.SCHEMA}
        wanted = sending = bodies.optional_parameters(self._config, request) - dropped
        # For a provider that does not say what it objects to: every smaller set, the largest first.
        doubted = wanted - {bodies.STREAM}
        guesses = (kept for n in reversed(range(len(doubted))) for kept in itertools.combinations(sorted(doubted), n))
        while True:
            outcome = await self._attempt(request, sending, (dropped | (wanted - sending)) - {bodies.THINKING_DISABLED})
            if isinstance(outcome, Reply):
                # Only a call that then succeeds shows that the parameter was the cause.
                self._dropped |= wanted - sending - {bodies.SCHEMA}
                if bodies.SCHEMA in wanted - sending:
                    self._refused_schemas.add(hash(json.dumps(request.schema)))
                return outcome
            if name := outcome.refused(sending):
                sending -= {name}
            elif outcome.refuses_unnamed and (guess := next(guesses, None)) is not None:
                sending = frozenset(guess) | (sending - doubted)
            else:
                raise outcome.fault(self._config, self._quote(outcome.message))

    async def _attempt(
        self, request: Request, optional: frozenset[str], dropped: frozenset[str]
    ) -> Reply | ErrorResponse:
        body = bodies.build(self._config, request, optional)
        started = time.perf_counter()
        response = await self._post(body)
        latency = time.perf_counter() - started
        succeeded = 200 <= response.status < 300
        data: Any
        try:
            data = from_json(_HALF_PAIR.sub(_whole_characters, response.content))
        except ValueError as error:
            if succeeded:
                raise self._broken(f"it is not usable JSON ({error}): {response.text}") from None
            data = None
        if (held := _error_in(data)) or not succeeded:
            failure = ErrorResponse.read(response.status, response.headers, held or data, response.text)
            if failure.stop is None:
                return failure
            # An error has no counts, so the cost is unknown unless the model never ran.
            ended = Completion("", failure.generated, failure.stop, _NO_USAGE if failure.free else None)
            return self._reply(ended, {}, latency, dropped)
        try:
            completion = self._read(data, body)
        except completions.MALFORMED as error:
            reason = error if isinstance(error, ValueError) else "it has an unexpected shape"
            raise self._broken(f"{reason}: {response.text}") from None
        reply = self._reply(completion, data, latency, dropped)
        return self._with_turn(reply, completion) if request.tools or request.ongoing else reply

    def _with_turn(self, reply: Reply, completion: Completion) -> Reply:
        """A turn that did not end by itself may hold half a signature or call, and cannot go back."""
        calls = (ToolCall(*map(self._scrub, (call.id, call.name, call.arguments))) for call in completion.tool_calls)
        state = turns.reasoning_state(self._config, completion.turn) if reply.stop == "complete" else ""
        return replace(reply, tool_calls=tuple(calls), reasoning_state=self._scrub(state))

    async def _post(self, body: bodies.Json) -> "HttpResponse":
        try:
            return await self._transport.post(body)
        except (AttributeError, TypeError):  # Ours or the SDK's own mistake, which no retry will mend.
            raise
        # The SDKs let some of aiohttp's and the JSON decoder's own errors through.
        except Exception as error:
            from agent_manager.providers.transport import causes, fell_silent, never_sent

            said = next((str(cause) for cause in reversed(causes(error)) if str(cause)), repr(error))
            reason = self._quote(_LOGIN.sub("://", said))
            if fell_silent(error):
                reason = f"nothing came within the `idle_timeout` of {self._config.idle_timeout:g} s"
            if never_sent(error):
                message = f"cannot reach {self._config.api_url}. Is the server up and `api_url` right? ({reason})"
                raise ProviderFault(f"{self._config.provider}: {message}") from None
            raise ProviderFault(f"{self._config.provider}: the call broke off: {reason}", maybe_billed=True) from None

    def _reply(self, completion: Completion, data: bodies.Json, latency: float, dropped: frozenset[str]) -> Reply:
        counts = self._whole(completion)
        usage = counts or _NO_USAGE
        model, host = data.get("model"), data.get("provider")
        provider = self._config.provider_name
        cost, rates = self._cost(counts)
        return Reply(
            text=self._scrub(completion.text),
            stop=completion.stop,
            reasoning=self._scrub(completion.reasoning),
            input_tokens=usage.input,
            output_tokens=usage.output,
            cached_tokens=usage.cached,
            reasoning_tokens=usage.reasoning,
            cost_usd=cost,
            rates=rates,
            latency=latency,
            model=self._quote(model) if isinstance(model, str) else "",
            provider=f"{provider}/{self._quote(host)}" if host and isinstance(host, str) else provider,
            dropped=tuple(sorted(dropped)),
            cache_write_tokens=usage.written,
        )

    def _whole(self, completion: Completion) -> TokenCounts | None:
        """Counts that leave out the output would price it at nothing, so they are as good as none."""
        usage = completion.usage
        silent = completion.stop == "refused" and not completion.text
        return usage if usage and (usage.output or self._states_cost(usage) or silent) else None

    def _states_cost(self, usage: TokenCounts) -> bool:
        return usage.cost is not None and self._config.provider == "openrouter" and not self._config.price

    def _cost(self, usage: TokenCounts | None) -> tuple[float | None, tuple[float, ...]]:
        """With the rates that gave it, so that it can be checked."""
        if usage and self._states_cost(usage):
            return usage.cost, ()
        if self._tariff is None:
            return None, ()
        if usage is None:
            return 0.0 if self._tariff == FREE else None, ()
        rates = self._tariff.now(usage.input)
        cost = rates.charge(usage.input, usage.output, usage.cached, usage.written)
        return cost, (rates.input, rates.output, rates.cached_input, rates.cache_write)

    def _broken(self, reason: str) -> ProviderFault:
        return ProviderFault(f"{self._config.provider}: unusable response; {self._quote(reason)}", maybe_billed=True)

    def _scrub(self, text: str) -> str:
        if len(self._key) < MIN_SECRET_LENGTH:
            return text
        return text.replace(self._key, "[key]").replace(self._key.replace("/", "\\/"), "[key]")

    def _quote(self, text: str) -> str:
        """A server's words on one short line. Scrubbing comes first, or the cut could leave half a key."""
        line = printable(" ".join(self._scrub(text)[: 4 * MAX_QUOTE].split()))
        return line if len(line) <= MAX_QUOTE else f"{line[:MAX_QUOTE]}..."


def _whole_characters(escape: re.Match[bytes]) -> bytes:
    return rb"\ufffd" if escape[1] else escape[0]


def _error_in(data: Any) -> bodies.Json | None:
    """The object that holds an error: the body, the first of a list of bodies, or its first choice."""
    first = data[0] if isinstance(data, list) and data else data
    if not isinstance(first, dict):
        return None
    if first.get("error"):
        return first
    return _error_in(choices) if isinstance(choices := first.get("choices"), list) else None

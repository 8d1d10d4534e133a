"""A test double for a model provider, on 127.0.0.1. It speaks chat completions, Responses and Anthropic messages.

with Loopback(lambda request: SERVER_ERROR if request.number == 0 else play(request)) as server:
    ...  # point `api_url` at server.url

`python -m utils.loopback --latency 0.2` serves until it is interrupted.
"""

import asyncio
import contextlib
import inspect
import json
import socket
import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Self

from aiohttp import web

from agent_manager.prompts.dialogue import SUM_UP
from utils.loopback.cache import PromptCache
from utils.loopback.events import EVENTS
from utils.loopback.history import objection
from utils.loopback.player import legal_answer
from utils.loopback.wire import BODIES, CHARACTERS_PER_TOKEN, Events, Raw, Received, Say, Silence, error, tokens

__all__ = [
    "BAD_KEY",
    "CUT_OFF",
    "ERROR_IN_200",
    "HANG",
    "HTML",
    "NO_CHOICES",
    "OVERLOADED",
    "QUOTA",
    "REFUSAL",
    "RESET",
    "SERVER_ERROR",
    "Events",
    "Loopback",
    "Raw",
    "Received",
    "Say",
    "error",
    "play",
    "play_with_tools",
    "rate_limit",
    "thinking",
]

_QUORUM_SECONDS = 60

Outcome = str | Say | Raw | Events | Silence
Respond = Callable[[Received], Outcome | Awaitable[Outcome]]

SERVER_ERROR = error(500, "Something broke.", "server_error")
OVERLOADED = error(529, "Overloaded.", "overloaded_error")
QUOTA = error(429, "No credit is left.", "insufficient_quota", code="insufficient_quota")
BAD_KEY = error(401, "That key is not valid.", "authentication_error", code="invalid_api_key")
ERROR_IN_200 = error(200, "The upstream host failed.", "api_error", code=502)
HTML = Raw(200, "<html><body><h1>Down for maintenance</h1></body></html>", {"Content-Type": "text/html"})
NO_CHOICES = Raw(200, {"id": "loopback", "choices": None})
RESET = Silence("reset")
HANG = Silence("hang")
CUT_OFF = Say("", "cut_off", reasoning="Let me weigh each option in turn. The first")
REFUSAL = Say("I will not play this game.", "refused")


def rate_limit(retry_after: float = 0) -> Raw:
    refusal = error(429, "Too many requests.", "rate_limit_error", code="rate_limit_exceeded")
    return replace(refusal, headers={"Retry-After": f"{retry_after:g}"})


def play(request: Received) -> str:
    """A legal answer, always the same for the same prompt."""
    return legal_answer(request.said_by("user"), request.schema)


def play_with_tools(request: Received) -> Say:
    """The same as a call to `move`, if that is offered, and now and then after look-ups."""
    questions, tools = list(filter(None, request.said_by("user"))), request.tools
    if "move" not in tools or questions[-1].endswith(SUM_UP):
        return Say("A test double summed this up." if questions[-1].endswith(SUM_UP) else play(request))
    if "log" in tools and not request.results and len(questions[-1]) % 3 == 0:
        return Say("", calls=[("log", '{"lines": 3}'), ("explain", '{"name": "Copper"}')])
    form = tools["move"]["properties"]["answer"]
    answer = json.loads(legal_answer([*questions, *request.results], form if "properties" in form else None))
    answer.pop("explanation", None)
    return Say("", calls=[("move", json.dumps({"explanation": "A test double chose this.", "answer": answer}))])


def thinking(request: Received) -> Say:
    """The same from a reasoning model, whose turns are signed."""
    return replace(play_with_tools(request), reasoning=f"A test double thought about {len(request.prompt)} characters.")


def _as_asked(request: Received) -> str | Say:
    return play_with_tools(request) if "tools" in request.body or len(request.turns) > 2 else play(request)


@dataclass(slots=True)
class Tally:
    """What a provider would bill: every reply made, whether or not the caller waited for it. Faults are free."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def dollars(self, input_price: float, output_price: float) -> float:
        """At these prices per million tokens."""
        return (self.input_tokens * input_price + self.output_tokens * output_price) / 1e6


class Loopback:
    """Serves from a background thread. If `respond` raises, the caller gets a 500 and leaving the block raises."""

    def __init__(
        self,
        respond: Respond | None = None,
        latency: float | Callable[[Received], float] = 0.0,
        *,
        quorum: int = 0,
        record: bool = True,
        caching: bool = False,
    ) -> None:
        self.respond = respond or _as_asked
        self.latency = latency
        self.quorum = quorum
        """No call is answered until this many have been in flight at once, so that overlap needs no lucky timing."""
        self.requests: list[Received] = []
        self.objections: list[str] = []
        """Why each request was refused whose earlier turns came back wrong."""
        self.billed = Tally()
        self.in_flight = self.peak_in_flight = 0
        self.url = ""
        self._record = record
        self._cache = PromptCache() if caching else None
        self._arrivals = 0
        self._crash: Exception | None = None

    def __enter__(self) -> Self:
        listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="loopback", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        if self._crash:
            raise self._crash

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        runner = web.ServerRunner(web.Server(self._handle, access_log=None), shutdown_timeout=0.01)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=4096).start()
        await self._stop.wait()
        await runner.cleanup()

    async def _handle(self, http: web.BaseRequest) -> web.StreamResponse:
        try:
            body = json.loads(await http.content.read())
        except (ConnectionError, ValueError):
            return _response(error(400, "The body is not JSON."))
        request = Received(http.path, {name.lower(): v for name, v in http.headers.items()}, body, self._arrivals)
        if http.method != "POST" or request.api is None:
            return _response(error(404, f"Nothing is served at {http.path}.", "not_found_error"))
        self._arrivals += 1
        if self._record:
            self.requests.append(request)
        self.in_flight += 1
        self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
        try:
            outcome = await self._outcome(request)
        except Exception as crash:
            self._crash = self._crash or crash
            outcome = SERVER_ERROR
        finally:
            self.in_flight -= 1
        if isinstance(outcome, Raw):
            return _response(outcome)
        if isinstance(outcome, Events):
            stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
            with contextlib.suppress(ConnectionError):  # The caller has gone.
                await stream.prepare(http)
                await stream.write(outcome.encoded())
            if outcome.end == "close":
                return stream
            outcome = Silence(outcome.end)
        if outcome == HANG:
            await self._stop.wait()
        if http.transport:
            http.transport.abort()
        return web.Response()

    async def _outcome(self, request: Received) -> Raw | Events | Silence:
        if self.peak_in_flight < self.quorum:
            await self._wait_for_quorum()
        if problem := objection(request):
            self.objections.append(problem)
            return error(400, problem)
        answer = self.respond(request)
        outcome = await answer if inspect.isawaitable(answer) else answer
        if isinstance(outcome, str | Say):
            outcome = self._bill(request, Say(outcome) if isinstance(outcome, str) else outcome)
        if seconds := self.latency(request) if callable(self.latency) else self.latency:
            await asyncio.sleep(seconds)
        return outcome

    async def _wait_for_quorum(self) -> None:
        deadline = time.monotonic() + _QUORUM_SECONDS
        while self.peak_in_flight < self.quorum:
            if time.monotonic() > deadline:
                wanted, self.quorum = self.quorum, 0
                raise TimeoutError(f"at most {self.peak_in_flight} calls were in flight at once, not {wanted}")
            await asyncio.sleep(0.005)

    def _bill(self, request: Received, say: Say) -> Raw | Events:
        assert request.api is not None
        offered = json.dumps(request.body["tools"]) if "tools" in request.body else ""
        used = tokens(offered + request.prompt) if say.input_tokens is None else say.input_tokens
        # Ending a turn takes a token too.
        said = say.text + "".join(arguments for _, arguments in say.calls)
        made = max(tokens(say.reasoning) + tokens(said), 1) if say.output_tokens is None else say.output_tokens
        if self._cache:
            used, read, written = self._cache.serve(request)
            say = replace(say, cached_tokens=read, cache_write_tokens=written)
        if (limit := request.max_tokens) and made > limit:
            room = max(limit - tokens(say.reasoning), 0) * CHARACTERS_PER_TOKEN
            say, made = replace(say, text=say.text[:room], stop="cut_off"), limit
        self.billed.calls += 1
        self.billed.input_tokens += used
        self.billed.output_tokens += made
        body = {"id": f"loopback-{request.number}", "model": say.model or request.model}
        body |= BODIES[request.api](request, say, used, made) | say.extra
        return Events(EVENTS[request.api](body, request.body)) if request.body.get("stream") else Raw(200, body)


def _response(raw: Raw) -> web.Response:
    headers = {"Content-Type": "application/json", **raw.headers}
    return web.Response(status=raw.status, body=raw.encoded(), headers=headers)

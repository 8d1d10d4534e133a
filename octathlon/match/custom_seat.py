"""The seats of a user's own code. An agent may make calls in any order, and send them itself."""

import asyncio
import contextlib
import time
import traceback
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import astuple, replace

from pydantic import TypeAdapter

from agent_eval.records.trajectory import Step
from agent_manager.agent.llm_agent import make_agent
from agent_manager.calls import REPLY_FIELDS, Exchange, Reply, Request
from agent_manager.prompts import memory
from agent_manager.providers import Client
from games import Decision, InputError
from games.game import AnyGame
from octathlon.match.messages import SENT_BY_AGENT, Halted
from octathlon.match.recorder import Recorder
from octathlon.match.replies import MatchReplies, Send
from octathlon.match.seats import AgentSeat, ClassSeat
from octathlon.match.timeline import Timeline
from octathlon.tasks.players import PlayerSpec

_REPLY = TypeAdapter(Reply)


class CustomPlayerSeat(ClassSeat):
    def __init__(self, game: AnyGame, index: int, who: PlayerSpec, on_invalid: str) -> None:
        assert who.user_class is not None
        self._game, self._label = game, who.label
        with _blamed_on(who.label, game):
            super().__init__(game, index, who.user_class(), who.latency, on_invalid)

    async def __call__(self, decision: Decision) -> Step:
        with _blamed_on(self._label, self._game):
            return await super().__call__(decision)


class CustomAgentSeat(AgentSeat):
    def __init__(
        self,
        game: AnyGame,
        index: int,
        who: PlayerSpec,
        client: Client,
        replies: MatchReplies,
        recorder: Recorder,
        on_invalid: str,
        notes: str,
    ) -> None:
        assert who.config is not None
        self._key, self._tariff, self._client, self._match_replies = who.key, who.config.tariff(), client, replies
        self._timeline = Timeline()
        self._overlap_known = True
        source, new_agent = replies.source(who.key, client.complete, index), who.user_class or make_agent
        self._label = who.label
        with _blamed_on(who.label, game):
            super().__init__(game, index, who.config, who.latency, source, recorder, on_invalid, notes, new_agent)

    async def __call__(self, decision: Decision) -> Step:
        self._timeline, self._overlap_known = Timeline(), True
        with _blamed_on(self._label, self._game):
            return await super().__call__(decision)

    async def ask(self, request: Request, purpose: str = "move") -> Exchange:
        return await self._exchange(self._client.complete, request, purpose, b"")

    async def ask_through(
        self, send: Callable[[Request], Awaitable[Reply]], request: Request, purpose: str = "move"
    ) -> Exchange:
        async def metered(request: Request) -> Reply:
            started = time.perf_counter()
            reply = _checked(await send(request))
            provider = f"{SENT_BY_AGENT}/{reply.provider}" if reply.provider else SENT_BY_AGENT
            return replace(self._priced(reply), latency=time.perf_counter() - started, provider=provider)

        return await self._exchange(metered, request, purpose, SENT_BY_AGENT.encode())

    async def _exchange(self, send: Send, request: Request, purpose: str, route: bytes) -> Exchange:
        request = memory.with_notes(request, self._notes)
        exchanges, timeline, replies = self._exchanges.setdefault(purpose, {}), self._timeline, self._match_replies
        order = self._asks = self._asks + 1
        call, most_input_tokens = replies.identify(self._key, self._index, self._decisions, request, route)
        start = replies.starts.get(call.key, timeline.now())
        if call.key in replies.unused:
            self._overlap_known &= call.key in replies.starts
            await asyncio.sleep(0)  # As when it was sent, the calls made together with it are made before it returns.
        reply = await replies.answer(call._replace(start=start), send, request, most_input_tokens)
        timeline.answered(start + (reply.latency if self._fixed_latency is None else self._fixed_latency))
        exchanges[order] = Exchange(purpose, request, reply)
        return exchanges[order]

    def _time_taken(self) -> float:
        """A journal that does not say when its calls started was played as if they had followed one another."""
        if not self._overlap_known:
            return super()._time_taken()
        return round(max(self._timeline.seconds, self._fixed_latency or 0.0), 6)

    def _priced(self, reply: Reply) -> Reply:
        if reply.cost_usd is not None or self._tariff is None:
            return reply
        if not (reply.input_tokens and reply.output_tokens):
            return reply if self._tariff.most(1, 1) else replace(reply, cost_usd=0.0)
        rates = self._tariff.now(reply.input_tokens)
        cost = rates.charge(reply.input_tokens, reply.output_tokens, reply.cached_tokens, reply.cache_write_tokens)
        return replace(reply, cost_usd=cost, rates=astuple(rates))


@contextlib.contextmanager
def _blamed_on(label: str, game: AnyGame) -> Iterator[None]:
    """An exception in here is reported as this player's crash, not the game's."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        message = f"the player {label} crashed in {game.name}: {error!r:.300}"
        raise Halted("crash", message, traceback.format_exc()) from None


def _checked(reply: object) -> Reply:
    """As the journal will read it back."""
    if not isinstance(reply, Reply):
        raise TypeError(f"ask_through: `send` must return an agent_manager.Reply, not {type(reply).__name__}")
    checked = _REPLY.validate_python({name: getattr(reply, name) for name in REPLY_FIELDS})
    for name in (name for name in REPLY_FIELDS if name.endswith(("_tokens", "_usd"))):
        if not 0 <= (getattr(checked, name) or 0) < float("inf"):
            raise ValueError(f"ask_through: the reply's {name} must be a finite number, 0 or more")
    return checked

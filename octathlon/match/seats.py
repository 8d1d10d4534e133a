"""The kinds of `SeatDriver`: a game's scripted player, a user's class, an agent with its model, and a human."""

import hashlib
import inspect
import json
import time
import weakref
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from random import Random
from typing import Protocol

from agent_eval.records.trajectory import Step
from agent_manager.agent import advisor
from agent_manager.agent.llm_agent import LLMAgent, make_agent
from agent_manager.agent.options import AgentOptions
from agent_manager.calls import Exchange, Model, Reply, Request
from agent_manager.prompts import memory
from games import Answer, Decision, IllegalMove, Move, NoAnswer, Player, Seat, TimedGame
from games.form_text import answer_text, describe, parse
from games.game import AnyGame
from games.players import scripted_player
from octathlon.match.loop import SeatDriver, next_stage, step_for
from octathlon.match.messages import CallId
from octathlon.match.recorder import Recorder
from octathlon.match.replies import MatchReplies, ReplySource, Send
from octathlon.tasks.players import PlayerSpec

AFTER_THE_MATCH = 0
"""In place of a decision's number."""


class Resignation(Exception):
    """A person gives up the match, in place of an answer. An async `decide` may raise it."""


class HumanPlayer(Player, Protocol):
    """Someone at a terminal or a browser. Either method may raise `Halted`."""

    def see(self, seat: Seat) -> None:
        """Called at every frame of the match that the seat may be shown."""


class ScriptedSeat:
    def __init__(self, game: AnyGame, index: int, script: str, latency: float | None) -> None:
        self._seat = Seat(game, index)
        self._player = scripted_player(type(game), script)
        self._latency = (latency or 0.0) if game.table.real_time else 0.0

    def __call__(self, decision: Decision) -> Step:
        move = self._player.decide(self._seat, decision)
        if inspect.isawaitable(move):
            raise TypeError("a game's scripted players must not be async")
        return step_for(decision, decision.checked(move), latency=self._latency)


class ClassSeat:
    """A user's `Player` class. It may be async, and may give up with `NoAnswer`; an illegal move is its crash."""

    def __init__(self, game: AnyGame, index: int, player: Player, latency: float | None, on_invalid: str) -> None:
        self._seat = Seat(game, index)
        self._player = player
        self._latency = (latency or 0.0) if game.table.real_time else 0.0
        self._on_invalid = on_invalid
        self._fallback_rng = game.stream("fallback", index)

    async def __call__(self, decision: Decision) -> Step:
        try:
            source, answer = "player", await _answer_of(self._player, self._seat, decision)
        except NoAnswer as failure:
            source, answer = _without_answer(decision, failure, self._on_invalid, self._fallback_rng)
        return step_for(decision, answer, source=source, latency=self._latency)


class AgentSeat:
    """It runs the agent, and is what the agent calls. A user's agent needs the whole `Model`: `CustomAgentSeat`."""

    def __init__(
        self,
        game: AnyGame,
        index: int,
        options: AgentOptions,
        latency: float | None,
        replies: ReplySource,
        recorder: Recorder,
        on_invalid: str,
        notes: str = "",
        new_agent: Callable[[Model, AgentOptions], Player] = make_agent,
    ) -> None:
        self._game = game
        self._index = index
        self._notes = notes
        self._seat = Seat(game, index)
        self._replies = replies
        self._recorder = recorder
        self._on_invalid = on_invalid
        self._fixed_latency = latency if game.table.real_time else None
        self._fallback_rng = game.stream("fallback", index)
        self._decisions = 0
        self._asks = 0
        self._exchanges: dict[str, dict[int, Exchange]] = {}
        self._agent = new_agent(weakref.proxy(self), options)  # A cycle would keep the match in memory.

    async def __call__(self, decision: Decision) -> Step:
        self._decisions += 1
        self._exchanges = {}
        await next_stage()
        try:
            source, answer = "player", await _answer_of(self._agent, self._seat, decision)
        except (NoAnswer, IllegalMove) as failure:
            source, answer = _without_answer(decision, failure, self._on_invalid, self._fallback_rng)
        calls = [
            self._recorder.call(self._index, exchange, overruled=_overruled(exchange, answer))
            for exchanges in self._exchanges.values()
            for _, exchange in sorted(exchanges.items())
        ]
        step = step_for(decision, answer, source=source, calls=calls, latency=self._time_taken())
        await next_stage()
        return step

    def _time_taken(self) -> float:
        """Calls follow one another, except an advisor's parts, which take as long as the slowest of them."""
        fixed, in_turn, at_once = self._fixed_latency, 0.0, 0.0
        for purpose, exchanges in self._exchanges.items():
            seconds = sum(exchanges[order].reply.latency if fixed is None else fixed for order in sorted(exchanges))
            if purpose.startswith(advisor.PART):
                at_once = max(at_once, seconds)
            else:
                in_turn += seconds
        return round(max(in_turn + at_once, fixed or 0.0), 6)

    async def revised_notes(self) -> str:
        """Once the match is over. A reply that is empty, cut off or refused leaves the notes as they were."""
        self._decisions, self._exchanges = AFTER_THE_MATCH, {}
        index, result = self._index, self._game.result()
        own = [step for step in self._recorder.steps if step.seat == index and step.source == "player"]
        moves = [f"{step.question} {json.dumps(step.answer, ensure_ascii=False)}" for step in own]
        ending = f"{result.reason} Your result: {result.outcomes[index]}, with a score of {result.scores[index]:g}."
        request = memory.revision_request(self._seat, moves, ending)
        text = await LLMAgent(weakref.proxy(self), AgentOptions()).ask_for_text(request, memory.PURPOSE)
        self._recorder.note_calls[index] = self._recorder.call(index, self._exchanges[memory.PURPOSE][self._asks])
        return memory.bounded(text) or self._notes

    async def ask(self, request: Request, purpose: str = "move") -> Exchange:
        request = memory.with_notes(request, self._notes)
        # Calls are recorded by purpose and then as asked, however their replies overtake each other.
        exchanges = self._exchanges.setdefault(purpose, {})
        order = self._asks = self._asks + 1
        exchanges[order] = Exchange(purpose, request, await self._replies(self._decisions, request))
        return exchanges[order]


NewAgentSeat = Callable[[Send], AgentSeat]
ProgramDrivers = Mapping[int, Callable[[NewAgentSeat], SeatDriver]]
"""By seat. An outside program stands in for the model of our agent, so each gives that agent its `Send`."""


class Programs(Protocol):
    """The outside programs of a run."""

    def seated(self, game: AnyGame, players: Sequence[PlayerSpec]) -> AbstractContextManager[ProgramDrivers]:
        """For the length of a match. It may raise `Halted`."""


class HumanSeat:
    """A human's answers are journaled like a model's replies."""

    def __init__(
        self, game: AnyGame, index: int, key: str, latency: float | None, replies: MatchReplies, human: HumanPlayer
    ) -> None:
        self._game, self._seat = game, Seat(game, index)
        self._index, self._key = index, key
        self._replies = replies
        self._human = human
        self._fixed_latency = latency if game.table.real_time else None
        self._decisions = 0

    def __call__(self, decision: Decision) -> Step | Awaitable[Step]:
        self._decisions += 1
        asked = hashlib.sha256(describe(decision).encode()).hexdigest()
        call = self._replies.call_id(self._key, self._index, self._decisions, asked)
        if reply := self._replies.unused.pop(call.key, None):
            return self._step(decision, reply)
        # A terminal holds up the event loop here. No model is left hanging: seats asked together start afterwards.
        started = time.monotonic()
        move = self._human.decide(self._seat, decision)
        return self._saved(decision, call, move, started, time.monotonic())

    def watch(self) -> None:
        """Between a clock's regular frames, one would show that another seat is asked."""
        game = self._game
        between = isinstance(game, TimedGame) and game.ticks % game.ticks_per_frame
        if not between or {decision.seat for decision in game.pending()} <= {self._index}:
            self._human.see(self._seat)

    async def _saved(
        self, decision: Decision, call: CallId, move: Move | Awaitable[Move], started: float, answered: float
    ) -> Step:
        if inspect.isawaitable(move):
            try:
                move, answered = await move, time.monotonic()
            except Resignation:
                return step_for(decision, {}, source="forfeit")
        reply = Reply(answer_text(decision.checked(move)), cost_usd=0.0, latency=round(answered - started, 3))
        await self._replies.scheduler.settle(call, reply)
        return self._step(decision, reply)

    def _step(self, decision: Decision, reply: Reply) -> Step:
        latency = reply.latency if self._fixed_latency is None else self._fixed_latency
        return step_for(decision, parse(decision, reply.text), latency=latency)


async def _answer_of(player: Player, seat: Seat, decision: Decision) -> Answer:
    move = player.decide(seat, decision)
    return decision.checked(await move if inspect.isawaitable(move) else move)


def _overruled(exchange: Exchange, played: Answer) -> bool:
    """An advisor's part answers only some of the fields."""
    return any(played.get(name) != value for name, value in (exchange.answer or {}).items())


def _without_answer(decision: Decision, failure: Exception, on_invalid: str, rng: Random) -> tuple[str, Answer]:
    """The step's source, and what is played in the player's place."""
    if on_invalid == "forfeit":
        return "forfeit", {}
    return "fallback", decision.completed(failure.partial if isinstance(failure, NoAnswer) else {}, rng)

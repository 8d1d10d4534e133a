"""The runner's own match, held open at each call that the policy's agent makes."""

import asyncio
import contextlib
import functools
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, TypeVar, cast

from agent_eval.grading.moves import Grade, candidates_at, evaluator_for, grade_move
from agent_eval.records.trajectory import Step
from agent_manager.agent.options import AgentOptions
from agent_manager.calls import Exchange, Reply, Request
from agent_manager.providers import ModelConfig, turns
from agent_manager.providers.config import DOTENV
from games import Decision, InputError, Move, Player, Result, Seat
from games.form_text import answer_text
from games.game import AnyGame
from games.grading.evaluator import Evaluator
from games.players import scripted_player
from octathlon.api.experiment import read_dotenv
from octathlon.blocking import new_loop
from octathlon.match.loop import SeatDriver, play, started
from octathlon.match.messages import Halted, Journaled
from octathlon.match.recorder import Recorder
from octathlon.match.replies import MatchReplies
from octathlon.match.seats import AgentSeat
from octathlon.runner.budget import Budget
from octathlon.runner.calls import CallScheduler, MatchAccount
from octathlon.runner.worker import Worker
from octathlon.store.journal import Journal
from octathlon.tasks.task import MatchSpec
from octathlon.training.dealing import is_policy

T = TypeVar("T")

_CHAT_SERVER = ModelConfig(model_name="policy", api_url="http://localhost")
"""It is never called. It says how a chat server's turns are kept and sent back."""


@dataclass
class Question:
    """One call of the policy's agent."""

    decision: Decision
    purpose: str
    request: Request
    reply: asyncio.Future[Reply]
    exchange: Exchange | None = None
    """What the agent made of the reply."""
    grade: Grade | None = None
    limit: float = 0.0
    """The loss above which that grade is a blunder."""

    @property
    def messages(self) -> list[dict[str, str]]:
        """As a run sends them to a chat server."""
        return [{"role": "system", "content": self.request.system}, *turns.for_chat(_CHAT_SERVER, self.request, {})]


@dataclass(frozen=True)
class Ending:
    result: Result
    metrics: dict[int, dict[str, float | None]]
    """For each of the policy's seats."""


@functools.cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """Matches run on one thread of their own, since the caller may be inside a loop. No thread survives a fork."""
    loop = new_loop()
    threading.Thread(target=loop.run_forever, name=f"octathlon-chat-{process}", daemon=True).start()
    return loop


class OpenMatch:
    """`paid` holds the replies of opposing models. It gains each new one, and none in it is asked for again."""

    def __init__(self, spec: MatchSpec, options: AgentOptions, paid: dict[str, Reply]) -> None:
        self._spec, self._options, self._paid = spec, options, paid
        self._process = os.getpid()
        self._loop = _loop_of(self._process)
        self._questions: asyncio.Queue[Question | None] = asyncio.Queue()
        self._seats: dict[int, _PolicySeat] = {}
        self._playing: asyncio.Task[Ending] | None = None
        self._answered: Question | None = None
        self._grading = False

    @property
    def is_here(self) -> bool:
        """False in a forked process."""
        return self._process == os.getpid()

    def start(self) -> Question | Ending:
        return self._wait_for(self._start())

    def answer(self, question: Question, reply: Reply, *, graded: bool) -> Question | Ending:
        """Give the agent `reply`, and play on. `question` then holds what came of it."""
        return self._wait_for(self._answer(question, reply, graded))

    def scripted_reply(self, question: Question, player: str) -> str:
        return self._seats[question.decision.seat].scripted_reply(question.decision, player)

    def can_grade(self, question: Question) -> bool:
        return self._seats[question.decision.seat].can_grade(question.decision)

    def abandon(self) -> None:
        """It does not wait, so the garbage collector may call it on any thread."""
        if self.is_here:
            asyncio.run_coroutine_threadsafe(self._stop(), self._loop)

    def close(self) -> None:
        if self.is_here:
            asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()

    def _wait_for(self, coroutine: Coroutine[Any, Any, T]) -> T:
        try:
            return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()
        except Halted as halt:
            error = InputError if halt.cause == "setup" else RuntimeError
            raise error(f"{halt.message}\n{halt.detail}".strip()) from None

    async def _start(self) -> Question | Ending:
        self._playing = asyncio.create_task(self._play())
        self._playing.add_done_callback(lambda _: self._questions.put_nowait(None))
        return await self._next()

    async def _answer(self, question: Question, reply: Reply, graded: bool) -> Question | Ending:
        self._answered, self._grading = question, graded
        if question.request.ongoing and reply.stop == "complete":
            turn = {"role": "assistant", "content": reply.text}
            reply = replace(reply, reasoning_state=turns.reasoning_state(_CHAT_SERVER, turn))
        question.reply.set_result(reply)
        await asyncio.sleep(0)  # The agent reads it now, even if an advisor's next part is already waiting.
        return await self._next()

    async def _next(self) -> Question | Ending:
        assert self._playing is not None
        return await self._questions.get() or self._playing.result()

    async def _stop(self) -> None:
        if self._playing:
            self._playing.cancel()
            await asyncio.gather(self._playing, return_exceptions=True)

    async def _play(self) -> Ending:
        spec = self._spec
        if spec.models():
            DOTENV.set(read_dotenv())
        scheduler = CallScheduler(spec.models(), Budget(None, 0.0), warn=lambda _: None)
        replies, worker = MatchReplies(spec.match_id, Journaled(dict(self._paid)), scheduler), Worker(scheduler)
        account = MatchAccount(_JournalInMemory(self._paid), 0, list(scheduler.models.values()))
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(scheduler.account(spec.match_id, account))
            stack.push_async_callback(worker.close)
            stack.push_async_callback(replies.aclose)
            game = await stack.enter_async_context(started(spec.game, spec.seed, spec.settings))
            recorder, one_at_a_time = Recorder(game, with_frames=False), asyncio.Lock()
            drivers: list[SeatDriver] = []
            for index in range(game.seats):
                if is_policy(who := spec.lineup[game.position_of(index)]):
                    seat = _PolicySeat(game, index, self._options, who.latency, recorder, spec, self._questions.put)
                    self._seats[index] = seat
                    drivers.append(functools.partial(self._decide, seat, one_at_a_time))
                else:
                    drivers.append(worker.driver(game, index, who, spec, replies, recorder, {}))
            await play(game, drivers, recorder)
            return Ending(game.result(), {index: dict(game.metrics(index)) for index in self._seats})

    async def _decide(self, seat: "_PolicySeat", one_at_a_time: asyncio.Lock, decision: Decision) -> Step:
        """Seats that decide together are asked in turn. The game stands still, so none learns another's answer."""
        async with one_at_a_time:
            step = await seat(decision)
            if self._grading and self._answered and step.source == "player":
                self._answered.grade, self._answered.limit = seat.grade(decision, step), seat.evaluator.blunder
            return step


class _PolicySeat(AgentSeat):
    def __init__(
        self,
        game: AnyGame,
        index: int,
        options: AgentOptions,
        latency: float | None,
        recorder: Recorder,
        spec: MatchSpec,
        put: Callable[[Question], Awaitable[None]],
    ) -> None:
        super().__init__(game, index, options, latency, self._reply_to, recorder, spec.on_invalid)
        self._index, self._put = index, put
        self._scripts: dict[str, tuple[Player, Seat]] = {}

    async def __call__(self, decision: Decision) -> Step:
        self._decision = decision
        return await super().__call__(decision)

    async def ask(self, request: Request, purpose: str = "move") -> Exchange:
        question = self._latest = Question(self._decision, purpose, request, asyncio.Future())
        question.exchange = await super().ask(request, purpose)
        return question.exchange

    async def _reply_to(self, decision: int, request: Request) -> Reply:
        question = self._latest
        await self._put(question)
        return await question.reply

    @functools.cached_property
    def evaluator(self) -> Evaluator:
        return evaluator_for(self._game, self._index)

    def grade(self, decision: Decision, step: Step) -> Grade | None:
        """Every reply to one decision is judged in the same worlds, so luck does not rank a group of them."""
        rng = Random(f"{self._game.seed}/grade/{self._index}/{self._decisions}")
        return grade_move(self.evaluator, decision, step.answer, rng)

    def can_grade(self, decision: Decision) -> bool:
        return bool(candidates_at(self.evaluator, decision, Random(0)))

    def scripted_reply(self, decision: Decision, name: str) -> str:
        if name not in self._scripts:
            self._scripts[name] = scripted_player(type(self._game), name), Seat(self._game, self._index)
        player, seat = self._scripts[name]
        return answer_text(decision.checked(cast(Move, player.decide(seat, decision))))


class _JournalInMemory(Journal):
    def __init__(self, replies: dict[str, Reply]) -> None:
        super().__init__(Path())
        self._replies = replies

    def save(self, key: str, reply: Reply, start: float | None = None) -> None:
        self._replies[key] = reply

    def _append(self, record: dict[str, Any]) -> None:
        """Reservations serve a cap, and there is none."""

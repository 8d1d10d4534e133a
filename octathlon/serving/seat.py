"""What one token reaches: one seat of one match at a time. The match asks here, and the program answers."""

import asyncio
import contextlib
import functools
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, Field

from agent_eval.records.trajectory import Step
from agent_manager.agent.tools import MOVE
from agent_manager.calls import Reply, Request, ToolCall
from agent_manager.prompts import dialogue
from games import Decision, Seat
from games._common.text import encodable
from games.form_text import MAX_ANSWER_LENGTH
from games.game import AnyGame
from octathlon.match.loop import SeatDriver
from octathlon.match.messages import Halted
from octathlon.match.seats import AgentSeat, NewAgentSeat
from octathlon.tasks.players import MCP, PlayerSpec


class SeatStatus(BaseModel):
    status: Literal["your_turn", "waiting", "match_over", "closed"]
    message: str = Field(description="What has happened, and what to do next.")
    game: str = ""
    request: int = Field(default=0, description="The number that `move` needs.")
    rules: str = Field(default="", description="Given until your first move of a match.")
    prompt: str = Field(default="", description="The latest events, your view, and the form to answer.")
    rejected: str = Field(default="", description="Why your last move was not played, if it was not.")


class OutOfTurn(Exception):
    """The program's call does not fit the moment. It costs no try, and the message is for the program."""


@dataclass
class _Turn:
    """One try at one decision."""

    number: int
    seat: Seat
    decision: Decision
    request: Request
    seen_at: float | None = None
    reply: Reply | None = None


class ServedSeat:
    def __init__(self, name: str, timeout: float) -> None:
        self.name = name
        self.timed_out: Halted | None = None
        self._timeout = timeout
        self._changed = asyncio.Event()
        self._turn: _Turn | None = None
        self._turns = 0
        self._has_moved = self._reading = self._closed = self._expected_back = False
        self._rejected = ""
        self._ending: SeatStatus | None = None
        """That of the last match, until the program has been told."""

    @contextlib.contextmanager
    def taken(self, game: AnyGame, index: int, who: PlayerSpec) -> Iterator[Callable[[NewAgentSeat], SeatDriver]]:
        """For the length of a match. It gives the seat's driver, from a way to make our agent around a `send`."""
        seat, asked = Seat(game, index), list[Decision]()

        async def send(request: Request) -> Reply:
            self._turns += 1
            return await self._reply(_Turn(self._turns, seat, asked[0], request), who)

        async def decide(agent: AgentSeat, decision: Decision) -> Step:
            asked[:] = [decision]
            step = await agent(decision)
            if self._reading and step.source != "player":
                self._rejected = f"{step.calls[-1].reason} {dialogue.OUT_OF_TRIES}"
            self._note_read()
            return step

        self._has_moved, ending = False, "The match has stopped unfinished."
        try:
            yield lambda new_agent: functools.partial(decide, new_agent(send))
            result = game.result()
            ending = f"{result.reason} Your result: {result.outcomes[index]}, with a score of {result.scores[index]:g}."
        finally:
            if who.remembers:
                self._ending = SeatStatus(status="match_over", message=f"{ending} Call `wait` for the next match.")
            else:
                self._ending = SeatStatus(status="closed", message=f"{ending} Stop here.")
            self._note_read()

    def close(self) -> None:
        self._closed = True
        self._announce()

    async def farewell(self, seconds: float) -> None:
        """Give a program that is still playing the time to hear that it is over."""
        await self._until(lambda: not self._expected_back or bool(self.timed_out), seconds)

    def observe(self) -> SeatStatus:
        self._expected_back = True
        rejected, self._rejected = self._rejected, ""
        if ending := self._ending:
            self._ending, ending.rejected = None, rejected
            return ending
        if self._closed:
            self._expected_back = False
            self._announce()
            return SeatStatus(status="closed", message="No more matches will be played. Stop here.")
        if self._turn is None:
            return SeatStatus(status="waiting", message="It is not your turn. Call `wait`.", rejected=rejected)
        turn = self._seen_turn()
        prompt, *retries = turn.request.messages
        return SeatStatus(
            status="your_turn",
            message=f"Call `move`, with `request` set to {turn.number}.",
            game=turn.seat.game_name,
            request=turn.number,
            rules="" if self._has_moved else turn.request.system,
            prompt=encodable(prompt.text),
            rejected=encodable(retries[-1].text if retries else rejected),
        )

    async def wait(self, seconds: float) -> SeatStatus:
        await self._until(lambda: bool(self._turn or self._ending or self._closed), seconds)
        return self.observe()

    async def move(self, request: int, arguments: dict[str, object], usage: Reply) -> None:
        """Returns once the move has been journaled and read. `usage` holds the program's own count of its cost."""
        turn = self._seen_turn()
        if request != turn.number:
            raise OutOfTurn(f"Request {request} is not open. Call `observe` to see the one that is.")
        if len(text := json.dumps(arguments, ensure_ascii=False)) > MAX_ANSWER_LENGTH:
            raise OutOfTurn(f"A move may have at most {MAX_ANSWER_LENGTH:,} characters. Shorten it.")
        assert turn.seen_at is not None
        call = ToolCall(MOVE.name, MOVE.name, encodable(text))
        turn.reply = replace(usage, tool_calls=(call,), latency=round(time.monotonic() - turn.seen_at, 6))
        self._turn, self._has_moved, self._reading = None, True, True
        self._announce()
        await self._until(lambda: not self._reading, None)

    def asked(self) -> tuple[Seat, Decision]:
        """Only in its turn: between turns, a view that changes would show when the others make their secret moves."""
        turn = self._seen_turn()
        return turn.seat, turn.decision

    def _seen_turn(self) -> _Turn:
        """Its latency runs from the first look, so a program that is slow to start loses no game time."""
        if self._turn is None or self._ending:
            raise OutOfTurn("It is not your turn. Call `wait`.")
        self._turn.seen_at = self._turn.seen_at or time.monotonic()
        return self._turn

    async def _reply(self, turn: _Turn, who: PlayerSpec) -> Reply:
        self._turn = turn
        self._note_read()
        try:
            await self._until(lambda: bool(turn.reply or self._closed), self._timeout)
        finally:
            self._turn = None
        if turn.reply:
            return replace(turn.reply, provider=MCP, model=who.program)
        if self._closed:
            raise Halted("interrupted", "the program has left")
        self.timed_out = Halted("provider", f"{who.label} made no move at the seat {self.name} in {self._timeout:g} s")
        raise self.timed_out

    def _note_read(self) -> None:
        self._reading = False
        self._announce()

    def _announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _until(self, condition: Callable[[], bool], seconds: float | None) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()

"""A person at a browser, as the match loop sees one. It is given a `Seat`, so it can pass on nothing more."""

import asyncio
import itertools
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from agent_eval.records.trajectory import digest
from games import Answer, Decision, IllegalMove, Seat, TimedGame
from games.game import AnyGame, Snapshot
from octathlon.match.seats import Resignation
from octathlon.viewer.overview import Json
from octathlon.viewer.play.forms import checked, form_for
from octathlon.viewer.replay import deals_positions, names_in, newly_said, position_name

_WHOLE_LOG = 10**9
_MOST_FRAMES = 60
"""In a game with a clock, so many of the latest frames are shown on the way to the next decision."""


class _Asked(NamedTuple):
    decision: Decision
    answered: Future[Answer]
    ticket: int


class BrowserPlayer:
    """`see` and `decide` run in the match's thread, and the rest in the server's. `about` is sent with every state."""

    def __init__(self, game: type[AnyGame], positions: Sequence[str], about: Json) -> None:
        self._game = game
        self._positions = [] if deals_positions(game) else list(map(position_name, positions, itertools.count()))
        self._changed = threading.Condition()
        self._ticket = time.time_ns() // 1000
        """Rises only with what the person can see."""
        self.session = str(self._ticket)
        """Tells this sitting from any other, so that a page left open acts on no later one."""
        self._frames: deque[Snapshot] = deque(maxlen=_MOST_FRAMES if issubclass(game, TimedGame) else 1)
        self._chat: list[Json] = []
        self._log: list[str] = []
        self._events_read = 0
        self._log_at_answer: int | None = None
        self._moved_at = time.monotonic()
        self._page: Json = about | {"title": game.title, "session": self.session}
        self._asked: _Asked | None = None

    def see(self, seat: Seat) -> None:
        snapshot, events = seat.snapshot(), seat.log(_WHOLE_LOG)[self._events_read :]
        with self._changed:
            if not self._frames or snapshot != self._frames[-1] or events:
                self._chat += newly_said(self._game, events, self._frames[-1] if self._frames else {}, snapshot)
                self._frames.append(snapshot)
                self._log += events
                self._events_read += len(events)
                self._moved_at = time.monotonic()
                self.publish(seat=seat.index, names=names_in(snapshot) or self._positions)

    async def decide(self, seat: Seat, decision: Decision) -> Answer:
        answered: Future[Answer] = Future()
        form, view = form_for(seat, decision), seat.view()
        form["key"] = digest([self._page["match"], form["question"], view])
        with self._changed:
            if self._page.get("resigning"):
                raise Resignation
            self.see(seat)
            self._log += self._game.answer_outcomes(self._frames[-1])
            self.publish(form=form | {"ticket": str(self._ticket + 1)}, view=view, rules=seat.rules())
            self._asked = _Asked(decision, answered, self._ticket)
        answered.set_running_or_notify_cancel()  # So that an answer may still arrive as the match is cancelled.
        return await asyncio.wrap_future(answered)

    def state(self, after: str | None, timeout: float) -> Json:
        """Waits up to `timeout` seconds for something newer than the ticket `after`."""
        with self._changed:
            self._changed.wait_for(lambda: str(self._ticket) != after, timeout)
            frames = list(self._frames)
            page = self._page | {
                "ticket": str(self._ticket),
                "chat": list(self._chat),
                "log": list(self._log),
                "news": self._log[self._log_at_answer :],
                "has_moved": self._log_at_answer is not None,
                "waited": round(time.monotonic() - self._moved_at),
            }
        return page | {"pictures": [self._game.draw(snapshot) for snapshot in frames[0 if "form" in page else -1 :]]}

    def answer(self, ticket: object, move: Any) -> None:
        """An illegal answer raises, and costs no try. A ticket from before the form was opened answers nothing."""
        with self._changed:
            if self._asked is None or ticket not in [*map(str, range(self._asked.ticket, self._ticket + 1))]:
                raise IllegalMove("That decision is no longer open.")
            self._asked.answered.set_result(checked(self._asked.decision, move))
            self._log_at_answer, self._moved_at = len(self._log), time.monotonic()
            self._frames = deque([self._frames[-1]], self._frames.maxlen)
            self.close_form()

    def resign(self) -> None:
        """It stands in for an answer, so that the match can be verified. With no form open, for the next one."""
        with self._changed:
            if self._asked:
                self._asked.answered.set_exception(Resignation())
            self.close_form(resigning=True)

    def close_form(self, **changes: object) -> None:
        with self._changed:
            self._asked = None
            self._page.pop("form", None)
            self.publish(**changes)

    def publish(self, **changes: object) -> None:
        with self._changed:
            self._page |= changes
            self._ticket += 1
            self._changed.notify_all()

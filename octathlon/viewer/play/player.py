"""A person at a browser, as the match loop sees one. It is given a `Seat`, so it can pass on nothing more."""

import asyncio
import itertools
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import asdict
from typing import Any

from games import Answer, Chances, Decision, IllegalMove, OneOf, Seat, Text, TimedGame
from games.forms import Field
from games.game import AnyGame, Snapshot
from octathlon.match.messages import Halted
from octathlon.viewer.overview import Json
from octathlon.viewer.replay import chat_of, deals_positions, names_in, new_messages, position_name

_LOG_LINES = 200
_CHAT_LINES = 500
_MOST_FRAMES = 60
"""In a game with a clock, so many of the latest frames are shown on the way to the next decision."""
_MOST_EXPLAINED = 300


class BrowserPlayer:
    """`see` and `decide` run in the match's thread, and the rest in the server's."""

    def __init__(self, game: type[AnyGame], positions: Sequence[str]) -> None:
        self._game = game
        self._positions = [] if deals_positions(game) else list(map(position_name, positions, itertools.count()))
        self._changed = threading.Condition()
        self._tickets = itertools.count(time.time_ns() // 1000)
        self._ticket = next(self._tickets)
        """Changes only with what the seat can see."""
        self._frames: deque[Snapshot] = deque(maxlen=_MOST_FRAMES if issubclass(game, TimedGame) else 1)
        self._chat: deque[Json] = deque(maxlen=_CHAT_LINES)
        self._page: Json = {"title": game.title}
        self._asked: tuple[Decision, Future[Answer]] | None = None
        self._log_at_answer: list[str] = []
        self._left = False

    def see(self, seat: Seat) -> None:
        if self._left:
            raise Halted("interrupted", "the person at the browser left")
        snapshot, log = seat.snapshot(), seat.log(_LOG_LINES)
        with self._changed:
            if not self._frames or snapshot != self._frames[-1] or log != self._page["log"]:
                self._chat += new_messages(chat_of(self._frames[-1]) if self._frames else [], chat_of(snapshot))
                self._frames.append(snapshot)
                news = new_messages(self._log_at_answer, log)
                self._publish(seat=seat.index, names=names_in(snapshot) or self._positions, log=log, news=news)

    async def decide(self, seat: Seat, decision: Decision) -> Answer:
        answered: Future[Answer] = Future()
        form = {"question": decision.question, "fields": [_field(field, seat) for field in decision.fields]}
        with self._changed:
            self.see(seat)
            self._asked = decision, answered
            self._publish(form=form, view=seat.view(), rules=self._page.get("rules") or seat.rules())
        answer = await asyncio.wrap_future(answered)
        if self._left:
            raise Halted("interrupted", "the person at the browser left")
        return answer

    def state(self, after: str | None, timeout: float) -> Json:
        """Waits up to `timeout` seconds for something newer than the ticket `after`."""
        with self._changed:
            self._changed.wait_for(lambda: str(self._ticket) != after, timeout)
            page, frames = self._page | {"ticket": str(self._ticket), "chat": list(self._chat)}, list(self._frames)
        return page | {"pictures": [self._game.draw(snapshot) for snapshot in frames[0 if "form" in page else -1 :]]}

    def answer(self, ticket: object, move: Any) -> None:
        """An illegal answer raises, and costs no try. The ticket keeps a second click from answering the next form."""
        with self._changed:
            if self._asked is None or ticket != str(self._ticket):
                raise IllegalMove("That decision is no longer open.")
            self._resolve(self._asked[0].checked(move))

    def leave(self) -> None:
        with self._changed:
            self._left = True
            if self._asked:
                self._resolve({})

    def conclude(self, **ending: object) -> None:
        with self._changed:
            self._page.pop("form", None)
            self._asked = None
            self._publish(**ending)

    def _resolve(self, answer: Answer) -> None:
        assert self._asked is not None
        self._asked[1].set_result(answer)
        self._asked = None
        del self._page["form"]
        self._log_at_answer = self._page["log"]
        self._frames = deque([self._frames[-1]], self._frames.maxlen)
        self._publish()

    def _publish(self, **changes: object) -> None:
        self._page = self._page | changes
        self._ticket = next(self._tickets)
        self._changed.notify_all()


def _field(field: Field, seat: Seat) -> Json:
    if isinstance(field, Text):
        return {"kind": "text", **asdict(field)}
    if isinstance(field, Chances):
        return {"kind": "chances", **asdict(field)}
    labels = list(dict.fromkeys(field.options))[:_MOST_EXPLAINED]
    shown: Json = {
        "name": field.name,
        "about": field.about,
        "default": field.default,
        "options": list(field.options),
        "notes": dict(field.notes or {}),
        "help": {label: text for label in labels if (text := seat.explain(label))},
    }
    if isinstance(field, OneOf):
        return shown | {"kind": "one"}
    return shown | {"kind": "several"} | {k: getattr(field, k) for k in ("at_least", "at_most", "repeats", "ordered")}

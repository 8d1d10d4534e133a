"""Runs a person's match through the runner, in a thread: the same loop, journal, store and lock as any other."""

import asyncio
import threading
from collections.abc import Mapping
from typing import Any

from games import InputError
from octathlon.api.experiment import Experiment, RunOptions
from octathlon.events import Listener, Notice
from octathlon.store.folder import Store
from octathlon.tasks.task import Task
from octathlon.viewer.overview import Json
from octathlon.viewer.play.lobby import Lobby, MatchChoice
from octathlon.viewer.play.player import BrowserPlayer

_LONG_POLL_SECONDS = 20
_LEAVING_SECONDS = 5
_SEE_THE_TERMINAL = "The match broke off; the terminal has the reason."


class MatchRunner:
    """One match at a time. Its id holds its seed, so a page is told the id only when the match is over."""

    def __init__(self, store: Store, lobby: Lobby, budget_usd: float | None, listener: Listener) -> None:
        self._listener = listener
        self._store, self._lobby, self._budget_usd = store, lobby, budget_usd
        self._spent: dict[str, float] = {}
        self._starting = threading.Lock()
        self._player: BrowserPlayer | None = None
        self._match: threading.Thread | None = None

    def games(self) -> Json:
        return {"games": self._lobby.games()}

    def table(self, given: Mapping[str, Any]) -> Json:
        return self._lobby.table(MatchChoice.read(given))

    def start(self, given: Mapping[str, Any]) -> Json:
        with self._starting:
            if self._match and self._match.is_alive():
                raise InputError("A match is still running. Finish it or leave it, and try again.")
            task, match_id = self._lobby.task(MatchChoice.read(given), self._store)
            self._player = player = BrowserPlayer(task.game_type, task.table.positions)
            self._match = threading.Thread(target=self._run, args=(task, match_id, player), daemon=True)
            self._match.start()
        return {}

    def state(self, after: str | None) -> Json:
        player = self._player
        return player.state(after, _LONG_POLL_SECONDS) if player else {}

    def answer(self, given: Mapping[str, Any]) -> Json:
        if player := self._player:
            player.answer(given.get("ticket"), given.get("answer"))
            return {}
        raise InputError("No match is being played.")

    def leave(self) -> Json:
        self.close()
        return {}

    def close(self) -> None:
        """An unfinished match stays in its journal."""
        with self._starting:
            player, self._player = self._player, None
            if player and self._match:
                player.leave()
                self._match.join(_LEAVING_SECONDS)
                player.conclude(stopped="You left this match. Start the same one to take it up again.")

    def _run(self, task: Task, match_id: str, player: BrowserPlayer) -> None:
        elsewhere = sum(spent for other, spent in self._spent.items() if other != match_id)
        cap = None if self._budget_usd is None else max(0.0, self._budget_usd - elsewhere)
        ending: Json = {"stopped": _SEE_THE_TERMINAL}
        try:
            experiment = Experiment([task], self._store, RunOptions(budget_usd=cap, human=player))
            report = asyncio.run(experiment.play(self._listener))
            self._spent[match_id] = report.spent_usd
            if summary := self._store.summary(match_id):
                seats = [{"player": s.entrant.label, "outcome": s.outcome, "score": s.score} for s in summary.seats]
                ending = {"result": {"id": match_id, "reason": summary.reason, "seats": seats}}
            else:
                causes = [self._for_the_page(cause, message, match_id) for cause, message in report.stopped]
                ending = {"stopped": " ".join([*causes, "Start the same match to take it up again."])}
        except (InputError, OSError) as error:
            ending = {"stopped": self._for_the_page("setup", str(error), match_id)}
        finally:
            player.conclude(**ending)

    def _for_the_page(self, cause: str, message: str, match_id: str) -> str:
        """The match can be taken up again, so its secrets still hold. A crash's message might quote any of them."""
        if cause == "crash":
            self._listener(Notice(message))
            return _SEE_THE_TERMINAL
        return f"{message.replace(match_id, 'this match').removesuffix('.')}."

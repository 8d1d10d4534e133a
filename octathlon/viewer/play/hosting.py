"""What the pages under Play may ask of the server. It plays one match at a time."""

import functools
import threading
from collections.abc import Mapping
from typing import Any

from games import InputError
from octathlon.events import Listener
from octathlon.store.folder import Store
from octathlon.viewer.overview import Json
from octathlon.viewer.play.lobby import ChosenMatch, Lobby, MatchChoice
from octathlon.viewer.play.sitting import Allowance, Sitting
from octathlon.viewer.play.unfinished import UnfinishedMatches

_LONG_POLL_SECONDS = 20
_LEFT = "You left this match. It is kept as it stands."


class MatchRunner:
    def __init__(self, store: Store, lobby: Lobby, budget_usd: float | None, listener: Listener) -> None:
        self._listener = listener
        self._store, self._lobby, self._budget_usd = store, lobby, budget_usd
        self._unfinished = UnfinishedMatches(store.root, lobby)
        self._spent: dict[str, float] = {}
        self._changing = threading.Lock()
        self._sitting: Sitting | None = None

    def games(self) -> Json:
        return {"games": self._lobby.games(), "unfinished": self._unfinished.listed()}

    def table(self, given: Mapping[str, Any]) -> Json:
        choice = MatchChoice.read(given)
        table = self._lobby.table(choice)
        return table | {"resumes": self._unfinished.taken_up_by(choice)}

    def start(self, given: Mapping[str, Any]) -> Json:
        return self._sit_down(self._lobby.first_unfinished(MatchChoice.read(given), Store(self._store.root)))

    def resume(self, given: Mapping[str, Any]) -> Json:
        return self._sit_down(self._unfinished.find(given.get("match")), resigning=given.get("resign") is True)

    def state(self, after: str | None) -> Json:
        sitting = self._sitting
        return sitting.player.state(after, _LONG_POLL_SECONDS) if sitting else {}

    def answer(self, given: Mapping[str, Any]) -> Json:
        if not (sitting := self._sitting):
            raise InputError("No match is being played.")
        sitting.player.answer(given.get("ticket"), given.get("answer"))
        return {}

    def resign(self, given: Mapping[str, Any]) -> Json:
        if not (sitting := self._sitting) or given.get("session") != sitting.player.session:
            raise InputError("That match is no longer being played.")
        sitting.player.resign()
        return {}

    def leave(self, given: Mapping[str, Any]) -> Json:
        """A page names the sitting that it shows, and ends no other."""
        with self._changing:
            if self._sitting and given.get("session") in (None, self._sitting.player.session):
                self._stand_up(_LEFT)
        return {}

    def close(self) -> None:
        with self._changing:
            self._stand_up("The server was stopped. The match is kept: start “octathlon view” again, and resume it.")

    def _sit_down(self, match: ChosenMatch, *, resigning: bool = False) -> Json:
        with self._changing:
            if self._sitting and not self._sitting.over:
                raise InputError("A match is still running. Finish it or leave it, and try again.")
            self._stand_up(_LEFT)
            elsewhere = sum(spent for other, spent in self._spent.items() if other != match.match_id)
            remember = functools.partial(self._unfinished.add, match)
            sitting = Sitting(match, self._store, Allowance(self._budget_usd, elsewhere), self._listener, remember)
            if resigning:
                sitting.player.resign()
            sitting.start()
            self._sitting = sitting
        return {}

    def _stand_up(self, words: str) -> None:
        if sitting := self._sitting:
            sitting.leave(words)
            match_id = sitting.match.match_id
            self._spent[match_id] = max(sitting.spent_usd, self._spent.get(match_id, 0.0))
            self._sitting = None

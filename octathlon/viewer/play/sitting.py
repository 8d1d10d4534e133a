"""Runs a person's match through the runner, in a thread: the same loop, journal, store and lock as any other."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from games import InputError
from games._common.text import printable
from games._common.wording import dollars
from octathlon.api.experiment import Experiment, RunOptions, RunReport
from octathlon.events import Event, Listener, Notice, Progress
from octathlon.store.folder import Store
from octathlon.viewer.overview import Json
from octathlon.viewer.play.lobby import ChosenMatch
from octathlon.viewer.play.player import BrowserPlayer

_LEAVING_SECONDS = 30
"""A search, or an outside engine, cannot be cancelled in the middle of a step."""
_SEE_THE_TERMINAL = "The match broke off; the terminal has the reason."


class Allowance(NamedTuple):
    """`--budget-usd`, which covers all the matches of a server, and what the others have cost."""

    budget_usd: float | None
    spent_elsewhere: float


class Sitting:
    """One match, until it ends or is left. Its id holds its seed, so a page is told the id only when it is over."""

    def __init__(
        self, match: ChosenMatch, store: Store, allowance: Allowance, listener: Listener, on_start: Callable[[], None]
    ) -> None:
        self.match, self._store, self._allowance, self._listener = match, store, allowance, listener
        self.spent_usd = 0.0
        task, model = match.task, next((who.label for who in match.task.players if who.is_model), None)
        self.player = BrowserPlayer(task.game_type, task.table.positions, {"match": match.handle, "model": model})
        cap = None if allowance.budget_usd is None else max(0.0, allowance.budget_usd - allowance.spent_elsewhere)
        options = RunOptions(budget_usd=cap, human=self.player, wind_down_seconds=0, on_start=on_start)
        self._experiment = Experiment([task], store, options)
        self._left: Future[str] = Future()
        self._left.set_running_or_notify_cancel()
        self._trouble = ""
        self._thread = threading.Thread(target=self._run, daemon=True)
        self.over = False

    def start(self) -> None:
        self._thread.start()

    def leave(self, words: str) -> None:
        """Cancels any call, and returns once the folder is unlocked. An unfinished match stays in its journal."""
        if not self._left.done():
            self._left.set_result(words)
        self._thread.join(_LEAVING_SECONDS)

    def _run(self) -> None:
        ending: Json = {"stopped": _SEE_THE_TERMINAL}
        try:
            ending = self._ending(asyncio.run(self._play()))
        except (InputError, OSError) as error:
            ending = {"stopped": self._for_the_page("setup", str(error))}
        finally:
            self.over = True
            self.player.close_form(trouble="", **ending)

    async def _play(self) -> RunReport:
        playing = asyncio.create_task(self._experiment.play(self._hear))
        left = asyncio.wrap_future(self._left)
        left.add_done_callback(lambda _: playing.cancel())
        try:
            return await playing
        finally:
            left.cancel()

    def _hear(self, event: Event) -> None:
        """Of a model's calls, the page hears only that they fail. Their number or cost could betray a hidden card."""
        self._listener(event)
        for model in event.models if isinstance(event, Progress) else ():
            trouble = ""
            if model.stopped:
                trouble = f"{model.label} cannot go on, so the match will stop after this decision."
            elif model.failing:
                trouble = f"A call to {model.label} failed, and is being tried again: {printable(model.last_fault)}"
            if trouble != self._trouble:
                self._trouble = trouble
                self.player.publish(trouble=trouble)

    def _ending(self, report: RunReport) -> Json:
        self.spent_usd = report.spent_usd
        if summary := self._store.summary(self.match.match_id):
            seats = [{"player": s.entrant.label, "outcome": s.outcome, "score": s.score} for s in summary.seats]
            resigned = summary.forfeited is not None
            return {"result": {"id": summary.match_id, "reason": summary.reason, "seats": seats, "resigned": resigned}}
        if report.over_budget:
            budget, spent = self._allowance.budget_usd, self._allowance.spent_elsewhere + report.spent_usd
            return {
                "stopped": f"Your opponents have cost {dollars(spent)} of this server's budget of {dollars(budget)}, "
                "and the rest is too little to go on. The match is kept. To resume it, start “octathlon view” again "
                "with a higher --budget-usd.",
                "needs_restart": True,
            }
        causes = [self._for_the_page(cause, message) for cause, message in report.stopped]
        return {"stopped": " ".join(causes) or self._left.result(0)}

    def _for_the_page(self, cause: str, message: str) -> str:
        """The match can be taken up again, so its secrets still hold. A crash's message might quote any of them."""
        if cause == "crash":
            self._listener(Notice(message))
            return _SEE_THE_TERMINAL
        return f"{message.replace(self.match.match_id, 'this match').removesuffix('.')}."

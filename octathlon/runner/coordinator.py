"""Decides which match starts next, hands it to a worker, and files what comes back."""

import asyncio
import bisect
import contextlib
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from dataclasses import replace

from octathlon.match.messages import Finished, Halted
from octathlon.runner.calls import CallScheduler, MatchAccount
from octathlon.runner.estimate import Estimator
from octathlon.runner.link import LinkLost
from octathlon.runner.plan import Plan, Planned
from octathlon.runner.workers import Workers
from octathlon.store.folder import Store

_DEATHS_BEFORE_ALONE = 2
"""A match that keeps losing its worker without getting further is given one of its own, to see if it is the cause."""
_DEATHS_BEFORE_GIVING_UP = 4
_CAUTION = 1.3
"""Under a budget, matches start only if those in flight could cost this much more than estimated."""

OnFinished = Callable[[Planned, Finished], None]
Lane = frozenset[str]
"""The models that a match needs."""


class Coordinator:
    def __init__(
        self,
        plan: Plan,
        store: Store,
        scheduler: CallScheduler,
        estimator: Estimator | None,
        concurrency: int,
        on_finished: OnFinished,
    ) -> None:
        self.stopped: Counter[tuple[str, str]] = Counter()
        """How many matches each cause and message has left unfinished."""
        self.done = plan.total - len(plan.todo)
        self.abandoned_calls = 0
        self.lost_workers = 0
        """Counted per match that had to be taken up again."""
        self.running: dict[asyncio.Task[None], tuple[Planned, MatchAccount]] = {}
        self._plan, self._store, self._scheduler = plan, store, scheduler
        self._estimator = estimator
        self._concurrency = concurrency
        self._on_finished = on_finished
        self._busy: Counter[str] = Counter()
        self._lanes: dict[Lane, deque[Planned]] = {}
        # Matches that have been paid for in part go first.
        self._rank = {p.order: rank for rank, p in enumerate(sorted(plan.todo, key=lambda p: not p.spent_usd))}
        self._waiting_for: dict[str, Planned] = {}
        """Matches of a series, by the unfinished match whose notes they need."""
        for planned in sorted(plan.todo, key=lambda p: self._rank[p.order]):
            if (series := planned.spec.series) and series.previous and series.previous not in plan.notes:
                self._waiting_for[series.previous] = planned
            else:
                self._lane_of(planned).append(planned)

    async def run(self, workers: Workers, wind_down: Callable[[], Awaitable[None]]) -> None:
        """`wind_down` is awaited when the run is cancelled, while the matches in play can still save replies."""
        ended: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()
        try:
            while True:
                while len(self.running) < self._concurrency and (lane := self._next_lane()) is not None:
                    self._start(lane, workers).add_done_callback(ended.put_nowait)
                if not self.running:
                    return
                task = await ended.get()
                planned, _ = self.running.pop(task)
                self._busy.subtract([who.key for who in planned.spec.models()] or [""])
                task.result()
        except asyncio.CancelledError:
            await wind_down()
            raise
        finally:
            self.abandoned_calls = self._scheduler.calls_in_flight
            for task in self.running:
                task.cancel()
            await asyncio.gather(*self.running, return_exceptions=True)

    def _lane_of(self, planned: Planned) -> deque[Planned]:
        return self._lanes.setdefault(frozenset(who.key for who in planned.spec.models()), deque())

    def _next_lane(self) -> Lane | None:
        """The lane whose models are least busy, so that a slow one holds up no other; under a budget, the earliest."""
        for lane in list(self._lanes):
            if halt := self._scheduler.reason_to_stop(self._scheduler.models[key] for key in lane):
                self._give_up(lane, halt)
        capped = self._scheduler.budget.cap is not None

        def urgency(lane: Lane) -> tuple[int, int]:
            return 0 if capped else max(self._busy[key] for key in lane or [""]), self._rank[self._lanes[lane][0].order]

        lanes = sorted(self._lanes, key=urgency)
        if not lanes or not capped or self._affordable(self._lanes[lanes[0]][0]):
            return lanes[0] if lanes else None
        # Later matches wait their turn, for balance, unless they are free.
        free = next((lane for lane in lanes if self._still_needs(self._lanes[lane][0], 0.0) == 0), None)
        if free is None and not self.running:
            for lane in lanes:
                self._give_up(lane, self._scheduler.budget.exhausted())
        return free

    def _affordable(self, planned: Planned) -> bool:
        """Whether it is likely to finish beside the matches in flight. Alone, a fair chance is enough."""
        needed = self._still_needs(planned, 0.0)
        if not self.running:
            assert self._estimator is not None
            guessed = self._estimator.match(planned.task, planned.spec).basis != "measured"
            return guessed or needed / 2 <= max(0.0, self._scheduler.budget.left)
        promised = sum(self._still_needs(other, account.spent) for other, account in self.running.values())
        return not needed or (promised + needed) * _CAUTION <= self._scheduler.budget.left

    def _still_needs(self, planned: Planned, spent_now: float) -> float:
        assert self._estimator is not None
        expected = self._estimator.match(planned.task, planned.spec).cost_usd
        if expected is None:  # Nothing is known, so this match is the pilot.
            return self._scheduler.budget.left
        return max(expected - planned.spent_usd - spent_now, expected / 10)

    def _give_up(self, lane: Lane, halt: Halted) -> None:
        matches = self._lanes.pop(lane)
        if halt.cause != "interrupted":
            self.stopped[halt.cause, halt.message] += len(matches)

    def _start(self, lane: Lane, workers: Workers) -> asyncio.Task[None]:
        planned = self._lanes[lane].popleft()
        if not self._lanes[lane]:
            del self._lanes[lane]
        self._busy.update(lane or [""])
        journal = self._store.journal(planned.task, planned.spec.match_id)
        account = MatchAccount(journal, self._rank[planned.order], [self._scheduler.models[key] for key in lane])
        task = asyncio.create_task(self._see_through(planned, account, workers))
        self.running[task] = planned, account
        return task

    async def _see_through(self, planned: Planned, account: MatchAccount, workers: Workers) -> None:
        try:
            try:
                finished = await self._played(planned, account, workers)
                await asyncio.shield(asyncio.to_thread(self._store.save_match, planned.task, finished))
            except OSError as error:
                raise Halted("disk", self._scheduler.disk_failed(error).message) from None
        except Halted as halt:
            self._note_halt(planned, halt)
            return
        self._store.add_rows(planned.task, finished.summary)
        self._plan.note_finished(finished.summary)
        if following := self._waiting_for.pop(planned.spec.match_id, None):
            bisect.insort(self._lane_of(following), following, key=lambda p: self._rank[p.order])
        if self._estimator:
            self._estimator.learn(finished.summary)
        self.done += 1
        self._on_finished(planned, finished)

    async def _played(self, planned: Planned, account: MatchAccount, workers: Workers) -> Finished:
        keyed = tuple(replace(e, config=self._plan.players[e.key].config) for e in planned.spec.lineup)
        spec = replace(planned.spec, lineup=keyed)
        if spec.series and spec.series.previous:
            spec = replace(spec, series=spec.series.model_copy(update={"read": self._plan.notes[spec.series.previous]}))
        deaths = 0
        while deaths < _DEATHS_BEFORE_GIVING_UP:
            replies = account.replies
            try:
                with self._scheduler.account(planned.spec.match_id, account):
                    return await workers.play(spec, account.journal.read(), alone=deaths >= _DEATHS_BEFORE_ALONE)
            except LinkLost:
                self.lost_workers += 1
                deaths = deaths + 1 if account.replies == replies else 0
        raise Halted("crash", f"{planned.spec.game} keeps killing its worker process, even when it has one to itself")

    def _note_halt(self, planned: Planned, halt: Halted) -> None:
        message = halt.message
        if halt.cause == "interrupted":
            self._scheduler.halt = halt
            return
        if halt.detail:
            with contextlib.suppress(OSError):
                saved = self._store.save_crash(planned.task, planned.spec.match_id, halt.detail)
                message += f"; the traceback is in {saved}"
        self.stopped[halt.cause, message] += 1

"""One run from start to end: check everything, play what is missing, and leave the folder in order."""

import asyncio
import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from agent_eval.records.trajectory import Usage
from games import InputError
from games._common.wording import counted
from octathlon.events import PROGRESS_SECONDS, Listener, ModelProgress, Notice, Progress
from octathlon.match.messages import Finished, Halted
from octathlon.match.seats import HumanPlayer, Programs
from octathlon.processes import default_workers, open_file_limit
from octathlon.reports.tracking import Tracker
from octathlon.runner import ray_cluster
from octathlon.runner.budget import Budget
from octathlon.runner.calls import CallScheduler, ModelState
from octathlon.runner.coordinator import Coordinator
from octathlon.runner.estimate import Estimator
from octathlon.runner.plan import Plan, Planned, require_cappable
from octathlon.runner.workers import ChildProcess, LocalWorker, RemoteWorkers, Workers
from octathlon.store.folder import Store
from octathlon.tasks.task import Task

DEFAULT_CONCURRENCY = 16
_MATCHES_WORTH_A_PROCESS = 24
_FILES_PER_MATCH, _OTHER_FILES = 2, 64


@dataclass(frozen=True)
class RunOptions:
    """How matches are played. None of it changes their results."""

    workers: int | None = None
    concurrency: int | None = None
    budget_usd: float | None = None
    ray_address: str | None = None
    wandb: bool = False
    weave: bool = False
    human: HumanPlayer | None = None
    """Who plays the seats of `human`."""
    wind_down_seconds: float = 3
    """How long a cancelled run waits for the calls in flight."""
    programs: Programs | None = None
    """Who seats the outside programs. It needs `workers` to be 1."""
    on_start: Callable[[], None] = lambda: None
    """Called before the first match, once every check has passed and the folder is locked."""


@dataclass
class RunReport:
    plan: Plan
    played: int = 0
    stopped: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many matches each cause and message has left unfinished."""
    interrupted: bool = False
    abandoned_calls: int = 0
    lost_workers: int = 0
    provider_faults: int = 0
    spent_usd: float = 0.0

    @property
    def over_budget(self) -> bool:
        return any(cause == "budget" for cause, _ in self.stopped)

    def problems(self) -> list[str]:
        return [f"{why.removesuffix('.')}. {counted(n, 'match')} stopped." for (_, why), n in self.stopped.items()]


async def run_tasks(tasks: Sequence[Task], store: Store, options: RunOptions, listener: Listener) -> RunReport:
    """If it is cancelled, it still returns a report, with `interrupted` set."""
    if options.budget_usd is not None:
        require_cappable(tasks)
    if options.human is None and any(task.has_human for task in tasks):
        raise InputError("a human needs a terminal or a browser. Play with `octathlon play` or `octathlon view`.")
    if not options.programs and (outside := [who for task in tasks for who in task.players if who.program]):
        raise InputError(f"{outside[0].label} is an outside program. Give it its seat with `octathlon serve`.")
    if not store.root.exists():  # So that a refusal leaves nothing behind.
        Plan(tasks, store).require_ready()
    with _on_backend(tasks, options) as options, store.locked({task.folder for task in tasks}):
        return await _Run(Plan(tasks, store), store, options, listener).play()


class _Run:
    def __init__(self, plan: Plan, store: Store, options: RunOptions, listener: Listener) -> None:
        self._plan, self._store, self._options, self._listener = plan, store, options, listener
        self._tasks = list(dict.fromkeys(planned.task for planned in plan.todo))
        """Those with matches to play."""
        self._report = RunReport(plan, spent_usd=plan.spent_usd)
        self._tracker: Tracker | None = None
        self._started = time.monotonic()
        self._warned_of_no_calls: set[str] = set()

    async def play(self) -> RunReport:
        plan, store, options = self._plan, self._store, self._options
        plan.require_ready()
        for problem in store.unreachable:
            self._warn(problem)
        self._warn_of_changed_entrants()
        self._warn_of_stranded_matches()
        for task in plan.tasks:
            store.save_task(task)
        if plan.todo and (options.wandb or options.weave):
            self._tracker = Tracker(store.root, traces=options.weave)
        try:
            await asyncio.sleep(0)  # A Ctrl-C during the checks takes effect before any match starts.
            if plan.todo:
                await self._play_matches()
            else:
                spent = plan.spent_usd, options.budget_usd
                self._listener(Progress(plan.total, plan.total, 0, 0.0, *spent, 0, (), ended=True))
        except asyncio.CancelledError:
            self._report.interrupted = True
        for match_id, players in plan.newly_evaluated.items():
            try:
                store.mark_evaluated(match_id, players)
            except InputError as error:
                self._warn(str(error))
        self._write_results()
        if self._tracker and (problem := await asyncio.to_thread(self._tracker.finish, hurry=self._report.interrupted)):
            self._warn(f"Weights & Biases may lack some matches: {problem}. The output folder is complete.")
        return self._report

    async def _play_matches(self) -> None:
        plan, options, report = self._plan, self._options, self._report
        scheduler = CallScheduler(plan.players.values(), Budget(options.budget_usd, plan.spent_usd), self._warn)
        for key, model in scheduler.models.items():
            for answered_by in sorted(plan.answered_by[key]):
                scheduler.note_answer(model, answered_by)
        estimator = None
        if options.budget_usd is not None:
            estimator = Estimator(self._store.summaries(), plan)
            await estimator.prepare(self._tasks)
        size, concurrency = self._capacity()
        remote = ray_cluster.RayActor if options.ray_address else ChildProcess if size > 1 else None
        options.on_start()
        workers: Workers = (
            RemoteWorkers(scheduler, size, remote)
            if remote
            else LocalWorker(scheduler, options.human, options.programs)
        )
        coordinator = Coordinator(plan, self._store, scheduler, estimator, concurrency, self._note_finished)
        reporting = asyncio.create_task(self._keep_reporting(coordinator, scheduler))
        try:
            await coordinator.run(workers, lambda: self._wind_down(scheduler))
        finally:
            report.abandoned_calls = coordinator.abandoned_calls
            report.stopped, report.lost_workers = coordinator.stopped, coordinator.lost_workers
            report.provider_faults = sum(model.provider_faults for model in scheduler.models.values())
            report.spent_usd = scheduler.budget.spent
            reporting.cancel()
            self._listener(replace(self._progress(coordinator, scheduler), in_play=0, ended=True))
            await workers.close()

    async def _wind_down(self, scheduler: CallScheduler) -> None:
        """Admit no call, but let those that are already paid for arrive."""
        scheduler.halt = Halted("interrupted", "")
        deadline = time.monotonic() + self._options.wind_down_seconds
        if scheduler.calls_in_flight and deadline == math.inf:
            waiting = counted(scheduler.calls_in_flight, "call")
            self._warn(f"Waiting to save the replies to {waiting} in flight. Interrupt again to give them up.")
        while scheduler.calls_in_flight and time.monotonic() < deadline:
            await asyncio.sleep(0.02)

    async def _keep_reporting(self, coordinator: Coordinator, scheduler: CallScheduler) -> None:
        """It only reads counters, so it costs the same at any load."""
        while True:
            self._listener(self._progress(coordinator, scheduler))
            await asyncio.sleep(PROGRESS_SECONDS)

    def _progress(self, coordinator: Coordinator, scheduler: CallScheduler) -> Progress:
        models = _by_label(scheduler.models.values())
        matches, budget = (coordinator.done, self._plan.total, len(coordinator.running)), scheduler.budget
        return Progress(*matches, time.monotonic() - self._started, budget.spent, budget.cap, budget.waiting, models)

    def _note_finished(self, planned: Planned, finished: Finished) -> None:
        self._report.played += 1
        if self._tracker:
            self._tracker.add(planned.task.name, self._store.path_of(planned.spec.match_id))
        for key in sorted({*finished.decided_without_calls}):
            if (label := self._plan.players[key].label) not in self._warned_of_no_calls:
                self._warned_of_no_calls.add(label)
                self._warn(
                    f"{label}: its agent made decisions with no recorded call. If it calls a model by itself, no cost "
                    "or cap counts that. Send such calls with `model.ask_through`; see docs/agents.md."
                )
        if finished.unused_replies:
            self._warn(
                f"{planned.spec.match_id}: on resuming, the match went another way than its journal, so it was played "
                f"afresh from there; {counted(finished.unused_replies, 'saved answer')} went unused."
            )

    def _capacity(self) -> tuple[int, int]:
        """Workers, and matches in flight. Where latency is measured, no queue may add to it: ours or a server's."""
        tasks, options, matches = self._tasks, self._options, len(self._plan.todo)
        if any(task.has_human for task in tasks):
            return 1, 1
        players = [who for task in tasks if task.table.real_time for who in task.players]
        timed = [who.config for who in players if who.config and who.latency is None]
        # A user's class stays in its own process unless asked, since it may keep notes there or hold a big model.
        own_code = any(who.user_class for task in tasks for who in task.players)
        cores = 1 if own_code else default_workers()
        workers = options.workers or min(cores, matches if timed else math.ceil(matches / _MATCHES_WORTH_A_PROCESS))
        default = DEFAULT_CONCURRENCY if not timed else 1 if any(config.local for config in timed) else workers
        if timed and (options.concurrency or 0) > default:
            self._warn(
                f"with --concurrency above {default}, matches delay each other, and that counts as measured latency."
            )
        engines = [most for task in tasks if (most := task.game_type.most_at_once(task.settings))]
        concurrency = min([options.concurrency or default, *engines])
        if (files := open_file_limit()) and min(concurrency, matches) * _FILES_PER_MATCH + _OTHER_FILES > files:
            concurrency = max(1, (files - _OTHER_FILES) // _FILES_PER_MATCH)
            self._warn(f"a limit of {files:,} open files allows {concurrency} matches at once. Raise `ulimit -n`.")
        return min(workers, concurrency, matches), concurrency

    def _warn_of_changed_entrants(self) -> None:
        changed: dict[str, str] = {}
        for task in self._tasks:
            if own := [who for who in task.players if who.config or who.user_class]:
                seen = self._store.fingerprints(task)
                for who in own:
                    if who.label in seen and who.entrant.fingerprint not in seen[who.label]:
                        changed[who.label] = "config" if who.config else "code"
        for label, part in sorted(changed.items()):
            self._warn(
                f"{label}: its {part} has changed since it last played here, so it plays anew and is rated apart."
            )

    def _warn_of_stranded_matches(self) -> None:
        plan = self._plan
        if plan.todo and (replies := sum(len(journal.read().replies) for journal in plan.stranded)):
            left = f"{counted(len(plan.stranded), 'unfinished match')} here, with {counted(replies, 'saved answer')}"
            self._warn(
                f"{left}, came from another config, setting or seed. "
                "They are kept, but this run neither resumes them nor counts their cost."
            )

    def _write_results(self) -> None:
        unfinished = {p.spec.match_id: (p.task, p.spec) for p in self._plan.unfinished()}
        folders = dict.fromkeys(task.folder for task in self._plan.tasks)
        for place, matches in self._store.results_to_write(folders, unfinished).items():
            try:
                self._store.write_results(place, matches, unfinished)
            except OSError as error:
                self._warn(f"{place}: results.csv cannot be written ({error.strerror}). Run again to rebuild it.")

    def _warn(self, message: str) -> None:
        self._listener(Notice(message))


def _by_label(models: Iterable[ModelState]) -> tuple[ModelProgress, ...]:
    """A model is another entrant under each latency that a task sets, but one line for the user."""
    labelled: dict[str, list[ModelState]] = {}
    for model in models:
        labelled.setdefault(model.label, []).append(model)
    lines = []
    for label, alike in labelled.items():
        usage = Usage()
        for model in alike:
            usage.add(model.usage)
        stopped, waiting = any(m.halt for m in alike), sum(limiter.waiting for limiter in {m.limiter for m in alike})
        last_fault = max(alike, key=lambda model: model.retrying).last_fault
        retrying, failing = sum(m.retrying for m in alike), any(m.failing for m in alike)
        lines.append(ModelProgress(label, usage, stopped, waiting, retrying, last_fault, failing))
    return tuple(lines)


@contextlib.contextmanager
def _on_backend(tasks: Sequence[Task], options: RunOptions) -> Iterator[RunOptions]:
    if options.ray_address is None:
        yield options
        return
    if any(task.has_human for task in tasks):
        raise InputError("a human plays in this terminal, not on a cluster. Leave out --backend ray.")
    with ray_cluster.connected(options.ray_address) as cpus:
        yield replace(options, workers=options.workers or cpus)

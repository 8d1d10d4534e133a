"""One run from start to end: check everything, play what is missing, and leave the folder in order."""

import asyncio
import contextlib
import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from games import InputError
from games._common.wording import counted
from octathlon.cli.console import warn
from octathlon.cli.progress import Progress
from octathlon.match.messages import Finished
from octathlon.match.seats import Person
from octathlon.reports.tracking import Tracker
from octathlon.runner import ray_cluster
from octathlon.runner.budget import Budget
from octathlon.runner.calls import CallScheduler
from octathlon.runner.coordinator import Coordinator, OnFinished
from octathlon.runner.estimate import Estimator
from octathlon.runner.plan import Plan, Planned
from octathlon.runner.workers import ChildProcess, LocalWorker, RemoteWorkers, Workers
from octathlon.store.folder import Store
from octathlon.tasks.task import Task

DEFAULT_CONCURRENCY = 16
_MATCHES_WORTH_A_PROCESS = 24
_MOST_WORKERS_BY_DEFAULT = 8


@dataclass(frozen=True)
class RunOptions:
    workers: int | None = None
    concurrency: int | None = None
    budget_usd: float | None = None
    ray_address: str | None = None
    wandb: bool = False
    weave: bool = False
    person: Person | None = None
    """Who plays the human's seat, in place of the terminal."""


@dataclass
class Outcome:
    plan: Plan
    played: int = 0
    stopped: Counter[tuple[str, str]] = field(default_factory=Counter)
    interrupted: bool = False
    abandoned_calls: int = 0
    lost_workers: int = 0
    provider_faults: int = 0
    spent_usd: float = 0.0


def run_tasks(tasks: Sequence[Task], store: Store, options: RunOptions) -> Outcome:
    if options.budget_usd is not None:
        require_cappable(tasks)
    if not store.root.exists():  # So that a refusal leaves nothing behind.
        _ready(Plan(tasks, store))
    with contextlib.ExitStack() as stack:
        options = stack.enter_context(_on_backend(tasks, options))
        stack.enter_context(store.locked())
        plan = Plan(tasks, store)
        _ready(plan)
        _warn_of_changed_entrants(plan, store)
        _warn_of_stranded_matches(plan)
        for task in tasks:
            store.save_task(task)
        outcome = Outcome(plan, spent_usd=plan.spent_usd)
        tracker = Tracker(store.root, traces=options.weave) if plan.todo and (options.wandb or options.weave) else None
        try:
            if plan.todo:
                asyncio.run(_play(plan, store, options, outcome, _noting(outcome, store, tracker)))
        except KeyboardInterrupt:
            outcome.interrupted = True
        if plan.newly_evaluated:
            store.scan()
            for match_id, players in plan.newly_evaluated.items():
                store.mark_evaluated(match_id, players)
        _write_results(plan, store)
        if tracker:
            tracker.finish(hurry=outcome.interrupted)
    return outcome


@contextlib.contextmanager
def _on_backend(tasks: Sequence[Task], options: RunOptions) -> Iterator[RunOptions]:
    if options.ray_address is None:
        yield options
        return
    if any(task.has_human for task in tasks):
        raise InputError("a human plays in this terminal, not on a cluster. Leave out --backend ray.")
    with ray_cluster.connected(options.ray_address) as cpus:
        yield replace(options, workers=options.workers or cpus)


def require_cappable(tasks: Sequence[Task]) -> None:
    for who in (who for task in tasks for who in task.players):
        if who.config and not who.config.price_known():
            raise InputError(
                f"{who.label}: a budget needs its price, which is unknown. "
                "Add `price: {input: X, output: Y}` to its LLM config, in dollars per million tokens."
            )
        if who.config and who.config.max_tokens is None and who.config.cost(0, 1):
            raise InputError(
                f"{who.label}: a budget needs a bound on each reply. "
                "Give it an LLM config with `max_tokens`, such as `max_tokens: 4096`; see docs/models.md."
            )


def _ready(plan: Plan) -> None:
    """Find the engines and keys that the unfinished matches need, before any of them starts."""
    for task in dict.fromkeys(planned.task for planned in plan.todo):
        task.game_type.require_engine(task.settings)
        for who in task.players:
            plan.players[who.key] = plan.players[who.key].with_key()


def _warn_of_changed_entrants(plan: Plan, store: Store) -> None:
    changed = set()
    for task in dict.fromkeys(planned.task for planned in plan.todo):
        if models := [who.entrant for who in task.players if who.config]:
            seen = store.fingerprints(task)
            changed |= {who.label for who in models if who.fingerprint not in seen.get(who.label, {who.fingerprint})}
    for label in sorted(changed):
        warn(f"{label}: its config has changed since it last played here, so it plays anew and is rated apart.")


def _warn_of_stranded_matches(plan: Plan) -> None:
    if plan.todo and (replies := sum(len(journal.read().replies) for journal in plan.stranded)):
        left = f"{counted(len(plan.stranded), 'unfinished match')} here, with {counted(replies, 'saved answer')}"
        warn(
            f"{left}, came from another config, setting or seed. "
            "They are kept, but this run neither resumes them nor counts their cost."
        )


async def _play(plan: Plan, store: Store, options: RunOptions, outcome: Outcome, on_finished: OnFinished) -> None:
    tasks = list(dict.fromkeys(planned.task for planned in plan.todo))
    with_human = any(task.has_human for task in tasks)
    scheduler = CallScheduler(plan.players.values(), Budget(options.budget_usd, plan.spent_usd), warn)
    for key, model in scheduler.models.items():
        for answered_by in sorted(plan.answered_by[key]):
            scheduler.note_answer(model, answered_by)
    estimator = None
    if options.budget_usd is not None:
        estimator = Estimator(store.summaries())
        await estimator.prepare(tasks)
    workers, concurrency = (1, 1) if with_human else _capacity(tasks, len(plan.todo), options)
    process = ray_cluster.RayActor if options.ray_address else ChildProcess if workers > 1 else None
    pool: Workers = RemoteWorkers(scheduler, workers, process) if process else LocalWorker(scheduler, options.person)
    coordinator = Coordinator(plan, store, scheduler, estimator, concurrency, on_finished)
    showing = None if with_human else asyncio.create_task(Progress(coordinator, scheduler, plan.total).show())
    try:
        await coordinator.run(pool)
    finally:
        outcome.abandoned_calls = coordinator.abandoned_calls
        outcome.stopped, outcome.lost_workers = coordinator.stopped, coordinator.lost_workers
        outcome.provider_faults = sum(model.provider_faults for model in scheduler.models.values())
        outcome.spent_usd = scheduler.budget.spent
        if showing:
            showing.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await showing
        await pool.close()


def _noting(outcome: Outcome, store: Store, tracker: Tracker | None) -> OnFinished:
    def note(planned: Planned, finished: Finished) -> None:
        outcome.played += 1
        if tracker:
            tracker.add(planned.task.name, store.root / planned.task.folder / f"{planned.spec.match_id}.json")
        if finished.unused_replies:
            warn(
                f"{planned.spec.match_id}: on resuming, the match went another way than its journal, so it was played "
                f"afresh from there; {counted(finished.unused_replies, 'saved answer')} went unused."
            )

    return note


def _capacity(tasks: Sequence[Task], matches: int, options: RunOptions) -> tuple[int, int]:
    """Workers, and matches in flight. Where latency is measured, no queue may add to it: ours or a local server's."""
    players = [who for task in tasks if task.table.real_time for who in task.players]
    timed = [who.config for who in players if who.config and who.latency is None]
    cores = min(os.cpu_count() or 1, _MOST_WORKERS_BY_DEFAULT)
    workers = options.workers or min(cores, matches if timed else math.ceil(matches / _MATCHES_WORTH_A_PROCESS))
    default = DEFAULT_CONCURRENCY if not timed else 1 if any(config.local for config in timed) else workers
    if timed and (options.concurrency or 0) > default:
        warn(f"with --concurrency above {default}, matches delay each other, and that counts as measured latency.")
    engines = [most for task in tasks if (most := task.game_type.most_at_once(task.settings))]
    concurrency = min([options.concurrency or default, *engines])
    return min(workers, concurrency, matches), concurrency


def _write_results(plan: Plan, store: Store) -> None:
    unfinished = plan.unfinished()
    for folder in dict.fromkeys(task.folder for task in plan.tasks):
        try:
            store.write_results(folder, [(p.task, p.spec) for p in unfinished if p.task.folder == folder])
        except OSError as error:
            warn(f"{store.root / folder}: results.csv cannot be written ({error.strerror}). Run again to rebuild it.")

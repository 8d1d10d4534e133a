"""What `gamedev run` and `gamedev test` do: check everything first, then work under the experiment's lock."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from games import InputError
from games._common.wording import counted
from octathlon.events import Notice
from octathlon.files import safe_name
from octathlon.gamedev import NoticeListener
from octathlon.gamedev.batch import Batch, GenerationOptions
from octathlon.gamedev.experiment import experiment_folder, locked, next_step, require_same_entrant, tasks_having
from octathlon.gamedev.generating.harness import Harness, entrant_of
from octathlon.gamedev.judging.chromium import find_chromium, read_hosts
from octathlon.gamedev.judging.judge import TaskChecks
from octathlon.gamedev.pack import DOCUMENTS, BuildTask, Pack
from octathlon.gamedev.reporting.report import ExperimentReport

_NOT_ISOLATED = "not isolated: the agent can read the tests, and do all that you can."
_NO_CDN = "these tasks speak of CDNs, and pages may reach none. Add --allow-host HOST, now or in `gamedev test`."


@dataclass(frozen=True, kw_only=True)
class ExperimentOptions:
    """What both actions take. docs/gamedev.md describes the flag behind each."""

    output: Path
    exp_id: str | None
    jobs: int
    allowed_hosts: Sequence[str]
    graphics: str
    dry_run: bool


@dataclass(frozen=True)
class ExperimentOutcome:
    report: ExperimentReport | None = None
    """On the whole pack, and already written. A dry run has none."""
    unfinished: Sequence[str] = ()


async def build_games(
    pack: Pack,
    tasks: Sequence[BuildTask],
    harness: Harness,
    options: ExperimentOptions,
    generation: GenerationOptions,
    listener: NoticeListener,
) -> ExperimentOutcome:
    """Has `harness` write the unfinished `tasks` of `pack`, and judges them.

    `options` say where and in what browser, and `generation` how often to try. `listener` is told of each step.
    """
    default_id = re.sub(r"[^A-Za-z0-9._-]+", "-", safe_name(f"{harness.name}-{harness.model or ''}"))
    batch = _batch(options.exp_id or default_id, options, listener)
    experiment = batch.experiment
    require_same_entrant(experiment, entrant_of(harness), [task.name for task in tasks if generation.redo])
    steps = {task: next_step(experiment / task.name, redo=generation.redo) for task in tasks}
    all_checks = [await TaskChecks.read(task) for task in tasks if steps[task] != "skip"]
    documents = [checks.task.document(name) for checks in all_checks for name in DOCUMENTS]
    find_chromium()
    to_do, finished = counted(len(all_checks), "game"), len(tasks) - len(all_checks)
    listener(Notice(f"{pack.name}: {to_do} to do and {finished} finished, in {experiment}", "note"))
    if harness.isolation == "none":
        listener(Notice(_NOT_ISOLATED))
    if not batch.allowed_hosts and any("CDN" in text for text in documents):
        listener(Notice(_NO_CDN))
    if options.dry_run:
        for task, step in steps.items():
            listener(Notice(f"{task.name}: {step}", "note"))
        return ExperimentOutcome()
    with locked(experiment):
        if all_checks:
            await batch.run(all_checks, harness, generation)
        return _reported(pack, batch)


async def judge_games(
    pack: Pack,
    tasks: Sequence[BuildTask],
    options: ExperimentOptions,
    listener: NoticeListener,
    *,
    l1: bool = True,
    l2: bool = True,
    require_all: bool = False,
) -> ExperimentOutcome:
    """Judges the saved pages of `tasks` of `pack` again, by the layers `l1` and `l2`.

    `options` say where and in what browser, and `listener` is told of each result. A task with no page is left out
    or, with `require_all`, is an error.
    """
    batch = _batch(options.exp_id, options, listener)
    present = tasks_having("index.html", tasks, batch.experiment)
    if require_all and (absent := [task for task in tasks if task not in present]):
        raise InputError(f"{batch.experiment / absent[0].name / 'index.html'} is missing.")
    all_checks = [await TaskChecks.read(task, l1=l1, l2=l2) for task in present]
    if options.dry_run:
        for task in present:
            listener(Notice(f"{task.name}: judge", "note"))
        return ExperimentOutcome()
    with locked(batch.experiment):
        await batch.test(all_checks)
        return _reported(pack, batch)


def _batch(exp_id: str | None, options: ExperimentOptions, listener: NoticeListener) -> Batch:
    experiment = experiment_folder(options.output, exp_id)
    return Batch(experiment, options.jobs, read_hosts(options.allowed_hosts), options.graphics, listener)


def _reported(pack: Pack, batch: Batch) -> ExperimentOutcome:
    report = ExperimentReport(pack, pack.tasks, batch.experiment)
    report.write()
    return ExperimentOutcome(report, sorted(batch.unfinished))

"""What `gamedev run` and `gamedev test` do: check everything first, then work under the experiments' locks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from games import InputError
from games._common.wording import counted, dollars, listed
from octathlon.events import Notice
from octathlon.gamedev import NoticeListener
from octathlon.gamedev.batch import Batch
from octathlon.gamedev.experiment import SUMMARIES, experiment_folder, experiments_having, locked, require_same_entrant
from octathlon.gamedev.generating.harness import Harness, entrant_of
from octathlon.gamedev.judging.chromium import find_chromium, read_hosts
from octathlon.gamedev.judging.judge import TaskChecks
from octathlon.gamedev.pack import BuildTask, Pack
from octathlon.gamedev.plan import BuildPlan, GenerationOptions, Rounds
from octathlon.gamedev.reporting.scores import BuildResult
from octathlon.gamedev.reporting.writing import BuildReport, write_reports
from octathlon.reports.tables import DataTable

_NOT_ISOLATED = "not isolated: the agent can read the tests, and do all that you can."
_ALLOW = "Add --allow-host HOST, now or in `gamedev test`."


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
    report: BuildReport | None = None
    """On the whole pack, and already written. A dry run has none."""
    estimate: DataTable | None = None
    unfinished: Sequence[str] = ()
    undelivered: Sequence[str] = ()
    """The games at which a model failed, now or earlier."""
    over_budget: bool = False


async def build_games(
    pack: Pack,
    tasks: Sequence[BuildTask],
    harnesses: Sequence[Harness],
    options: ExperimentOptions,
    generation: GenerationOptions,
    listener: NoticeListener,
) -> ExperimentOutcome:
    """Has each of `harnesses` write the unfinished `tasks` of `pack`, and judges them.

    `options` say where and in what browser, and `generation` how often to try. `listener` is told of each step.
    """
    for task in tasks:
        task.require_files()
    plan = BuildPlan.of(tasks, harnesses, options.output, options.exp_id, generation)
    for experiment, harness in plan.experiments.items():
        require_same_entrant(experiment, entrant_of(harness), [task.name for task in tasks if generation.redo])
    warnings = [harness.check_cappable() for harness in harnesses if generation.budget_usd is not None]
    to_do = [game for game in plan.games if game.step != "skip"]
    checks = {task: await TaskChecks.read(task) for task in dict.fromkeys(game.task for game in to_do)}
    batch = Batch(checks, options.jobs, read_hosts(options.allowed_hosts), options.graphics, listener)
    find_chromium()
    counts = f"{counted(len(to_do), 'game')} to do and {len(plan.games) - len(to_do)} finished"
    listener(Notice(f"{pack.name}: {counts}, in {plan.root}", "note"))
    warnings += [_NOT_ISOLATED for harness in harnesses if harness.isolation == "none"]
    for warning in filter(None, dict.fromkeys([*warnings, _unmet_hosts(checks, batch.allowed_hosts)])):
        listener(Notice(warning))
    if options.dry_run:
        for game in plan.games:
            listener(Notice(f"{game.label}: {game.step}", "note"))
        return ExperimentOutcome(estimate=plan.estimate(generation.budget_usd))
    with locked(list(plan.experiments)):
        rounds = Rounds(plan, generation.budget_usd)
        if to_do:
            await batch.run(plan, rounds, pack.name, generation)
        if rounds.refused_usd is not None:
            left = f"{dollars(max(rounds.budget.left, 0))} of {dollars(generation.budget_usd)} is left"
            listener(Notice(f"the next task needs {dollars(rounds.refused_usd)} set aside, and {left}."))
        unfinished = [game.label for game in to_do if game.folder not in batch.done]
        failed = [game.label for game in plan.games if BuildResult.read(game.folder).status == "GEN_FAIL"]
        report = write_reports(pack, pack.tasks, plan.root, list(plan.experiments))
        undelivered = [label for label in failed if label not in unfinished]
        return ExperimentOutcome(report, None, unfinished, undelivered, rounds.refused_usd is not None)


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
    root = experiment_folder(options.output, options.exp_id)
    found = experiments_having(["index.html"], tasks, root)
    if options.exp_id is None and root not in found:
        names = sorted({experiment.relative_to(root).parts[0] for experiment in found})
        raise InputError(f"{root} is not an experiment. Choose an --exp-id from: {', '.join(names)}.")
    present = [task for task in tasks if any(task in own for own in found.values())]
    if require_all and (absent := [task for task in tasks if task not in present]):
        raise InputError(f"{root / absent[0].name / 'index.html'} is missing.")
    checks = {task: await TaskChecks.read(task, l1=l1, l2=l2) for task in present}
    batch = Batch(checks, options.jobs, read_hosts(options.allowed_hosts), options.graphics, listener)
    if l2 and (warning := _unmet_hosts(present, batch.allowed_hosts)):
        listener(Notice(warning))
    folders = [(task, experiment / task.name) for experiment, own in found.items() for task in own]
    games = [(task, folder, folder.relative_to(root).as_posix()) for task, folder in folders]
    if options.dry_run:
        for *_, label in games:
            listener(Notice(f"{label}: judge", "note"))
        return ExperimentOutcome()
    with locked(list(found)):
        await batch.test(games)
        report = write_reports(
            pack, pack.tasks, root, list(experiments_having(["index.html", *SUMMARIES], pack.tasks, root))
        )
        return ExperimentOutcome(report, unfinished=[label for _, folder, label in games if folder not in batch.done])


def _unmet_hosts(tasks: Iterable[BuildTask], allowed: Sequence[str]) -> str | None:
    """A warning, if the documents of `tasks` lead a model to load from a host that is not `allowed`."""
    tasks = list(tasks)
    if named := {host for task in tasks for host in task.hosts_named()} - {*allowed}:
        return f"these tasks name {listed(named)}, which pages may not reach. {_ALLOW}"
    if not allowed and any(task.speaks_of_cdns() for task in tasks):
        return f"these tasks speak of CDNs, and pages may reach none. {_ALLOW}"
    return None

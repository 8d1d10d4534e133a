"""What the commands that play share: their options, and telling the user how it went."""

import argparse
import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from agent_eval.records.totals import Totals
from games import InputError
from games._common.errors import brief
from games._common.settings import fold
from games._common.wording import counted, dollars
from games._common.yaml_files import parse_yaml
from octathlon.api.experiment import Experiment, RunOptions, RunReport, read_dotenv
from octathlon.cli.console import fail, say, show_notice, show_table
from octathlon.cli.dry_run import show_estimate
from octathlon.cli.human import TerminalHuman
from octathlon.cli.interrupts import complete
from octathlon.cli.progress import TerminalProgress
from octathlon.events import Listener
from octathlon.paths import DEFAULT_OUTPUT
from octathlon.processes import tune_for_many_matches
from octathlon.reports.tables import Cell, DataTable
from octathlon.store.folder import Store
from octathlon.tasks.suites import Suite
from octathlon.tasks.task import Overrides, Task


def load_dotenv() -> None:
    """Into the environment, where engines, W&B and users' agents find it too."""
    os.environ.update(
        {name: value for name, value in read_dotenv().items() if value is not None and name not in os.environ}
    )


def settings_given(pairs: Sequence[str]) -> dict[str, Any]:
    """Values are read as in a task file."""
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set {brief(pair)}: needs KEY=VALUE, as in --set max_turns=20.")
        settings[fold(key)] = parse_yaml(value, f"--set {key}")
    return settings


def overrides_given(args: argparse.Namespace) -> Overrides:
    return Overrides(settings_given(args.set), args.matches, args.seed, args.on_invalid)


def run_options(args: argparse.Namespace) -> RunOptions:
    load_dotenv()
    return RunOptions(
        args.workers, args.concurrency, args.budget_usd, ray_address(args), args.wandb, args.weave, TerminalHuman()
    )


def experiment(tasks: Sequence[Task], args: argparse.Namespace, suite: Suite | None = None) -> Experiment:
    return as_asked(Experiment(tasks, Store(args.output or DEFAULT_OUTPUT), run_options(args), suite), args)


def as_asked(planned: Experiment, args: argparse.Namespace) -> Experiment:
    if args.no_llm:
        return replace(planned, tasks=[task.without_models() for task in planned.tasks])
    return planned.repeated(args.repeats)


def play(planned: Experiment, args: argparse.Namespace) -> RunReport | None:
    """With --dry-run it only shows the estimate, which gives no report."""
    if args.dry_run:
        show_estimate(complete(planned.estimate(args.reasoning_tokens)), by_game=planned.suite is not None)
        return None
    with terminal(planned.tasks) as listener:
        return complete(planned.play(listener))


CarryOut = Callable[[Experiment, argparse.Namespace], RunReport | None]


def ray_address(args: argparse.Namespace) -> str | None:
    return cast(str | None, args.ray_address) or ("auto" if args.backend == "ray" else None)


@contextlib.contextmanager
def terminal(tasks: Sequence[Task]) -> Iterator[Listener]:
    """Readies this process for a run, and shows its events. A human needs the terminal, and gets no progress bar."""
    tune_for_many_matches()
    with contextlib.closing(TerminalProgress()) as progress:
        yield show_notice if any(task.has_human for task in tasks) else progress


def show_standings(report: RunReport) -> None:
    for task, standings in report.plan.standings.items():
        # Beside one seat, the wins of a scripted player that holds all the others say nothing.
        shown = [who for who in task.players if not task.filler or who.evaluated or who.is_model]
        if not standings or not shown:
            continue
        models = any(who.is_model for who in task.players)
        timed = task.table.real_time
        columns = ["player", "wins", "draws", "losses", "mean score"]
        columns += ["calls", "invalid", "fallbacks", "cost"] * models + ["latency"] * timed
        labels = [label for label in dict.fromkeys(who.label for who in shown) if label in standings]
        rows = [[label, *_figures(standings[label], models, timed)] for label in labels]
        simulator = " (simulator)" if task.table.simulated else ""
        show_table(DataTable(f"{task.name}{simulator}, {counted(report.plan.finished[task], 'match')}", columns, rows))


def conclude(
    played: Experiment, report: RunReport, more: str = "For new matches, raise --matches or change --seed."
) -> int:
    """Say what was played, what was not and why. Returns the exit status."""
    plan, root = report.plan, played.store.root
    left = len(plan.unfinished())
    earlier = plan.total - left - report.played
    parts = [f"Played {counted(report.played, 'match')}"]
    if earlier:
        parts.append(f"{earlier:,} {'were' if earlier > 1 else 'was'} already there")
    if left:
        parts.append(f"{left:,} unfinished")
    folders = {task.folder for task in plan.tasks}
    say(f"{'; '.join(parts)}. Results are in {root / folders.pop() if len(folders) == 1 else root}")
    if report.provider_faults:
        say(f"Providers failed {counted(report.provider_faults, 'time')}; none of that is scored.")
    if report.lost_workers:
        say(f"A worker process died; matches were taken up from their journals {counted(report.lost_workers, 'time')}.")
    if report.abandoned_calls:
        say(f"{counted(report.abandoned_calls, 'call')} in flight had to be abandoned, and will be made again.")
    if not plan.todo:
        say(more)
    for problem in report.problems():
        fail(problem)
    if report.over_budget:
        needed = complete(played.estimate()).cost_usd
        say(f"Spent at most {dollars(report.spent_usd)}. The estimated cost to finish is {dollars(needed)} more.")
        say("The cap must also have room for one call at its worst case, with all of `max_tokens` used.")
    if left:
        how = "with a higher --budget-usd" if report.over_budget else "to resume"
        say(f"{'Interrupted. ' * report.interrupted}Every reply so far is saved: run the same command again {how}.")
    return 1 if left else 0


def _figures(standing: Totals, models: bool, timed: bool) -> list[Cell]:
    outcomes = standing.outcomes
    figures: list[Cell] = [
        outcomes["win"],
        outcomes["draw"],
        outcomes["loss"],
        f"{standing.mean_score or 0:.1f}",
    ]
    if models:
        figures += [standing.calls, standing.invalid_replies, standing.fallbacks, dollars(standing.cost_usd)]
    if timed:
        figures.append(f"{standing.seconds_per_decision or 0:.2f} s")
    return figures

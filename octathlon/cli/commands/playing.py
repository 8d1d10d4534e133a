"""What the commands that play share: their options, and telling the user how it went."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import dotenv

import games
from agent_eval.records.totals import Totals
from agent_eval.records.trajectory import Summary
from games import InputError
from games._common.errors import brief, unknown
from games._common.settings import fold
from games._common.wording import counted, dollars
from games._common.yaml_files import parse_yaml
from games.game import AnyGame
from octathlon.cli import DEFAULT_OUTPUT
from octathlon.cli.commands.estimates import cost_to_finish, show_estimate
from octathlon.cli.console import fail, say
from octathlon.reports.tables import Cell, DataTable
from octathlon.runner.plan import Plan
from octathlon.runner.run import Outcome, RunOptions, require_cappable, run_tasks
from octathlon.store.folder import Store
from octathlon.tasks.files import Overrides, settings_for
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.task import Task, game_settings

MAX_MATCHES = 1_000_000


def load_dotenv() -> None:
    try:
        dotenv.load_dotenv(Path(".env"), encoding="utf-8-sig", interpolate=False)
    except UnicodeError:
        raise InputError(".env: is not UTF-8 text. Save it as UTF-8.") from None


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


def named_games(names: Sequence[str]) -> list[type[AnyGame]]:
    chosen: list[type[AnyGame]] = []
    for name in names:
        if fold(name) == "all":
            chosen += [game for game in map(games.load, games.names()) if not game.variant_of]
        else:
            chosen.append(games.load(name))
    return list(dict.fromkeys(chosen))


def require_known(settings: Mapping[str, Any], chosen: Sequence[type[AnyGame]]) -> None:
    """With several games, each setting goes to those that have it; one that none has is a mistake."""
    known = [key for game in chosen for key in game.settings_type.model_fields]
    qualified = [f"{game.name}.{key}" for game in chosen for key in game.settings_type.model_fields]
    for key in settings:
        if key not in known and key not in qualified:
            raise InputError(f"--set: {unknown('setting', key, qualified if '.' in key else known)}")


def task_for(
    game: type[AnyGame], players: Sequence[PlayerSpec], args: argparse.Namespace, *, matches: int, seats: int = 0
) -> Task:
    """The task for a line-up named on the command line. `seats` asks for that many, where the game can vary them."""
    settings = game_settings(game, settings_for(game, settings_given(args.set)), seats, "--set")
    return Task(
        name=f"{game.name}: {' vs '.join(dict.fromkeys(player.label for player in players))}",
        game=game.name,
        settings=settings,
        players=tuple(players),
        matches=args.matches or matches,
        seed=args.seed or 0,
        on_invalid=args.on_invalid or "random",
    )


def play_tasks(
    tasks: Sequence[Task], args: argparse.Namespace, output: Path | None = None
) -> tuple[Store, Outcome | None]:
    """Play, or with --dry-run only estimate, which gives no outcome."""
    if sum(task.matches for task in tasks) > MAX_MATCHES:
        raise InputError(f"one run takes at most {MAX_MATCHES:,} matches. Split it; the parts can share a folder.")
    if args.no_llm:
        tasks = [_without_models(task) for task in tasks]
    load_dotenv()
    store = Store(args.output or output or DEFAULT_OUTPUT)
    if args.dry_run:
        if args.budget_usd is not None:
            require_cappable(tasks)
        store.scan()
        show_estimate(Plan(tasks, store), store)
        return store, None
    ray_address = args.ray_address or ("auto" if args.backend == "ray" else None)
    options = RunOptions(args.workers, args.concurrency, args.budget_usd, ray_address, args.wandb, args.weave)
    return store, run_tasks(tasks, store, options)


def summaries_of(store: Store, outcome: Outcome) -> list[Summary]:
    """Each finished match that the run asked for, once, whether it was played now or earlier."""
    store.scan()
    asked = dict.fromkeys(spec.match_id for task in outcome.plan.tasks for _, spec in task.specs())
    return [summary for match_id in asked if (summary := store.summary(match_id))]


def show_standings(outcome: Outcome) -> None:
    for task, standings in outcome.plan.standings.items():
        if not standings:
            continue
        models = any(entry.config for entry in task.players)
        timed = task.table.real_time
        columns = ["player", "wins", "draws", "losses", "mean score"]
        columns += ["calls", "invalid", "fallbacks", "cost"] * models + ["latency"] * timed
        labels = [label for label in dict.fromkeys(e.label for e in task.players) if label in standings]
        rows = [[label, *_figures(standings[label], models, timed)] for label in labels]
        simulator = " (simulator)" if task.table.simulated else ""
        DataTable(f"{task.name}{simulator}, {counted(outcome.plan.finished[task], 'match')}", columns, rows).show()


def conclude(store: Store, outcome: Outcome) -> int:
    """Say what was played, what was not and why. Returns the exit status."""
    plan = outcome.plan
    left = len(plan.unfinished())
    earlier = plan.total - left - outcome.played
    parts = [f"Played {counted(outcome.played, 'match')}"]
    if earlier:
        parts.append(f"{earlier:,} {'were' if earlier > 1 else 'was'} already there")
    if left:
        parts.append(f"{left:,} unfinished")
    folders = {task.folder for task in plan.tasks}
    say(f"{'; '.join(parts)}. Results are in {store.root / folders.pop() if len(folders) == 1 else store.root}")
    if outcome.provider_faults:
        say(f"Providers failed {counted(outcome.provider_faults, 'time')}; none of that is scored.")
    if outcome.lost_workers:
        say(
            f"A worker process died; matches were taken up from their journals {counted(outcome.lost_workers, 'time')}."
        )
    if outcome.abandoned_calls:
        say(f"{counted(outcome.abandoned_calls, 'call')} in flight had to be abandoned, and will be made again.")
    if not plan.todo:
        say("For new matches, raise --matches or change --seed.")
    for (_, message), count in outcome.stopped.items():
        fail(f"{message.removesuffix('.')}. {counted(count, 'match')} stopped.")
    over_budget = any(cause == "budget" for cause, _ in outcome.stopped)
    if over_budget:
        store.scan()
        needed = cost_to_finish(Plan(plan.tasks, store), store)
        say(f"Spent at most {dollars(outcome.spent_usd)}. The estimated cost to finish is {dollars(needed)} more.")
    if left:
        how = "with a higher --budget-usd" if over_budget else "to resume"
        say(f"{'Interrupted. ' * outcome.interrupted}Every reply so far is saved: run the same command again {how}.")
    return 1 if left else 0


def _without_models(task: Task) -> Task:
    """A folder chosen for a model's results is not for random play's."""
    entries = tuple(entry.without_model() for entry in task.players)
    return replace(task, players=entries, place=None) if entries != task.players else task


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

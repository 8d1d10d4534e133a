"""`octathlon run`: YAML tasks, or a suite."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from agent_eval.records.conditions import identity
from agent_eval.records.files import JOURNAL_SUFFIX, trajectory_paths
from agent_eval.records.trajectory import Summary
from agent_eval.scores.scoreboard import score
from games import EngineMissing, InputError
from games._common.errors import unknown
from games._common.settings import composed
from games._common.text import printable
from octathlon.cli import DEFAULT_OUTPUT
from octathlon.cli.commands import playing
from octathlon.cli.commands.rate import show_ratings
from octathlon.cli.commands.score import load_rubric, show_scores
from octathlon.cli.console import say, warn
from octathlon.paths import llm_config_folders
from octathlon.runner.run import Outcome
from octathlon.tasks.dsgbench.task_list import find_task_list, read_task_list
from octathlon.tasks.dsgbench.translation import notes_on
from octathlon.tasks.files import DEFAULT_TASK_FOLDER, Overrides, TaskFile, read_tasks, yaml_below
from octathlon.tasks.players import player_named
from octathlon.tasks.suites import Suite, evaluating, scale_named


def run(args: argparse.Namespace) -> int:
    overrides = playing.overrides_given(args)
    if args.suite:
        return _run_suite(args, overrides)
    if args.players or args.games:
        raise InputError("--players and --games go with --suite. For task files, use `octathlon create-yaml`.")
    read = [read_tasks(path, overrides) for path in _task_files(args)]
    for note in notes_on(key for file in read for key in file.inert_keys):
        say(f"note: {note}")
    tasks = [task for file in read for task in file.tasks]
    playing.require_known(overrides.settings, [task.game_type for task in tasks])
    outputs = sorted({file.output for file in read if file.output})
    if len(outputs) > 1 and not args.output:
        raise InputError(
            f"eval.output_path: the tasks name both {outputs[0]} and {outputs[1]}. Choose one with --output."
        )
    if not args.output:
        _refuse_to_repeat_unasked(args.paths, outputs[0] if outputs else DEFAULT_OUTPUT)
    try:
        store, outcome = playing.play_tasks(tasks, args, outputs[0] if outputs else None)
    except EngineMissing as error:
        raise EngineMissing(" ".join([str(error), *_simulator_offers(read)])) from None
    if outcome is None:
        return 0
    playing.show_standings(outcome)
    if args.runs_log_path:
        _write_runs_log(args.runs_log_path, outcome)
    return playing.conclude(store, outcome)


def _refuse_to_repeat_unasked(paths: Sequence[Path], output: Path) -> None:
    for folder in paths:
        if folder.is_dir() and not folder.resolve().is_relative_to(output.resolve()) and _holds_matches(folder):
            raise InputError(
                f"{folder}: holds played matches. To resume them, name their output folder with --output; "
                "to pay for them again, name a new one."
            )


def _holds_matches(folder: Path) -> bool:
    return any(trajectory_paths(folder)) or any(folder.rglob(f"*{JOURNAL_SUFFIX}"))


def _simulator_offers(files: Sequence[TaskFile]) -> list[str]:
    offers = set()
    for file in files:
        try:
            file.tasks[0].game_type.require_engine(file.tasks[0].settings)
        except EngineMissing:
            if file.simulator:
                offers.add(f"To play on our simulator instead, add: --set {file.simulator}")
    return sorted(offers)


def _run_suite(args: argparse.Namespace, overrides: Overrides) -> int:
    if args.paths or args.tasks or args.cfg_path:
        raise InputError("--suite brings its own tasks. Run the task files with another command.")
    suite = Suite.named(args.suite)
    if not args.players:
        raise InputError(f"--suite needs players, as in: octathlon run --suite {args.suite} --players openai:gpt-4o")
    scenes = suite.scenes_of(args.games)
    playing.require_known(overrides.settings, [scene.game_type for scene in scenes])
    scale = scale_named(suite.scale) if suite.scale else None
    tasks = [
        task
        for name in dict.fromkeys(args.players)
        for scene in scenes
        for task in suite.tasks(scene, player_named(name, scene.game_type, llm_config_folders()), overrides)
    ]
    if overrides != Overrides():
        warn(f"with --set, --matches, --seed or --on-invalid, the results are not those of {suite.name}.")
    store, outcome = playing.play_tasks(tasks, args)
    if outcome is None:
        return 0
    if not outcome.interrupted and (summaries := playing.summaries_of(store, outcome)):
        _show_suite_scores(summaries, outcome)
        show_ratings(summaries, scale, overall_only=True)
        say(f"For the score files, with every player in the folder: octathlon score {store.root} --suite {args.suite}")
    if args.runs_log_path:
        _write_runs_log(args.runs_log_path, outcome)
    return playing.conclude(store, outcome)


def _show_suite_scores(summaries: Sequence[Summary], outcome: Outcome) -> None:
    """Of this run's players alone, though an earlier run may have evaluated their opponents in the same matches."""
    players = {identity(task.players[0].entrant) for task in outcome.plan.tasks}
    own = [evaluating(s, players & {identity(seat.entrant) for seat in s.seats if seat.evaluated}) for s in summaries]
    show_scores(score(own, load_rubric()))


def _task_files(args: argparse.Namespace) -> list[Path]:
    files = []
    for path in args.paths:
        if path.suffix.lower() == ".py":
            files += _named(args.tasks, args.cfg_path or path.parent / DEFAULT_TASK_FOLDER, path)
        else:
            files += yaml_below(path) if path.is_dir() else [path]
    listed = any(path.suffix.lower() == ".py" for path in args.paths)
    if not listed and (args.tasks or args.cfg_path or not args.paths):
        folder = args.cfg_path or DEFAULT_TASK_FOLDER
        files += _named(args.tasks, folder, find_task_list(folder))
    return list(dict.fromkeys(files))


def _named(names: Sequence[str], folder: Path, task_list: Path | None) -> list[Path]:
    """With a task list, `all` means the tasks on it. A name may be a file's too."""
    files = yaml_below(folder)
    listed = {name: folder / file for name, file in read_task_list(task_list).items()} if task_list else {}
    if not names or "all" in names:
        if not listed:
            return files
        if absent := [path for path in listed.values() if not path.is_file()]:
            raise InputError(
                f"{task_list}: lists {absent[0]}, which is not there. "
                f"Remove it, or run the folder's files without the list: octathlon run {folder}"
            )
        say(f"note: {task_list} lists {len(set(listed.values()))} of the {len(files)} task files in {folder}.")
        return list(listed.values())
    known = {path.name: path for path in files} | {path.stem: path for path in files} | listed
    known, names = {composed(name): path for name, path in known.items()}, [composed(name) for name in names]
    for name in names:
        if name not in known:
            raise InputError(f"{folder}: {unknown('task', name, [*listed, *(path.stem for path in files)])}")
    return [known[name] for name in names]


def _write_runs_log(path: Path, outcome: Outcome) -> None:
    plan = outcome.plan
    lines = [f"{printable(task.name)}: {plan.finished[task]} of {task.matches} finished\n" for task in plan.tasks]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_stem(path.stem + time.strftime("_%Y%m%d_%H%M%S")).write_text("".join(lines), encoding="utf-8")

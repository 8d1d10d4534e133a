"""`octathlon play`, `tournament`, `run`, `learn` and `serve`."""

import argparse
import contextlib
import functools
import sys
import time
from pathlib import Path
from typing import TextIO

import games
from agent_eval.ratings.learning import curves
from agent_eval.scores.scoreboard import score
from agent_eval.social.gains import REFERENCE, gains, means
from games import InputError
from games._common.extras import require_extra
from games._common.text import printable
from games._common.wording import counted
from octathlon.api.experiment import Experiment, RunReport
from octathlon.cli import playing
from octathlon.cli.commands.ratings import show_ratings
from octathlon.cli.commands.scores import show_scores
from octathlon.cli.console import say, show_notice, show_tables
from octathlon.cli.interrupts import complete
from octathlon.reports.rating_tables import curve_table
from octathlon.reports.social_tables import persuasion_table, seat_table
from octathlon.serving.seating import Seating
from octathlon.tasks import lineups, selection
from octathlon.tasks.suites import Suite, load_rubric, load_scale


def play(args: argparse.Namespace, carry_out: playing.CarryOut = playing.play) -> int:
    tasks = lineups.play_tasks(args.game, args.players, playing.overrides_given(args), args.among)
    if (advice := lineups.one_seat_advice(tasks[0])) and not args.among:
        say(advice)
    experiment = playing.experiment(tasks, args)
    if (report := carry_out(experiment, args)) is None:
        return 0
    playing.show_standings(report)
    if args.among and not report.interrupted:
        results = experiment.results()
        show_tables(map(seat_table, gains(results.summaries, REFERENCE) or means(results.summaries)))
    return playing.conclude(experiment, report)


def tournament(args: argparse.Namespace) -> int:
    tasks = lineups.tournament_tasks(args.games, args.players, playing.overrides_given(args), show_notice, args.among)
    experiment = playing.experiment(tasks, args)
    if (report := playing.play(experiment, args)) is None:
        return 0
    if not report.interrupted and (results := experiment.results()).summaries:
        show_ratings(results.summaries, by_role=bool(args.among))
        if args.among:
            show_tables(map(seat_table, means(results.summaries)))
            show_tables(persuasion_table(*found) for found in results.analysis.speaker_effects())
    return playing.conclude(experiment, report)


def learn(args: argparse.Namespace) -> int:
    tasks = lineups.series_tasks(args.game, args.players, args.series, playing.overrides_given(args))
    experiment = playing.experiment(tasks, args)
    if (report := playing.play(experiment, args)) is None:
        return 0
    show_tables(map(curve_table, curves(experiment.results().summaries)))
    return playing.conclude(experiment, report)


def run(args: argparse.Namespace, carry_out: playing.CarryOut = playing.play) -> int:
    experiment = _of_suite(args) if args.suite else _of_files(args)
    if (report := carry_out(experiment, args)) is None:
        return 0
    if experiment.suite is None:
        playing.show_standings(report)
    elif not report.interrupted and (summaries := experiment.results().summaries):
        show_scores(score(summaries, load_rubric(experiment.suite.rubric)))
        show_ratings(summaries, load_scale(name) if (name := experiment.suite.scale) else None, overall_only=True)
        show_tables(map(seat_table, experiment.suite.gains(summaries)))
        command = f"octathlon score {experiment.store.root} --suite {args.suite}"
        say(f"For the score files, with every player in the folder: {command}")
    if args.runs_log_path:
        _write_runs_log(args.runs_log_path, report)
    return playing.conclude(experiment, report)


def serve(args: argparse.Namespace) -> int:
    """`play` or `run`, with seats for outside programs."""
    if args.stdio and (args.port is not None or args.seats):
        raise InputError("--port and --seats are for HTTP. Leave them out, or --stdio.")
    with_files = args.paths and str(args.paths[0]) not in games.names()
    if not ((args.paths or args.suite) if args.players else with_files):
        raise InputError(
            "serve needs a game or --suite with --players, or else task files, as in: "
            "octathlon serve dominion --players mcp:my-agent bot"
        )
    carry_out = functools.partial(_served, sys.stdout)
    with contextlib.redirect_stdout(sys.stderr if args.stdio else sys.stdout):
        if args.players and not args.suite:
            if len(args.paths) > 1 or args.games:
                raise InputError("--players goes with one game, or with --suite. A task file names its own players.")
            return play(argparse.Namespace(**vars(args), game=str(args.paths[0])), carry_out)
        if args.among:
            raise InputError("--among goes with a game and --players. Leave it out.")
        return run(argparse.Namespace(**vars(args), tasks=[], cfg_path=None, runs_log_path=None), carry_out)


def _served(stdout: TextIO, experiment: Experiment, args: argparse.Namespace) -> RunReport | None:
    seating = Seating(experiment.tasks, args.concurrency or 1, args.timeout)
    seats = counted(len(seating.seats), "seat")
    if args.stdio and len(seating.seats) > 1:
        raise InputError(f"--stdio serves one seat, and these matches need {seats}. Leave it out, to serve over HTTP.")
    if any(task.has_human for task in experiment.tasks):
        raise InputError("a human at this terminal would hold up the server. Name other players.")
    if args.dry_run:
        playing.play(experiment, args)
        say(f"This serves {seats}. The estimate leaves out the calls of outside programs.")
        return None
    if args.stdio and sys.stdin.isatty():
        raise InputError("--stdio is for an MCP client to start. Put this command in its config, or leave --stdio out.")
    require_extra("mcp", "mcp", "serve")
    from octathlon.serving import transports

    with playing.terminal(experiment.tasks) as listener:
        if not args.stdio:
            folder = args.seats or Path("seats")
            return complete(
                transports.over_http(experiment, seating, listener, folder, args.port or 0), as_service=True
            )
        with contextlib.redirect_stdout(stdout):  # The SDK keeps stray output off the wire while it serves.
            return complete(transports.over_stdio(experiment, seating, listener))


def _of_files(args: argparse.Namespace) -> Experiment:
    if args.players or args.games:
        raise InputError("--players and --games go with --suite. For task files, use `octathlon create-yaml`.")
    files = selection.read_selected(args.paths, args.tasks, args.cfg_path, playing.overrides_given(args), show_notice)
    return playing.as_asked(Experiment.of_files(files, args.paths, args.output, playing.run_options(args)), args)


def _of_suite(args: argparse.Namespace) -> Experiment:
    if args.paths or args.tasks or args.cfg_path:
        raise InputError("--suite brings its own tasks. Run the task files with another command.")
    suite = Suite.named(args.suite)
    if not args.players:
        example = f"octathlon run --suite {args.suite} --players openai:gpt-6-luna"
        raise InputError(f"--suite needs players, as in: {example}")
    tasks = lineups.suite_tasks(suite, args.players, args.games, playing.overrides_given(args), show_notice)
    return playing.experiment(tasks, args, suite)


def _write_runs_log(path: Path, report: RunReport) -> None:
    plan = report.plan
    lines = [f"{printable(task.name)}: {plan.finished[task]} of {task.matches} finished\n" for task in plan.tasks]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_stem(path.stem + time.strftime("_%Y%m%d_%H%M%S")).write_text("".join(lines), encoding="utf-8")

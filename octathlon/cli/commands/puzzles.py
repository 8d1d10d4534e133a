"""`octathlon puzzles`: put single positions to players, make fresh ones, or export them for training."""

import argparse
import secrets
from pathlib import Path

from rich.progress import track

from games import InputError
from games._common.wording import counted
from games.puzzles.files import SHIPPED_SEED, puzzles_text
from octathlon.cli import playing
from octathlon.cli.console import err, say, show_tables, warn
from octathlon.files import replacing
from octathlon.puzzles import sets, tables, training
from octathlon.puzzles.running import puzzle_tasks
from octathlon.reports.exports.files import check_target, write_rows

_SEEDS = 10**15


def puzzles(args: argparse.Namespace) -> int:
    return {"run": _run, "make": _make, "export": _export}[args.action](args)


def _run(args: argparse.Namespace) -> int:
    asked = sets.load(args.puzzles, games=args.games, count=args.count)
    experiment = playing.experiment(puzzle_tasks(args.players, asked), args)
    if (report := playing.play(experiment, args)) is None:
        return 0
    if not report.interrupted:
        written = tables.write_scores(experiment.store.root, asked)
        show_tables(written.shown, written.notes)
        say(f"The scores are in {experiment.store.root / tables.FOLDER}.")
    return playing.conclude(experiment, report, more="For more puzzles, raise --count or make new ones.")


def _make(args: argparse.Namespace) -> int:
    seed, count = secrets.randbelow(_SEEDS) if args.seed is None else args.seed, args.count or sets.PER_GAME
    target = args.to or Path(f"puzzles-{seed}.jsonl")
    if target.suffix.lower() != ".jsonl" or target.exists():
        raise InputError(f"--to {target}: needs the name of a new file that ends in .jsonl.")
    if seed == SHIPPED_SEED:
        warn("this is the seed of the shipped puzzles, so these will not be private.")
    total = count * len(sets.games_to_make(args.games))
    made = track(sets.make(seed, games=args.games, count=count), "Making puzzles", total, console=err, transient=True)
    with replacing(target) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.write(puzzles_text(made))
    say(f"Made {counted(total, 'puzzle')} from the seed {seed}. To use them, add: --puzzles {target}")
    return 0


def _export(args: argparse.Namespace) -> int:
    check_target(args.to)
    if args.puzzles and args.to.resolve() == args.puzzles.resolve():
        raise InputError(f"--to {args.to}: is the file of puzzles itself. Name another.")
    asked = sets.load(args.puzzles, games=args.games, count=args.count)
    write_rows(args.to, training.dataset(track(asked, "Writing prompts", console=err, transient=True)))
    say(f"Wrote {counted(len(asked), 'puzzle')} to {args.to}. `octathlon.puzzles.reward` scores replies to them.")
    return 0

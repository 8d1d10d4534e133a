"""`octathlon score` and `paper`: ability scores from saved matches."""

import argparse
from pathlib import Path

from agent_eval.scores.scope import Scope
from agent_eval.scores.scoreboard import Scoreboard
from games._common.text import printable
from octathlon.api.results import Results
from octathlon.cli.console import err, say, show_tables, warn
from octathlon.reports import score_files
from octathlon.reports.paper import files as paper_files
from octathlon.reports.score_tables import scoreboard_tables


def score(args: argparse.Namespace) -> int:
    results = Results.in_folders(args.sources)
    board, unplayed = results.analysis.scoreboard(
        args.abilities, args.suite, Scope(args.games, args.players, args.shared)
    )
    folder = _folder(args, score_files.FOLDER)
    score_files.write_scores(board, folder)
    for note in results.notes + unplayed:
        warn(note)
    show_scores(board, args.format)
    err.print(printable(f"Scores and every step behind them are in {folder}"), soft_wrap=True)
    return 0


def paper(args: argparse.Namespace) -> int:
    results = Results.in_folders(args.sources)
    folder = _folder(args, paper_files.FOLDER)
    written, notes = results.analysis.write_paper(
        folder, args.abilities, args.suite, Scope(args.games, args.players, shared=True)
    )
    for note in results.notes + notes:
        warn(note)
    say(f"Wrote to {folder}: {', '.join(path.name for path in written)}")
    return 0


def show_scores(board: Scoreboard, style: str = "text") -> None:
    show_tables(scoreboard_tables(board, wide=style != "text"), board.notes, style)


def _folder(args: argparse.Namespace, name: str) -> Path:
    first: Path = args.sources[0]
    return args.output or (first if first.is_dir() else first.parent) / name

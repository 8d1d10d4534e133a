"""`octathlon score`: ability scores from saved matches."""

import argparse

from agent_eval.scores.scoreboard import Scoreboard
from games._common.text import printable
from octathlon.api.results import Results
from octathlon.cli.console import err, show_tables, warn
from octathlon.reports.score_files import FOLDER, write_scores
from octathlon.reports.score_tables import scoreboard_tables
from octathlon.tasks.suites import load_rubric


def score(args: argparse.Namespace) -> int:
    rubric = load_rubric(args.abilities) if args.abilities else load_rubric()
    results = Results.in_folders(args.sources)
    board, unplayed = results.scoreboard(rubric, args.suite)
    first = args.sources[0]
    folder = args.output or (first if first.is_dir() else first.parent) / FOLDER
    write_scores(board, folder)
    for note in results.notes + unplayed:
        warn(note)
    show_scores(board, args.format)
    err.print(printable(f"Scores and every step behind them are in {folder}"), soft_wrap=True)
    return 0


def show_scores(board: Scoreboard, style: str = "text") -> None:
    show_tables(scoreboard_tables(board), board.notes, style)

"""`octathlon grade`: what each decision cost, and win rates without luck."""

import argparse

from agent_eval.grading.players import graded_seats
from agent_eval.records.files import read_summaries
from games import InputError
from games._common.wording import counted
from octathlon.cli import playing
from octathlon.cli.console import fail, say, show_table, warn
from octathlon.cli.interrupts import complete
from octathlon.grading import folder
from octathlon.reports import grade_tables


def grade(args: argparse.Namespace) -> int:
    if (first := args.sources[0]).is_file():
        raise InputError(f"{first}: is a file. Name the output folder of a run.")
    found = read_summaries(args.sources)
    found.require_any(args.sources)
    options = folder.GradeOptions(args.players, args.games, args.effort, args.workers, playing.ray_address(args))
    with playing.terminal([]) as listener:
        report = complete(folder.grade(found.summaries, found.paths, options, listener))
    for note in [*found.notes, *report.notes]:
        warn(note)
    for failure in report.failures:
        fail(failure)
    if not (boards := grade_tables.named_boards(report.seats)):
        fail("no decision could be graded.")
        return 1
    grade_tables.write_files(first / grade_tables.FOLDER, graded_seats(found.summaries, report.grades))
    for title, board in boards.items():
        for table in grade_tables.tables_of(title, board):
            show_table(table, args.format)
        for player in board if args.format == "text" else ():
            for lines in grade_tables.worst_decisions(player, found.paths, args.worst):
                say("\n  ".join(lines) + "\n")
    earlier = len({seat.summary.match_id for seat in report.seats}) - report.fresh
    before = f"; {earlier:,} had been graded before" * bool(earlier)
    say(f"Graded {counted(report.fresh, 'match')}{before}. The tables are in {first / grade_tables.FOLDER}.")
    return int(bool(report.failures))

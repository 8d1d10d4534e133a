"""`octathlon export`: saved matches as a dataset. It holds one match at a time."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agent_eval.records.files import read_summary, read_trajectory, trajectory_paths
from agent_eval.records.trajectory import Summary
from games import InputError
from games._common.errors import unknown
from games._common.settings import fold
from games._common.wording import counted
from octathlon.cli.console import say, warn
from octathlon.reports.exports.files import check_target, write_rows
from octathlon.reports.exports.rows import FORMATS, Row, split_of
from octathlon.reports.exports.turns import NotReplayable, turns_of


@dataclass
class _Tally:
    rows: Counter[str] = field(default_factory=Counter)
    """By player."""
    matches: int = 0
    left_out: Counter[str] = field(default_factory=Counter)


def run(args: argparse.Namespace) -> int:
    check_target(args.to)
    tally = _Tally()
    write_rows(args.to, _rows(_chosen(args, tally), args, tally))
    for reason, count in tally.left_out.items():
        warn(f"left out {counted(count, 'match')}: {reason.removesuffix('.')}.")
    if not tally.rows:
        pairs = " A pair needs a model's rejected try, or a move by a game's own bot." * (args.format == "preference")
        filters = " with these filters" * bool(args.game or args.player or args.outcome or args.split)
        raise InputError(f"nothing to export from {args.source}{filters}.{pairs}")
    by_player = ", ".join(f"{player} {count:,}" for player, count in tally.rows.most_common())
    say(f"Wrote {counted(tally.rows.total(), 'row')} from {counted(tally.matches, 'match')} to {args.to}: {by_player}.")
    return 0


def _chosen(args: argparse.Namespace, tally: _Tally) -> list[Path]:
    """Each match that has a wanted seat, once. A filter that names nobody is refused before any work."""
    paths: dict[str, Path] = {}
    known: dict[str, set[str]] = {"game": set(), "player": set()}
    for path in trajectory_paths(args.source):
        try:
            summary = read_summary(path)
        except InputError as error:
            tally.left_out[str(error)] += 1
            continue
        known["game"].add(summary.game)
        known["player"].update(seat.entrant.label for seat in summary.seats)
        if _seats(summary, args):
            paths.setdefault(summary.match_id, path)
    for noun, names in known.items():
        for name in getattr(args, noun):
            if names and fold(name) not in map(fold, names):
                raise unknown(noun, name, sorted(names))
    return list(paths.values())


def _seats(summary: Summary, args: argparse.Namespace) -> list[int]:
    def allows(wanted: list[str], value: str) -> bool:
        return not wanted or fold(value) in map(fold, wanted)

    if not allows(args.game, summary.game) or not allows(args.split, split_of(summary.seed)):
        return []
    seats = enumerate(summary.seats)
    return [n for n, seat in seats if allows(args.player, seat.entrant.label) and allows(args.outcome, seat.outcome)]


def _rows(paths: list[Path], args: argparse.Namespace, tally: _Tally) -> Iterator[Row]:
    for path in paths:
        try:
            trajectory = read_trajectory(path)
            turns = turns_of(trajectory, _seats(trajectory.summary, args))
        except InputError as error:
            tally.left_out[str(error)] += 1
            continue
        except NotReplayable as error:
            tally.left_out[f"{error}. A model's own prompts need no replay, so try --player"] += 1
            continue
        rows = list(FORMATS[args.format](trajectory.summary, turns))
        tally.matches += bool(rows)
        tally.rows.update(row["player"] for row in rows)
        yield from rows

"""Saved matches as a dataset. It holds one match at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent_eval.records.files import read_ratable_summary, read_trajectory, trajectory_paths
from agent_eval.records.trajectory import Summary
from games import InputError
from games._common.errors import unknown
from games._common.settings import fold
from octathlon.reports.exports.conversations import CONVERSATIONS, conversations
from octathlon.reports.exports.files import check_target, write_rows
from octathlon.reports.exports.rows import FORMATS, Row, split_of
from octathlon.reports.exports.turns import NotReplayable, turns_of


@dataclass(frozen=True)
class Selection:
    """The seats to export. An empty list allows all."""

    game: Sequence[str] = ()
    player: Sequence[str] = ()
    outcome: Sequence[str] = ()
    split: Sequence[str] = ()


@dataclass
class Exported:
    rows: Counter[str] = field(default_factory=Counter)
    """By player."""
    matches: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    """Matches, by the reason."""


def export(source: Path, target: Path, style: str, wanted: Selection) -> Exported:
    """`style` is one of `FORMATS`, or `CONVERSATIONS`. With no rows, no file is written."""
    check_target(target)
    tally = Exported()
    write_rows(target, _rows(_chosen(source, wanted, tally), style, wanted, tally))
    return tally


def _chosen(source: Path, wanted: Selection, tally: Exported) -> list[Path]:
    """Each match that has a wanted seat, once. A filter that names nobody is refused before any work."""
    paths: dict[str, Path] = {}
    known: dict[str, set[str]] = {"game": set(), "player": set()}
    for path in trajectory_paths(source):
        try:
            summary = read_ratable_summary(path)
        except InputError as error:
            tally.left_out[str(error)] += 1
            continue
        known["game"].add(summary.game)
        known["player"].update(seat.entrant.label for seat in summary.seats)
        if _seats(summary, wanted):
            paths.setdefault(summary.match_id, path)
    for noun, names in known.items():
        for name in getattr(wanted, noun):
            if names and fold(name) not in map(fold, names):
                raise unknown(noun, name, sorted(names))
    return list(paths.values())


def _seats(summary: Summary, wanted: Selection) -> list[int]:
    def allows(names: Sequence[str], value: str) -> bool:
        return not names or fold(value) in map(fold, names)

    if not allows(wanted.game, summary.game) or not allows(wanted.split, split_of(summary.seed)):
        return []
    seats = enumerate(summary.seats)
    return [
        n for n, seat in seats if allows(wanted.player, seat.entrant.label) and allows(wanted.outcome, seat.outcome)
    ]


def _rows(paths: list[Path], style: str, wanted: Selection, tally: Exported) -> Iterator[Row]:
    for path in paths:
        try:
            trajectory = read_trajectory(path)
            seats = _seats(trajectory.summary, wanted)
            if style == CONVERSATIONS:
                rows = list(conversations(trajectory, seats))
            else:
                rows = list(FORMATS[style](trajectory.summary, turns_of(trajectory, seats)))
        except InputError as error:
            tally.left_out[str(error)] += 1
            continue
        except NotReplayable as error:
            tally.left_out[f"{error}. A model's own prompts need no replay, so try --player"] += 1
            continue
        tally.matches += bool(rows)
        tally.rows.update(row["player"] for row in rows)
        yield from rows

"""Saved matches as a dataset. It holds one match at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent_eval.records.files import read_summaries, read_trajectory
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


def export(sources: Sequence[Path], target: Path, style: str, wanted: Selection) -> Exported:
    """`style` is one of `FORMATS`, or `CONVERSATIONS`. With no rows, no file is written."""
    check_target(target)
    tally = Exported()
    write_rows(target, _rows(_chosen(sources, wanted, tally), style, wanted, tally))
    return tally


def _chosen(sources: Sequence[Path], wanted: Selection, tally: Exported) -> list[tuple[Summary, Path]]:
    """Each match that has a wanted seat, once. A filter that names nobody is refused before any work."""
    found = read_summaries(sources)
    tally.left_out.update([*found.damaged, *found.conflicts])
    known = {
        "game": {summary.game for summary in found.summaries},
        "player": {seat.entrant.label for summary in found.summaries for seat in summary.seats},
    }
    for noun, names in known.items():
        for name in getattr(wanted, noun):
            if names and fold(name) not in map(fold, names):
                raise unknown(noun, name, sorted(names))
    return [(summary, found.paths[summary.match_id]) for summary in found.summaries if _seats(summary, wanted)]


def _seats(summary: Summary, wanted: Selection) -> list[int]:
    def allows(names: Sequence[str], value: str) -> bool:
        return not names or fold(value) in map(fold, names)

    if not allows(wanted.game, summary.game) or not allows(wanted.split, split_of(summary.seed)):
        return []
    seats = enumerate(summary.seats)
    return [
        n for n, seat in seats if allows(wanted.player, seat.entrant.label) and allows(wanted.outcome, seat.outcome)
    ]


def _rows(matches: list[tuple[Summary, Path]], style: str, wanted: Selection, tally: Exported) -> Iterator[Row]:
    for summary, path in matches:
        try:
            trajectory = read_trajectory(path).model_copy(update={"summary": summary})
            seats = _seats(summary, wanted)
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

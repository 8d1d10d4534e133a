"""Saved matches as a dataset. It holds one match at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent_eval.grading.saved import read_grades
from agent_eval.records.files import read_summaries, read_trajectory
from agent_eval.records.trajectory import Summary
from games import InputError
from games._common.errors import unknown
from games._common.settings import fold
from octathlon.match.repeating import NotReplayable
from octathlon.reports.exports.conversations import CONVERSATIONS, conversations
from octathlon.reports.exports.files import check_target, write_rows
from octathlon.reports.exports.rows import FORMATS, Row, split_of
from octathlon.reports.exports.turns import turns_of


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


def export(
    sources: Sequence[Path], target: Path, style: str, wanted: Selection, *, reasoning: bool = False
) -> Exported:
    """`style` is one of `FORMATS`, or `CONVERSATIONS`. With no rows, no file is written."""
    check_target(target)
    tally = Exported()
    write_rows(target, _rows(chosen_matches(sources, wanted, tally.left_out), style, wanted, tally, reasoning))
    return tally


def chosen_matches(sources: Sequence[Path], wanted: Selection, left_out: Counter[str]) -> list[tuple[Summary, Path]]:
    """Each match that has a wanted seat, once. A filter that names nobody is refused before any work."""
    found = read_summaries(sources)
    left_out.update([*found.damaged, *found.conflicts])
    known = {
        "game": {summary.game for summary in found.summaries},
        "player": {seat.entrant.label for summary in found.summaries for seat in summary.seats},
    }
    for noun, names in known.items():
        for name in getattr(wanted, noun):
            if names and fold(name) not in map(fold, names):
                raise unknown(noun, name, sorted(names))
    return [(summary, found.paths[summary.match_id]) for summary in found.summaries if chosen_seats(summary, wanted)]


def chosen_seats(summary: Summary, wanted: Selection) -> list[int]:
    def allows(names: Sequence[str], value: str) -> bool:
        return not names or fold(value) in map(fold, names)

    if not allows(wanted.game, summary.game) or not allows(wanted.split, split_of(summary.seed)):
        return []
    seats = enumerate(summary.seats)
    return [
        n for n, seat in seats if allows(wanted.player, seat.entrant.label) and allows(wanted.outcome, seat.outcome)
    ]


def _rows(
    matches: list[tuple[Summary, Path]], style: str, wanted: Selection, tally: Exported, reasoning: bool
) -> Iterator[Row]:
    for summary, path in matches:
        try:
            trajectory = read_trajectory(path).model_copy(update={"summary": summary})
            seats = chosen_seats(summary, wanted)
            if style == CONVERSATIONS:
                rows = list(conversations(trajectory, seats, reasoning))
            else:
                grades = read_grades(path, summary).by_step() if style == "preference" else {}
                better = {number: grade.best for number, grade in grades.items() if grade.blunder}
                rows = list(FORMATS[style](summary, turns_of(trajectory, seats, better, reasoning)))
        except InputError as error:
            tally.left_out[str(error)] += 1
            continue
        except NotReplayable as error:
            tally.left_out[f"{error}. A model's own prompts need no replay, so try --player"] += 1
            continue
        tally.matches += bool(rows)
        tally.rows.update(row["player"] for row in rows)
        yield from rows

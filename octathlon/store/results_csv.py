"""`results.csv`: a row per seat per match."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TextIO

from agent_eval.records.trajectory import Summary
from agent_manager.config import LLMConfig
from games._common.text import spreadsheet_cell
from octathlon.files import replace_file
from octathlon.store import spending

NAME = "results.csv"
COLUMNS = (
    *("match_id", "game", "scene", "engine", "seed", "seat", "player", "status", "outcome", "score"),
    *("decisions", "invalid_replies", "input_tokens", "output_tokens", "cost_usd"),
)
_AFTER_THE_METRICS = ("fingerprint", "lost_usd")

Row = Mapping[str, object]


def rows_of(summary: Summary, configs: Mapping[str, LLMConfig | None] | None = None) -> list[Row]:
    spends = spending.of_finished(summary, configs or {})
    match = {name: getattr(summary, name) for name in COLUMNS[:5]}
    return [
        match
        | {"seat": index, "player": seat.entrant.label, "status": "complete"}
        | {"outcome": seat.outcome, "score": seat.score}
        | {name: getattr(seat.usage, name) for name in COLUMNS[10:]}
        | seat.metrics
        | {"fingerprint": seat.entrant.fingerprint, "lost_usd": spends[index].lost_usd}
        for index, seat in enumerate(summary.seats)
    ]


def write(path: Path, rows: Sequence[Row]) -> None:
    _write(path, _cells(rows))


def append(path: Path, rows: Sequence[Row]) -> None:
    """Keeps the file current during a run; `write` puts it in order at the end."""
    columns = _columns(rows)
    with _opened(path) as file:
        alike = next(csv.reader(file), None) == columns
    if alike:
        with path.open("ab") as output:
            output.write(_text(_cells(rows), columns))
    else:
        _write(path, [*_read(path), *_cells(rows)])


def remove(path: Path, match_id: str) -> None:
    rows = _read(path)
    if any(row.get("match_id") == match_id for row in rows):
        _write(path, [row for row in rows if row.get("match_id") != match_id])


def _opened(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="replace", newline="") if path.exists() else io.StringIO()


def _read(path: Path) -> list[Row]:
    with _opened(path) as file:
        return [{name: cell for name, cell in row.items() if name} for row in csv.DictReader(file)]


def _write(path: Path, cells: Sequence[Row]) -> None:
    columns = _columns(cells)
    replace_file(path, _text([dict(zip(columns, columns, strict=True)), *cells], columns))


def _columns(rows: Iterable[Row]) -> list[str]:
    names = dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)])
    return [*(name for name in names if name not in _AFTER_THE_METRICS), *_AFTER_THE_METRICS]


def _text(cells: Iterable[Row], columns: Sequence[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([row.get(column) for column in columns] for row in cells)
    return text.getvalue().encode()


def _cells(rows: Iterable[Row]) -> list[Row]:
    return [{name: _cell(value) for name, value in row.items()} for row in rows]


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.8f}".rstrip("0").rstrip(".")
    return spreadsheet_cell(value) if isinstance(value, str) else value

"""One table, for the terminal or written as CSV, Markdown or LaTeX. Text stays text in each."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from agent_eval.intervals import Interval
from games._common.errors import InputError
from games._common.text import one_line, spreadsheet_cell


@dataclass(frozen=True)
class WithInterval:
    """A figure and its 95% interval, in one cell."""

    value: str
    low: str
    high: str

    @classmethod
    def rounded(cls, found: Interval, digits: int = 0) -> Self:
        return cls(*(f"{figure:z.{digits}f}" for figure in found))

    def __str__(self) -> str:
        return f"{self.value} ({self.low} to {self.high})"


Cell = str | int | float | WithInterval | None

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=//)|(?<=www)\.")
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*`"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


@dataclass(frozen=True)
class DataTable:
    """Cells are shown as they are, so round numbers first. `None` is an empty cell."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    text_columns: int = 1
    """This many columns, from the left, hold names; the others hold figures and are set flush right."""

    def csv(self) -> str:
        """The columns and rows alone. A column with intervals becomes three."""
        split = [any(isinstance(row[at], WithInterval) for row in self.rows) for at in range(len(self.columns))]
        ends = ("", " low", " high")
        header: list[Cell] = [
            name + end for name, three in zip(self.columns, split, strict=True) for end in ends[: 1 + 2 * three]
        ]
        rows = [[part for pair in zip(row, split, strict=True) for part in _in_csv(*pair)] for row in self.rows]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_cell, row) for row in (header, *rows))
        return text.getvalue()

    def write_csv(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.csv(), encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}.") from None

    def markdown(self) -> str:
        header, *rows = ([_markdown(cell) for cell in row] for row in [self.columns, *self.rows])
        rule = [":--" if index < self.text_columns else "--:" for index in range(len(header))]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
        return "\n\n".join([f"### {_markdown(self.title)}", grid, *map(_markdown, self.notes)]) + "\n"

    def latex(self, label: str = "", *, shrink: bool = False) -> str:
        """A float that needs the booktabs package. The notes follow the title in its caption.

        With `shrink` it needs graphicx too, and is never wider than the text.
        """
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.columns, *self.rows])
        alignment = "l" * self.text_columns + "r" * (len(self.columns) - self.text_columns)
        intervals = any(isinstance(cell, WithInterval) for row in self.rows for cell in row)
        caption = _latex(
            " ".join([f"{self.title}.", *["Small figures bound the 95% interval."] * intervals, *self.notes])
        )
        label = label or re.sub("[^a-z0-9]+", "-", self.title.lower()).strip("-")
        opening = [r"\begin{table}", r"\centering", rf"\caption{{{caption}}}", rf"\label{{tab:{label}}}"]
        opening += [r"\renewcommand{\arraystretch}{1.3}"] * intervals
        grid = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        grid.append(r"\end{tabular}")
        if shrink:
            grid = [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%", *grid, "}"]
        return "\n".join([*opening, *grid, r"\end{table}", ""])


def interval_cells(found: Interval | None, style: str, unit: str = "") -> list[str]:
    """A figure in one cell and its interval in the next. `style` is a format, such as `+.1f`."""
    if found is None:
        return ["-", "-"]
    mean, low, high = (format(figure, style) for figure in found)
    return [mean + unit, f"{low} to {high}" if math.isfinite(found.low) else "unknown"]


def _in_csv(cell: Cell, three: bool) -> Sequence[Cell]:
    if isinstance(cell, WithInterval):
        return [float(figure) for figure in (cell.value, cell.low, cell.high)]
    return [None] * 3 if three else [cell]


def _markdown(cell: Cell) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(cell))


def _latex(cell: Cell) -> str:
    if isinstance(cell, WithInterval):
        return f"${cell.value}_{{{cell.low}}}^{{{cell.high}}}$"
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", one_line(cell).translate(_LATEX)).replace("--", "-{}-")

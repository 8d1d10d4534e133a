"""One table, for the terminal or written as CSV, Markdown or LaTeX. Text stays text in each."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from games._common.errors import InputError
from games._common.text import one_line, spreadsheet_cell

Cell = str | int | float | None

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
        """The columns and rows alone."""
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            map(spreadsheet_cell, row) for row in [self.columns, *self.rows]
        )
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

    def latex(self) -> str:
        """A float that needs the booktabs package. The notes follow the title in its caption."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.columns, *self.rows])
        alignment = "l" * self.text_columns + "r" * (len(self.columns) - self.text_columns)
        caption = _latex(" ".join([f"{self.title}.", *self.notes]))
        opening = [r"\begin{table}", r"\centering", rf"\caption{{{caption}}}", rf"\begin{{tabular}}{{{alignment}}}"]
        body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        return "\n".join([*opening, *body, r"\end{tabular}", r"\end{table}", ""])


def _markdown(cell: Cell) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(cell))


def _latex(cell: Cell) -> str:
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", one_line(cell).translate(_LATEX)).replace("--", "-{}-")

"""The terminal. Markup is off, so that text from users and models stays text."""

from collections.abc import Iterable

import rich.box
import rich.cells
import rich.table
from rich.console import Console
from rich.text import Text

from games._common.text import one_line, printable
from octathlon.events import Event, Notice
from octathlon.reports.tables import DataTable

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: str = "", style: str | None = None) -> None:
    out.print(printable(message), style=style, soft_wrap=True)


def warn(message: str) -> None:
    err.print(printable(f"warning: {message}"), style="yellow", soft_wrap=True)


def fail(message: str) -> None:
    err.print(printable(f"error: {message}"), style="red", soft_wrap=True)


def show_notice(notice: Event) -> None:
    """As a listener, it passes over progress."""
    if isinstance(notice, Notice):
        {"note": say, "warning": warn, "error": fail}[notice.level](notice.message)


def show_table(table: DataTable, style: str = "text") -> None:
    """As `text`, `markdown` or `latex`, followed by an empty line."""
    if style != "text":
        out.file.write({"markdown": table.markdown, "latex": table.latex}[style]() + "\n")
        return
    out.print(Text(one_line(table.title), style="bold"), soft_wrap=not out.is_terminal)
    out.print(_fitted(table, out.width, fold=out.is_terminal), crop=False)
    for note in table.notes:
        out.print(Text(one_line(note)))
    out.print()


def show_tables(tables: Iterable[DataTable], notes: Iterable[str] = (), style: str = "text") -> None:
    """The notes come first, as warnings."""
    for note in notes:
        warn(note)
    for table in tables:
        show_table(table, style)


def _fitted(data: DataTable, width: int, *, fold: bool) -> rich.table.Table:
    """Gaps narrow, and names may `fold`, to fit the width. A figure is never cut: the table overflows instead."""
    header, *rows = ([one_line(cell) for cell in row] for row in [data.columns, *data.rows])
    widths = [max(map(rich.cells.cell_len, column)) for column in zip(header, *rows, strict=True)]
    gaps = len(widths) - 1
    shortest = widths[0] if sum(widths) + gaps <= width else 20
    padding = int(shortest + sum(widths[1:]) + 2 * gaps <= width)
    excess = max(0, sum(widths) + (1 + padding) * gaps - width) if fold else 0
    widths[0] = max(widths[0] - excess, min(widths[0], 12))
    table = rich.table.Table(
        box=rich.box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, padding, 0, 0),
        width=sum(widths) + (1 + padding) * gaps,
    )
    for index, (name, size) in enumerate(zip(header, widths, strict=True)):
        names = index < data.text_columns
        table.add_column(Text(name), justify="left" if names else "right", overflow="fold", max_width=size)
    for row in rows:
        table.add_row(*map(Text, row))
    return table

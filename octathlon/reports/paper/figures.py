"""Scores and ratings as figures. Each can be read alone, in grey too. Matplotlib loads with this module."""

import contextlib
import io
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from agent_eval.intervals import Interval
from games._common.text import one_line

Panels = Mapping[str, Mapping[str, Interval]]
"""By the panel's title, then by player."""

_WIDTH = 7.0  # Inches: the text of a two-column page.
_ROW = 0.24
_PANELS_ACROSS = 3
_INK = "#1f4e8c"
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "text.parse_math": False,  # A name may hold dollar signs.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@contextlib.contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def intervals_by_player(title: str, unit: str, players: Sequence[str], panels: Panels) -> Figure:
    """A row for each player in each panel, on one scale."""
    across = min(_PANELS_ACROSS, len(panels))
    down = -(-len(panels) // across)
    figure = Figure((_WIDTH, 0.6 + down * (0.55 + _ROW * len(players))), layout="constrained")
    grid = list(figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).flat)
    for axes, (name, found) in zip(grid, panels.items(), strict=False):
        axes.set_title(textwrap.fill(one_line(name), 90 // across), fontsize="medium")
        axes.tick_params(labelbottom=True)
        axes.grid(axis="x", color="0.9")
        axes.set_axisbelow(True)
        for row, player in enumerate(players):
            if player in found:
                _point(axes, found[player].mean, row, across=found[player])
    for unused in grid[len(panels) :]:
        unused.set_visible(False)
    grid[0].set_yticks(range(len(players)), [textwrap.fill(one_line(player), 48) for player in players])
    grid[0].set_ylim(len(players) - 0.5, -0.5)
    figure.suptitle(one_line(title), fontweight="bold")
    figure.supxlabel(f"{unit}, with 95% intervals", fontsize="medium")
    return figure


def score_against_cost(title: str, unit: str, points: Mapping[str, tuple[float, Interval]]) -> Figure:
    """Points carry numbers and the legend carries names, so that no label can cover or drift from its point."""
    figure = Figure((_WIDTH, max(3.2, 0.8 + 0.18 * len(points))), layout="constrained")
    axes = figure.subplots()
    for number, (player, (cost, score)) in enumerate(points.items(), 1):
        _point(axes, cost, score.mean, up=score)
        axes.annotate(str(number), (cost, score.mean), xytext=(4, 2), textcoords="offset points")
        axes.plot([], [], " ", label=f"{number}  {one_line(player)}")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_minor_formatter("")
    costs = [cost for cost, _ in points.values()]
    axes.set_xlim(min(costs) / 3.5, max(costs) * 3.5)  # Wide enough to hold two ticks.
    axes.set(xlabel="US dollars per match", ylabel=f"{unit}, with 95% intervals")
    figure.legend(loc="outside right center", frameon=False, handlelength=0)
    figure.suptitle(one_line(title), fontweight="bold")
    return figure


def rendered(figure: Figure, suffix: str) -> bytes:
    """`suffix` is `pdf` or `png`. The same figure gives the same bytes."""
    file = io.BytesIO()
    figure.savefig(file, format=suffix, dpi=300, metadata={"CreationDate": None} if suffix == "pdf" else None)
    return file.getvalue()


def _point(axes: Axes, x: float, y: float, *, across: Interval | None = None, up: Interval | None = None) -> None:
    def arms(found: Interval | None) -> list[list[float]] | None:
        return found and [[found.mean - found.low], [found.high - found.mean]]

    axes.errorbar(x, y, xerr=arms(across), yerr=arms(up), fmt="o", color=_INK, markersize=3.5, elinewidth=1.2)

"""A metric over a match, and where it moved most."""

import itertools
import statistics
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

_MOST_SWINGS = 3
_SPAN = 0.05
"""A swing may take this share of the match, as a battle is many small losses."""
_STANDS_OUT = 2
"""A swing is more than this many times the metric's usual change in a span, so that a mere counter has none."""
_SETTLING = 0.1
"""A running mean leaps about at first, so no swing is marked in this share of the match."""


class _Span(NamedTuple):
    change: float
    seat: int
    start: int
    end: int


def curves(by_seat: Mapping[int, Sequence[float | None]]) -> dict[str, Any] | None:
    """Each seat's `[step, value]` wherever it changes, and the largest swings. `None` if nothing was measured."""
    points = {seat: line for seat, values in by_seat.items() if (line := _changes(values))}
    if not points:
        return None
    spans = [span for seat, values in by_seat.items() for span in _spans(seat, values)]
    # A counter's usual change is a tick. For any other metric, standing still counts too.
    is_counter = all(before[1] < after[1] for line in points.values() for before, after in itertools.pairwise(line))
    usual = statistics.median([abs(span.change) for span in spans if span.change or not is_counter] or [0.0])
    largest = _largest([span for span in spans if abs(span.change) > usual * _STANDS_OUT])
    return {
        "lines": [{"seat": seat, "points": line} for seat, line in points.items()],
        "swings": [_swing(span, points[span.seat]) for span in largest],
    }


def _largest(spans: Sequence[_Span]) -> list[_Span]:
    """The deepest fall comes first, or an army's growth would crowd out the battle in which it was lost."""
    chosen = sorted(span for span in spans if span.change < 0)[:1]
    for span in sorted(spans, key=lambda span: -abs(span.change)):
        if len(chosen) < _MOST_SWINGS and all(span.end <= other.start or other.end <= span.start for other in chosen):
            chosen.append(span)
    return chosen


def _spans(seat: int, values: Sequence[float | None]) -> Iterator[_Span]:
    length = max(1, round(len(values) * _SPAN))
    for start in range(int(len(values) * _SETTLING), len(values) - length):
        before, after = values[start], values[start + length]
        if before is not None and after is not None:
            yield _Span(after - before, seat, start, start + length)


def _swing(span: _Span, line: Sequence[tuple[int, float]]) -> dict[str, float]:
    """It is marked at its steepest step."""
    within = [at for at, (step, _) in enumerate(line) if span.start < step <= span.end]
    before, after = line[within[0] - 1][1], line[within[-1]][1]
    steepest = max(within, key=lambda at: (line[at][1] - line[at - 1][1]) * (after - before))
    return {"step": line[steepest][0], "seat": span.seat, "from": before, "to": after}


def _changes(values: Sequence[float | None]) -> list[tuple[int, float]]:
    line: list[tuple[int, float]] = []
    for step, value in enumerate(values):
        if value is not None and (not line or line[-1][1] != value):
            line.append((step, float(value)))
    return line

"""A snapshot as a map with units and the latest movement orders, beside the standings, pacts and messages."""

import functools
import math
from collections.abc import Iterator, Sequence

from games import svg
from games.diplomacy import geography
from games.diplomacy.board import CENTRES, NAMES, POWERS
from games.diplomacy.geography import HEIGHT, OUTLINES, PLACES, WIDTH, Point
from games.diplomacy.knowledge import DiplomacySnapshot, last_orders, pacts_from
from games.diplomacy.position import parsed

_PANEL = 310
_LEFT = WIDTH + 16
_INK, _FAINT, _PAPER, _SEA, _LAND, _ALARM = "#1c2330", "#667085", "#f7f5ef", "#cfe3ee", "#f1ead6", "#d0102b"
_STRONG = dict(zip(POWERS, ("#c0392b", "#5b3a9e", "#1f6fc4", "#3d3d3d", "#23874a", "#b8478f", "#b97a00"), strict=True))
_PALE = dict(zip(POWERS, ("#f0b9ae", "#cbbce8", "#a9cbf2", "#c4c1bb", "#b3dcb6", "#f3cde4", "#f5dc8f"), strict=True))
_PACTS_SHOWN, _MESSAGES_SHOWN = 7, 4
_TEXT = 17
"""The map is wide, so a page shows it at little over half its size."""


def draw(known: DiplomacySnapshot) -> str:
    parts = [*_provinces(known), _fixtures(), *_orders(known), *_units(known), _places(), *_panel(known)]
    parts.append(svg.element("g", data_seat_colours=" ".join(_STRONG.values())))
    return svg.document(WIDTH + _PANEL, HEIGHT, parts, _SEA)


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in points)


@functools.cache
def _province(code: str, fill: str) -> str:
    with_coasts = "|".join(place for place in PLACES if place.startswith(code))
    return svg.element("polygon", points=_points(OUTLINES[code]), fill=fill, data_option=with_coasts)


def _provinces(known: DiplomacySnapshot) -> Iterator[str]:
    fills = {centre: _PALE[owner] for centre, owner in known["centres"].items() if owner}
    shapes = (_province(code, fills.get(code, _LAND)) for code in OUTLINES)
    yield svg.element("g", *shapes, stroke="#7d7666", stroke_linejoin="round")


@functools.cache
def _fixtures() -> str:
    parts = [
        svg.element("polyline", points=_points(line), fill="none", stroke=colour, stroke_width=width)
        for lines, colour, width in ((geography.SEA_BORDERS, "#8fb1c6", 1), (geography.STRAITS, _SEA, 4))
        for line in lines
    ]
    parts += [svg.element("polygon", points=_points(s), fill="#dcdad2", stroke="#a5a194") for s in geography.IMPASSABLE]
    for code in NAMES:
        x, y = PLACES[code]
        colour = _INK if code in CENTRES else "#6f6857" if code in OUTLINES else "#4a7794"
        parts.append(svg.text(x, y + 25, code, _TEXT, colour, text_anchor="middle", letter_spacing=-0.5))
        if code in CENTRES:
            parts.append(svg.element("circle", cx=x - 23, cy=y + 19, r=3.5, fill=_INK, stroke="#fff"))
    return "".join(parts)


@functools.cache
def _places() -> str:
    """Where each unit stands, which is where arrows meet. A sea has no outline, so its mark is larger."""
    marks = (
        svg.element("circle", cx=x, cy=y, r=15 if place[:3] in OUTLINES else 28, fill="none", data_option=place)
        for place, (x, y) in PLACES.items()
    )
    return svg.element("g", *marks)


def _orders(known: DiplomacySnapshot) -> Iterator[str]:
    for power, text, outcome in last_orders(known):
        order, colour = parsed(text), _STRONG[power]
        start, mover = PLACES[order.unit[2:]], PLACES[order.mover[2:]]
        if order.verb == "-":
            yield from _arrow(start, PLACES[order.to], colour, failed=bool(outcome))
        elif order.verb in "SC":
            x, y = _along(mover, PLACES[order.to], 0.55) if order.to else _short_of(start, mover, 14)
            style = {"stroke": colour, "opacity": "0.4" if outcome else "0.9", "stroke_width": "1.8", "fill": "none"}
            dashes = "5 3" if order.verb == "S" else "1.5 3"
            yield svg.element("polyline", points=_points([start, (x, y)]), stroke_dasharray=dashes, **style)
            yield svg.element("circle", cx=x, cy=y, r=3.5, **style)


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _short_of(start: Point, end: Point, gap: float) -> Point:
    return _along(start, end, 1 - gap / math.dist(start, end))


def _arrow(start: Point, end: Point, colour: str, *, failed: bool) -> Iterator[str]:
    tip = _short_of(start, end, max(math.dist(start, end) * 0.3, 15) if failed else 12)
    x, y = _short_of(start, tip, 0 if failed else 10)
    yield svg.element("polyline", points=_points([start, (x, y)]), stroke=colour, stroke_width=1.6 if failed else 2.6)
    if failed:
        yield svg.element("path", d=f"M{x - 4:.0f},{y - 4:.0f}l8,8m0,-8l-8,8", stroke=_ALARM, stroke_width=2.2)
    else:
        dx, dy = (tip[0] - x) / 2, (tip[1] - y) / 2
        yield svg.element("polygon", points=_points([tip, (x - dy, y + dx), (x + dy, y - dx)]), fill=colour)


def _units(known: DiplomacySnapshot) -> Iterator[str]:
    for power, units in known["units"].items():
        yield from (_unit(unit[0], PLACES[unit[2:]], _STRONG[power]) for unit in units)
    for unit, power in known["dislodged"].items():
        x, y = PLACES[unit[2:]]
        ring = {"stroke": _ALARM, "stroke_width": "2", "data_option": unit[2:]}
        yield svg.element("circle", cx=x + 19, cy=y - 16, r=17, fill="#fff", **ring)
        yield _unit(unit[0], (x + 19, y - 16), _STRONG[power])


@functools.cache
def _unit(kind: str, at: Point, colour: str) -> str:
    """An army is a disc and a fleet a hull."""
    x, y = at
    if kind == "A":
        shape = svg.element("circle", cx=x, cy=y, r=11.5, fill=colour, stroke="#fff", stroke_width=1.5)
    else:
        hull = _points([(x - 16, y - 9), (x + 16, y - 9), (x + 9, y + 10), (x - 9, y + 10)])
        shape = svg.element("polygon", points=hull, fill=colour, stroke="#fff", stroke_width=1.5)
    return shape + svg.text(x, y + 5.5, kind, _TEXT, "#fff", text_anchor="middle", font_weight="bold")


def _panel(known: DiplomacySnapshot) -> Iterator[str]:
    yield svg.rect(WIDTH, 0, _PANEL, HEIGHT, _PAPER)
    yield svg.text(_LEFT, 38, f"{known['season']} {known['year']}", 28, font_weight="bold")
    yield from _lines(62, f"{known['step'].capitalize()}; last year {known['last_year']}", 1, _FAINT)
    yield from _standings(known)
    pacts = pacts_from(known["pacts"])
    yield svg.text(_LEFT, 334, f"Pacts ({len(pacts)})", 19, font_weight="bold")
    for row, pact in enumerate(pacts[:_PACTS_SHOWN]):
        terms = pact.subject if " " in pact.subject else f"{pact.kind} {pact.subject}"
        yield from _lines(357 + 21 * row, f"{pact.proposer[:3]}, {pact.partner[:3]}: {terms}", 1)
    yield svg.text(_LEFT, 518, "Latest messages", 19, font_weight="bold")
    for row, message in enumerate(known["chat"][-_MESSAGES_SHOWN:]):
        y = 543 + 70 * row
        yield svg.text(_LEFT, y, f"{message['from']} to {message['to']}", _TEXT, _STRONG[message["from"]])
        yield from _lines(y + 20, message["text"], 2)
    key = "A dot marks a supply centre; its colour, the owner."
    if known["orders"]:
        key += f" In {known['orders_of']}, arrows moved, crosses failed, dashes supported and dots convoyed."
    yield from _lines(HEIGHT - 92, key, 5, _FAINT)


def _lines(y: int, words: str, most: int, ink: str = _INK) -> Iterator[str]:
    for row, line in enumerate(svg.wrapped(words, _PANEL - 22, _TEXT, most)):
        yield svg.text(_LEFT, y + 20 * row, line, _TEXT, ink)


def _standings(known: DiplomacySnapshot) -> Iterator[str]:
    owners = list(known["centres"].values())
    columns = {
        "Centres": {power: owners.count(power) for power in POWERS},
        "Units": {power: len(units) for power, units in known["units"].items()},
    }
    if known["welfare"] is not None:
        columns["Welfare"] = known["welfare"]
    for row, power in enumerate(POWERS):
        y = 126 + 28 * row
        yield svg.rect(_LEFT, y - 15, 18, 18, _PALE[power], stroke=_STRONG[power], stroke_width=3, rx=3)
        yield svg.text(_LEFT + 27, y, f"{power} (you)" if power == known["you"] else power, 18)
        yield svg.rect(_LEFT - 6, y - 20, _PANEL - 16, 27, "none", rx=4, data_option=power)
    for x, (heading, values) in zip((168, 218, 284), columns.items(), strict=False):
        yield svg.text(_LEFT + x, 98, heading, _TEXT, _FAINT, text_anchor="end")
        for row, power in enumerate(POWERS):
            yield svg.text(_LEFT + x, 126 + 28 * row, values[power], 18, text_anchor="end")

"""The board, both armies' losses and the last moves, as SVG."""

import functools
from collections import Counter

from games import svg
from games.stratego.board import (
    BOMB,
    EMPTY,
    FILES,
    FLAG,
    HOMES,
    LAKE,
    MOVED,
    MOVES,
    NAMES,
    NO_RANK,
    PIECES,
    RANKS,
    REVEALED,
    SQUARES,
    SYMBOLS,
    UNMOVED,
    Piece,
)
from games.stratego.knowledge import DECODED, StrategoSnapshot, worded

WIDTH, HEIGHT = 900, 640
_SIDE = 54
_LEFT, _TOP = 36, 64
_PANEL = _LEFT + 10 * _SIDE + 24
_COLOURS = ("#b8392f", "#27589e")
_WHITE, _GOLD, _GREY = "#ffffff", "#f5c542", "#667080"


def draw(known: StrategoSnapshot) -> str:
    viewer = "all ranks shown" if known["seat"] is None else f"as seat {known['seat']} sees it"
    parts = [
        svg.text(_LEFT, 30, "Stratego", 22, font_weight="bold"),
        svg.text(_LEFT + 96, 30, viewer, 14, _GREY),
        svg.text(_LEFT, 52, _status(known), 15),
        svg.element("g", data_seat_colours=" ".join(_COLOURS)),
        *_terrain(),
    ]
    for square, code in enumerate(known["board"]):
        if (piece := DECODED[code]) not in (EMPTY, LAKE):
            parts += _piece(piece, *_centre(square))
    if known["recent"]:
        parts += _last_move(known["recent"][-1])
    if known["placing"] and known["seat"] is not None:
        parts += _to_place(known["armies"][known["seat"]], known["seat"])
    else:
        parts += [*_army(known, 1, _TOP), *_recent(known, _TOP + 140), *_army(known, 0, _TOP + 390)]
        parts += [*_key(_TOP + 528), _squares()]
    return svg.document(WIDTH, HEIGHT, parts)


def _status(known: StrategoSnapshot) -> str:
    plies = known["plies"]
    if known["placing"]:
        return "The armies are being placed."
    if known["ending"]:
        return f"Over after ply {plies}. {known['ending']}"
    quiet = f"{plies - known['last_fight']} of {known['max_quiet_plies']} without a capture"
    return f"Seat {plies % 2} to move. {plies} of {known['max_plies']} plies played, {quiet}."


def _centre(square: int) -> tuple[float, float]:
    return _LEFT + (square % 10 + 0.5) * _SIDE, _TOP + (9.5 - square // 10) * _SIDE


@functools.cache
def _terrain() -> list[str]:
    size = 10 * _SIDE
    grid = "".join(f"M{_LEFT + n * _SIDE} {_TOP}v{size}M{_LEFT} {_TOP + n * _SIDE}h{size}" for n in range(11))
    parts = [svg.rect(_LEFT, _TOP, size, size, "#dbe3bd"), svg.element("path", d=grid, stroke="#aab584")]
    for file in (2, 6):
        x, y = _LEFT + file * _SIDE + 2, _TOP + 4 * _SIDE + 2
        parts.append(svg.rect(x, y, 2 * _SIDE - 4, 2 * _SIDE - 4, "#9ccbe3", rx=20, stroke="#6fa9c7"))
    for n, letter in enumerate(FILES):
        across, down = _centre(n * 11)
        parts.append(svg.text(across, _TOP + size + 20, letter, 15, _GREY, text_anchor="middle"))
        parts.append(svg.text(_LEFT - 8, down + 5, n + 1, 15, _GREY, text_anchor="end"))
    return parts


def _mark(square: int, **attributes: str) -> str:
    x, y = _centre(square)
    return svg.rect(x - _SIDE / 2, y - _SIDE / 2, _SIDE, _SIDE, "none", **attributes)


@functools.cache
def _squares() -> str:
    return svg.element("g", *(_mark(square, data_option=name) for square, name in enumerate(SQUARES)))


def _to_place(army: dict[str, int], seat: int) -> list[str]:
    """The army beside the board, level with the rows that it is to fill."""
    top = _TOP + (0 if seat else 5 * _SIDE)
    parts = [svg.text(_PANEL, top + 14, "Your army", 16, _COLOURS[seat], font_weight="bold")]
    for index, (symbol, count) in enumerate(army.items()):
        x, y = _PANEL + 26 + index % 4 * 72, top + 64 + index // 4 * 76
        shown = _piece(PIECES[seat, RANKS[symbol], UNMOVED], x, y)
        parts.append(svg.element("g", *shown, data_piece=symbol, data_count=count))
    return parts + [_mark(square, data_slot=f"row{square // 10 + 1}") for square in HOMES[seat]]


@functools.cache
def _piece(piece: Piece, x: float, y: float) -> list[str]:
    rim = {"stroke": _GOLD, "stroke_width": "3"} if piece.mark == REVEALED else {}
    parts = [svg.rect(x - 25, y - 24, 50, 48, _COLOURS[piece.seat], rx=7, **rim)]
    if piece.rank == FLAG:
        parts.append(svg.element("path", d=f"M{x - 8:g} {y + 8:g}v-24l19 7l-16 7v10z", fill=_GOLD))
    elif piece.rank == BOMB:
        parts.append(svg.element("circle", cx=x, cy=y - 2, r=9, fill="#161a21"))
        parts.append(svg.element("path", d=f"M{x + 5:g} {y - 9:g}l5 -6", stroke=_GOLD, stroke_width=2.5))
    elif piece.rank == NO_RANK:
        parts.append(svg.text(x, y + 7, "?", 20, _WHITE, text_anchor="middle", opacity=0.6))
    else:
        parts.append(svg.text(x, y + 5, piece.rank, 23, _WHITE, text_anchor="middle", font_weight="bold"))
    if piece.rank != NO_RANK:
        parts.append(svg.text(x, y + 19, NAMES[piece.rank], 10.5, _WHITE, text_anchor="middle", letter_spacing=-0.2))
    if piece.mark == MOVED:
        parts.append(svg.element("circle", cx=x + 18, cy=y - 17, r=3, fill=_WHITE))
    return parts


def _last_move(move: str) -> list[str]:
    """A trail from the square that was left, and a frame round the one that was reached."""
    (x, y), (to_x, to_y) = map(_centre, MOVES[move.split()[0]])
    short = 1 - _SIDE / 2 / (abs(to_x - x) + abs(to_y - y))
    ink = "#e8710a" if " " in move else "#1c2330"
    trail = f"M{x:g} {y:g}l{(to_x - x) * short:g} {(to_y - y) * short:g}"
    return [
        svg.element("circle", cx=x, cy=y, r=5, fill=ink),
        svg.element("path", d=trail, stroke=ink, stroke_width=3),
        svg.rect(to_x - 28, to_y - 27, 56, 54, "none", rx=9, stroke=ink, stroke_width=2.5),
    ]


def _army(known: StrategoSnapshot, seat: int, top: int) -> list[str]:
    army, lost = known["armies"][seat], Counter(known["lost"][seat])
    total = sum(army.values())
    heading = f"Seat {seat}: {total - lost.total()} of {total} pieces left"
    parts = [svg.text(_PANEL, top + 14, heading, 16, _COLOURS[seat], font_weight="bold")]
    for index, symbol in enumerate(SYMBOLS[rank] for rank in NAMES if SYMBOLS[rank] in army):
        x, y = _PANEL + index % 4 * 72, top + 26 + index // 4 * 30
        left = army[symbol] - lost[symbol]
        parts += [
            svg.rect(x, y, 26, 24, _COLOURS[seat], rx=5, opacity=1 if left else 0.3),
            svg.text(x + 13, y + 17, symbol, 15, _WHITE, text_anchor="middle", font_weight="bold"),
            svg.text(x + 32, y + 17, f"{left}/{army[symbol]}", 14, "#1c2330" if left else _GREY),
        ]
    return parts


def _recent(known: StrategoSnapshot, top: int) -> list[str]:
    parts = [svg.text(_PANEL, top + 14, "Last moves", 16, font_weight="bold")]
    for index, move in enumerate(known["recent"]):
        ply, y = known["plies"] - len(known["recent"]) + index, top + 38 + index * 20
        parts.append(svg.text(_PANEL + 34, y, ply + 1, 14, _GREY, text_anchor="end"))
        parts.append(svg.text(_PANEL + 44, y, worded(move), 14, _COLOURS[ply % 2]))
    return parts


@functools.cache
def _key(y: int) -> list[str]:
    return [
        svg.rect(_PANEL, y - 8, 18, 18, _GREY, rx=4),
        svg.element("circle", cx=_PANEL + 12, cy=y - 2, r=3, fill=_WHITE),
        svg.text(_PANEL + 25, y + 6, "has moved", 13, _GREY),
        svg.rect(_PANEL + 110, y - 8, 18, 18, _GREY, rx=4, stroke=_GOLD, stroke_width=3),
        svg.text(_PANEL + 136, y + 6, "revealed to the enemy", 13, _GREY),
    ]

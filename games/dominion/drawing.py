"""A snapshot as a picture: the supply above, then a panel for each player. Its size never changes in a match."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

from games import svg
from games.dominion.cards import BASIC_CARDS, CARDS, counted, dearest_first, listed
from games.dominion.knowledge import DominionSnapshot, PlayerSnapshot

WIDTH = 1000
_MARGIN = 20
_PILE_WIDTH, _PILE_HEIGHT, _PILE_STEP = 89, 66, 96.75
_PLAYERS_TOP = 228
_ROW_HEIGHT = 22
_HAND_HEIGHT = 36
_PANEL_HEIGHT, _PANEL_STEP = 164, 176
_CHIPS_LEFT = 140

_INK, _MUTED, _FELT, _PANEL, _GOLD, _BACK = "#1c2330", "#5d6675", "#1f4a40", "#fbf9f3", "#f2c14e", "#44587a"
_COLOURS = {
    "Treasure": "#f5dc82",
    "Victory": "#a9d8a0",
    "Curse": "#cdb0e3",
    "Action": "#ece6d6",
    "Action-Attack": "#f2bdaa",
    "Action-Reaction": "#aecdf0",
}


def draw(known: DominionSnapshot) -> str:
    parts = [*_heading(known), *_supply(known)]
    for seat, player in enumerate(known["players"]):
        parts += _player(known, seat, player, _PLAYERS_TOP + seat * _PANEL_STEP)
    y = _PLAYERS_TOP + len(known["players"]) * _PANEL_STEP
    parts += _row("Trash", sum(known["trash"].values()), known["trash"], y, _PANEL)
    return svg.document(WIDTH, y + 34, parts, _FELT)


def _heading(known: DominionSnapshot) -> Iterator[str]:
    status = known["ending"] or (
        f"Seat {known['current']}, turn {known['players'][known['current']]['turns']}, {known['phase']} phase"
        f"  ·  actions {known['actions']}  ·  buys {known['buys']}  ·  ${known['coins']}"
    )
    yield svg.text(_MARGIN, 38, "Dominion", 24, _GOLD, font_weight="bold")
    yield svg.text(WIDTH - _MARGIN, 36, status, 16, _PANEL, text_anchor="end")


def _supply(known: DominionSnapshot) -> Iterator[str]:
    kingdom = dearest_first(known["supply"].keys() - BASIC_CARDS)[::-1]
    for row, names in enumerate((BASIC_CARDS, kingdom)):
        left = _MARGIN + (len(kingdom) - len(names)) * _PILE_STEP / 2
        for column, name in enumerate(names):
            yield _pile(name, known["supply"][name], left + column * _PILE_STEP, 58 + row * (_PILE_HEIGHT + 14))


def _pile(name: str, left: int, x: float, y: float) -> str:
    card, middle = CARDS[name], x + _PILE_WIDTH / 2
    return svg.element(
        "g",
        svg.element("title", escape(str(card))),
        svg.rect(x, y, _PILE_WIDTH, _PILE_HEIGHT, _COLOURS[card.types], rx=7, data_option=f"Buy {name}|Gain {name}"),
        svg.text(middle, y + 19, name, 13 if len(name) > 9 else 15, font_weight="bold", text_anchor="middle"),
        svg.text(middle, y + 33, card.types.split("-")[-1], 12, _INK, text_anchor="middle", opacity=0.8),
        svg.element("circle", cx=x + 17, cy=y + 50, r=12, fill=_GOLD, stroke="#8a6a14"),
        svg.text(x + 17, y + 54, f"${card.cost}", 13, font_weight="bold", text_anchor="middle"),
        svg.text(x + _PILE_WIDTH - 7, y + 55, f"{left} left", 13, text_anchor="end"),
        opacity=1 if left else 0.4,
    )


def _player(known: DominionSnapshot, seat: int, player: PlayerSnapshot, top: int) -> Iterator[str]:
    border = _GOLD if seat == known["current"] and not known["ending"] else _PANEL
    yield svg.rect(_MARGIN, top, WIDTH - 2 * _MARGIN, _PANEL_HEIGHT, _PANEL, rx=9, stroke=border, stroke_width=4)
    yield svg.text(_MARGIN + 14, top + 24, f"Seat {seat}{' (you)' * (seat == known['seat'])}", 16, font_weight="bold")
    yield svg.text(_CHIPS_LEFT, top + 24, "".join(svg.wrapped(" · ".join(_notes(player)), 760, 13)), 13, _MUTED)
    yield svg.text(WIDTH - _MARGIN - 14, top + 24, f"{player['points']} VP", 18, font_weight="bold", text_anchor="end")
    from_hand, from_discard = _verbs(known, seat)
    yield from _row("Hand", player["hand_size"], player["hand"], top + 34, _MUTED, from_hand, _HAND_HEIGHT)
    rows = [
        ("In play", len(player["in_play"]), counted(player["in_play"])),
        ("Deck", player["deck_size"], player["deck"] or counted([card for card in player["deck_top"] if card])),
        ("Discard", player["discard_size"], {} if player["taken_back"] else player["discard"]),
        ("Owns", sum(player["owned"].values()), player["owned"]),
    ]
    for index, (title, size, cards) in enumerate(rows):
        y = top + 34 + _HAND_HEIGHT + index * _ROW_HEIGHT
        yield from _row(title, size, cards, y, _MUTED, from_discard if title == "Discard" else ())


def _verbs(known: DominionSnapshot, seat: int) -> tuple[Sequence[str], Sequence[str]]:
    """How options may name the cards in this seat's hand, and those in its discard pile."""
    player = known["players"][seat]
    if seat != (known["current"] if known["seat"] is None else known["seat"]) or player["looking"] or player["aside"]:
        return (), ()
    if player["in_play"][-1:] == ["Harbinger"]:
        return ("Play",), ("Topdeck",)
    return ("Play", "Discard", "Trash", "Topdeck", "Reveal"), ()


def _notes(player: PlayerSnapshot) -> Iterator[str]:
    groups: dict[str, Sequence[str | None]] = {
        "Set aside": player["aside"],
        "Looking at": player["looking"],
        "Top of deck": player["deck_top"][:5],
    }
    return (f"{title}: {', '.join(card or 'unseen' for card in cards)}" for title, cards in groups.items() if cards)


def _row(
    title: str,
    size: int,
    cards: Mapping[str, int],
    y: int,
    title_ink: str,
    verbs: Sequence[str] = (),
    height: int = _ROW_HEIGHT,
) -> Iterator[str]:
    """A zone's cards as labelled chips. If they would not fit on the line, their labels are cut short."""
    baseline, font = y + height / 2 + 3, 13 if height == _ROW_HEIGHT else 16
    yield svg.text(_MARGIN + 14, baseline, title, 13, title_ink)
    yield svg.text(_CHIPS_LEFT - 12, baseline, size, 13, title_ink, text_anchor="end")
    chips = [(listed({name: cards[name]}), name) for name in dearest_first(cards)]
    if unseen := size - sum(cards.values()):
        chips.append((f"{unseen} unseen", ""))
    widths = [svg.text_width(label, font) + height - 8 for label, _ in chips]
    scale = min(1, (WIDTH - _MARGIN - 10 - _CHIPS_LEFT) / max(1, sum(widths)))
    x = float(_CHIPS_LEFT)
    for (label, name), full_width in zip(chips, widths, strict=True):
        fill, ink = (_COLOURS[CARDS[name].types], _INK) if name else (_BACK, _PANEL)
        marks = {"data_option": "|".join(f"{verb} {name}" for verb in verbs)} if name and verbs else {}
        width, fitted = full_width * scale - 4, max(12, font * scale)
        yield svg.rect(x, y, width, height - 3, fill, rx=4, **marks)
        yield svg.text(x + width / 2, baseline, svg.wrapped(label, width, fitted)[0], fitted, ink, text_anchor="middle")
        x += width + 4

"""A snapshot as a picture: a panel for each player, with its sets, bank and hand. Its size never changes in a match."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from games import svg
from games.monopoly_deal.cards import SETS_TO_WIN, Card, Catalogue, listed
from games.monopoly_deal.estate import Asset, Estate, PropertySet
from games.monopoly_deal.knowledge import DealSnapshot, estates_in
from games.monopoly_deal.payments import pay_label
from games.monopoly_deal.plays import named, taking_set

WIDTH = 1000
_MARGIN, _INSIDE = 20, 34
_TOP, _GAP = 78, 8
_SET_WIDTH = 150
_CHIPS_LEFT = 124
_SMALLEST = 12
"""A font size. Text that does not fit at this size is cut short."""

_INK, _MUTED, _FELT, _PANEL, _GOLD, _BACK = "#1c2330", "#5d6675", "#1d3b53", "#fbf9f3", "#f2c14e", "#44587a"
_KINDS = {"money": "#cfe8c4", "action": "#f6dfc0", "rent": "#e3d9f2", "wild": "#ffffff", "property": "#ffffff"}
_COLOURS = {
    "brown": "#b98a63",
    "light blue": "#a9dcf5",
    "pink": "#f29fcb",
    "orange": "#f8a94e",
    "red": "#ef6f66",
    "yellow": "#f7e256",
    "green": "#5dbd7c",
    "dark blue": "#6f8fe8",
    "railroad": "#9a9fa8",
    "utility": "#cfdcb0",
}


class _Layout(NamedTuple):
    """The heights of a panel's parts."""

    line: int
    """Of a card in a set, which has room for a heading and four."""
    hand: int

    @property
    def sets(self) -> int:
        return 5 * self.line + 6

    @property
    def panel(self) -> int:
        return 34 + self.sets + self.hand + 10


_ROOMY, _CROWDED = _Layout(line=22, hand=38), _Layout(line=15, hand=24)


class _Chip(NamedTuple):
    label: str
    card: Card | None
    """Without one, it is money."""
    options: Sequence[str]


def draw(known: DealSnapshot) -> str:
    layout = _ROOMY if len(known["players"]) <= 3 else _CROWDED
    parts, step = list(_heading(known)), layout.panel + _GAP
    for seat, estate in enumerate(estates_in(known)):
        parts += _player(known, seat, estate, _TOP + seat * step, layout)
    return svg.document(WIDTH, _TOP + len(known["players"]) * step + _GAP, parts, _FELT)


def _fill(colour: str) -> str:
    """A deck's own colours get a light tint that follows from the name."""
    return _COLOURS.get(colour) or f"#{zlib.crc32(colour.encode()) & 0xFFFFFF | 0x808080:06x}"


def _heading(known: DealSnapshot) -> Iterator[str]:
    current = known["current"]
    turn = f"Seat {current}, turn {known['players'][current]['turns']}  ·  plays left {known['plays_left']}"
    yield svg.text(_MARGIN, 38, "Monopoly Deal", 24, _GOLD, font_weight="bold")
    yield svg.text(WIDTH - _MARGIN, 36, known["ending"] or turn, 16, _PANEL, text_anchor="end")
    piles = f"Draw pile {known['pile_size']}  ·  discards {len(known['discards'])}"
    if demand := known["demand"]:
        amount = f"  ·  ${demand['amount']}M" if demand["amount"] else ""
        refusals = f"  ·  Just Say No x{demand['refusals']}" if demand["refusals"] else ""
        action = svg.wrapped(f"{demand['action']}{amount}{refusals}", 760, 14)[0]
        yield svg.text(WIDTH - _MARGIN, 64, action, 14, _GOLD, text_anchor="end")
    elif known["discards"]:
        piles += f", the latest: {listed(known['discards'][:-4:-1])}"
    yield svg.text(_MARGIN, 64, svg.wrapped(piles, WIDTH - 2 * _MARGIN, 14)[0], 14, _PANEL)


def _player(known: DealSnapshot, seat: int, estate: Estate, top: int, layout: _Layout) -> Iterator[str]:
    player, catalogue = known["players"][seat], estate.catalogue
    own = seat == (known["current"] if known["seat"] is None else known["seat"])
    border = _GOLD if seat == known["current"] and not known["ending"] else _PANEL
    yield svg.rect(_MARGIN, top, WIDTH - 2 * _MARGIN, layout.panel, _PANEL, rx=9, stroke=border, stroke_width=4)
    yield svg.text(_INSIDE, top + 23, f"Seat {seat}{' (you)' * (seat == known['seat'])}", 16, font_weight="bold")
    yield _mark(_INSIDE - 6, top + 5, 100, 25, [] if own else [f"Seat {seat}"])
    yield svg.text(WIDTH - _INSIDE - 24 * SETS_TO_WIN, top + 22, "Full sets", 13, _MUTED, text_anchor="end")
    for index in range(SETS_TO_WIN):
        x, fill = WIDTH - _INSIDE - 24 * (SETS_TO_WIN - index) + 16, _GOLD if index < estate.full_colours() else _PANEL
        yield svg.element("circle", cx=x, cy=top + 18, r=8, fill=fill, stroke=_MUTED)
    bank = Counter(sorted(estate.bank, key=lambda card: -catalogue.cards[card].value))
    notes = [
        _Chip(f"${catalogue.cards[card].value}M" + f" x{count}" * (count > 1), None, [f"Pay {card}"] * own)
        for card, count in bank.items()
    ]
    yield svg.text(_CHIPS_LEFT + 90, top + 22, f"Bank ${catalogue.value(estate.bank)}M", 13, _MUTED, text_anchor="end")
    yield from _row(notes, _CHIPS_LEFT + 98, WIDTH - _INSIDE - 130, top + 7, 22)
    groups = [(which, group) for groups in estate.colours.values() for which, group in enumerate(groups)]
    step = min(_SET_WIDTH + 6, (WIDTH - 2 * _INSIDE + 6) / max(len(groups), 1))
    for index, (which, group) in enumerate(groups):
        left = _INSIDE + index * step
        yield from _set(catalogue, group, None if own else seat, left, top + 34, step - 6, layout)
        if not own:
            yield _mark(left, top + 34, step - 6, layout.line + 3, [f"Seat {seat}{taking_set(group.colour, which)}"])
    y = top + 38 + layout.sets
    yield svg.text(_INSIDE, y + layout.hand / 2 + 4, f"Hand {player['hand_size']}", 13, _MUTED)
    held = [(catalogue.cards[card], count) for card, count in Counter(player["hand"]).items()]
    hand = [_Chip(card.name + f" x{count}" * (count > 1), card, _from_hand(card) * own) for card, count in held]
    yield from _row(hand, _CHIPS_LEFT - 30, WIDTH - _INSIDE, y, layout.hand)
    for index in range(min(player["hand_size"] - len(player["hand"]), 28)):
        yield svg.rect(
            _CHIPS_LEFT - 30 + (0.7 * layout.hand + 4) * index, y, 0.7 * layout.hand, layout.hand, _BACK, rx=3
        )


def _from_hand(card: Card) -> list[str]:
    """How options name a card in the hand."""
    if card.is_property:
        lay = f"Lay {card.name}" + f" in {card.colours[0]}" * (len(card.colours) == 1)
        return [lay, f"Discard {card.name}"]
    return [f"{verb} {card.name}" for verb in ("Play", "Build", "Bank", "Discard")]


def _on_table(asset: Asset, rival: int | None) -> list[str]:
    """How options name a card in a set of one's own, or in that of a `rival`."""
    if rival is not None:
        return [f"Seat {rival} taking {named(asset)}"]
    return [pay_label(asset), f"for {named(asset)}", f"Move {asset.card} from {asset.place}"]


def _mark(x: float, y: float, width: float, height: float, options: Sequence[str]) -> str:
    return svg.rect(x, y, width, height, "none", rx=4, data_option="|".join(options)) if options else ""


def _centred(x: float, y: float, width: float, label: str, size: float, **attributes: str) -> str:
    """A label that is cut short keeps the whole as its tool tip."""
    size = max(_SMALLEST, min(size, size * (width - 4) / svg.text_width(label, size)))
    shown = svg.wrapped(label, width, size)[0]
    words = svg.text(x + width / 2, y, shown, size, text_anchor="middle", **attributes)
    return words if shown == label else svg.element("g", svg.element("title", escape(label)), words)


def _set(
    catalogue: Catalogue, group: PropertySet, rival: int | None, x: float, y: float, width: float, layout: _Layout
) -> Iterator[str]:
    edge, line = _INK if group.full else "#cfcabb", layout.line
    yield svg.rect(x, y, width, layout.sets, "#ffffff", rx=5, stroke=edge, stroke_width=2.5 if group.full else 1)
    yield svg.rect(x + 1.5, y + 1.5, width - 3, line + 1, _fill(group.colour), rx=4)
    heading = f"{len(group.cards)}/{len(catalogue.rents[group.colour])} {group.colour} · ${group.rent}M"
    yield _centred(x, y + line / 2 + 6.5, width, heading, 14, font_weight="bold")
    rows = [[card] for card in group.cards] + [list(group.buildings)] * bool(group.buildings)
    step = min(line, 4 * line / len(rows))
    for index, cards in enumerate(rows):
        top, share = y + line + 4 + index * step, width / len(cards)
        for place, card in enumerate(cards):
            yield _centred(x + place * share, top + step / 2 + 4.5, share, card, 14 if step > 16 else 13)
            yield _mark(x + place * share + 2, top, share - 4, step, _on_table(Asset(card, group.colour), rival))


def _row(chips: Sequence[_Chip], left: float, right: float, y: int, height: int) -> Iterator[str]:
    size = 15 if height > 30 else 13
    widths = [svg.text_width(chip.label, size) + 16 for chip in chips]
    scale = min(1, (right - left) / max(1, sum(widths)))
    x = left
    for (label, card, options), full_width in zip(chips, widths, strict=True):
        width = full_width * scale - 4
        yield svg.rect(x, y, width, height, _KINDS[card.kind if card else "money"], rx=4, stroke="#cfcabb")
        colours = card.colours if card else ()
        for index, colour in enumerate(colours):
            share = width / len(colours)
            yield svg.rect(x + index * share, y + height * 5 / 6, share, height / 6, _fill(colour))
        yield _centred(x, y + height / 2 + 4, width, label, size)
        yield _mark(x, y, width, height, options)
        x += width + 4

"""How near some properties come to three sets, and the plays that finish them."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.monopoly_deal.cards import SETS_TO_WIN
from games.monopoly_deal.estate import Asset
from games.monopoly_deal.expert.piles import Cards, DeckIndex, Piles
from games.monopoly_deal.expert.position import Line, Position
from games.monopoly_deal.plays import Play

CACHED = 256
"""Entries in each cache. A turn or two is all that comes up again, and more would only slow the garbage collector."""
_HAND = "in hand"


class Progress(NamedTuple):
    """It does not depend on where the wilds lie now."""

    lacking: dict[str, int]
    """By colour, the cards that a set lacks if it gets every wild that fits, any-colour ones aside."""
    jokers: int
    """Any-colour wilds."""
    gaps: tuple[int, ...]
    """What each colour lacks once the wilds are shared out greedily, the nearest first."""
    near: tuple[str, ...]
    """The colours that one more card would then finish."""
    short: int
    """The sum of the first three gaps."""
    at_least: int
    """No sharing of the wilds wins with fewer new cards."""


@functools.lru_cache(maxsize=CACHED)
def progress_of(deck: DeckIndex, cards: Cards) -> Progress:
    gaps, wilds, jokers = deck.sizes.copy(), [], 0
    for name in cards:
        card = deck.cards[name]
        if card.any_colour:
            jokers += 1
        elif card.kind == "wild":
            wilds.append(card.colours)
        elif gaps[card.colours[0]]:
            gaps[card.colours[0]] -= 1
    lacking = gaps.copy()
    for colours in wilds:
        for colour in colours:
            lacking[colour] -= lacking[colour] > 0
    for colours in wilds:
        if open_colours := [(lacking[colour], gaps[colour], colour) for colour in colours if gaps[colour]]:
            gaps[min(open_colours)[2]] -= 1
    near = tuple([colour for colour, gap in gaps.items() if 0 < gap <= 1 + jokers and gap < deck.sizes[colour]])
    shared, spare = sorted(gaps.values()), jokers
    for at in range(SETS_TO_WIN if spare else 0):
        used = min(spare, shared[at])
        shared[at], spare = shared[at] - used, spare - used
    at_least = sum(sorted(lacking.values())[:SETS_TO_WIN]) - jokers
    return Progress(lacking, jokers, tuple(shared), near, sum(shared[:SETS_TO_WIN]), at_least)


@functools.lru_cache(maxsize=CACHED)
def progress_with(deck: DeckIndex, piles: Piles, held: Cards = ()) -> Progress:
    """Of the properties in `piles` and those `held` together."""
    cards = list(held)
    for pile in piles:
        cards += pile.cards
    cards.sort()
    return progress_of(deck, tuple(cards))


def finish(position: Position) -> Line | None:
    """Lays and wild moves that win now, which nobody can stop. The line is empty if the mover has already won."""
    deck, side = position.deck, position.mover
    if progress_with(deck, side.piles).at_least > position.plays:
        return None
    if (whole := progress_with(deck, side.piles, side.properties)).at_least > 0:
        return None
    if sum(pile.full for pile in side.piles) >= SETS_TO_WIN:
        return ()
    colours = [colour for colour, count in whole.lacking.items() if count <= whole.jokers]
    stock = [Asset(card, pile.colour) for pile in side.piles for card in pile.cards]
    stock += [Asset(card, _HAND) for card in side.properties]
    return _sets(deck, colours, SETS_TO_WIN, stock, position.plays, position.moves)


def _sets(
    deck: DeckIndex, colours: Sequence[str], wanted: int, stock: list[Asset], plays: int, moves: int
) -> Line | None:
    if not wanted:
        return ()
    for at, colour in enumerate(colours[: len(colours) - wanted + 1]):
        fitting = [asset for asset in stock if colour in deck.cards[asset.card].colours]
        fitting.sort(key=lambda asset: (asset.place != colour, deck.cards[asset.card].any_colour, asset))
        for members in _groups(fitting, colour, deck.sizes[colour], plays, moves):
            if all(deck.cards[asset.card].any_colour for asset in members):
                continue
            lays = [Play("lay", asset.card, colour) for asset in members if asset.place == _HAND]
            moved = [Play("move", colour=colour, given=a) for a in members if a.place not in (_HAND, colour)]
            rest = stock.copy()
            for asset in members:
                rest.remove(asset)
            line = _sets(deck, colours[at + 1 :], wanted - 1, rest, plays - len(lays), moves - len(moved))
            if line is not None:
                return (*moved, *lays, *line)
    return None


def _groups(fitting: list[Asset], colour: str, size: int, plays: int, moves: int) -> Iterator[tuple[Asset, ...]]:
    """Each different choice of `size` cards that so many plays and moves can bring into `colour`."""
    if plays < 0 or moves < 0:
        return
    if not size:
        yield ()
        return
    for at, asset in enumerate(fitting[: max(len(fitting) - size + 1, 0)]):
        if not at or asset != fitting[at - 1]:
            laid, moved = asset.place == _HAND, asset.place not in (_HAND, colour)
            for rest in _groups(fitting[at + 1 :], colour, size - 1, plays - laid, moves - moved):
                yield (asset, *rest)

"""What the fitted value is told: one seat against one rival, as small whole numbers. None names a colour or a street.

Of the rival's hand it is told only the size, and how many Deal Breakers and Just Say Nos are still unseen.
"""

import functools
from typing import NamedTuple

from games.monopoly_deal import cards as c
from games.monopoly_deal.expert.piles import Cards, DeckIndex, Piles
from games.monopoly_deal.expert.position import COUNTED, UNKNOWN, Position
from games.monopoly_deal.expert.progress import CACHED, Progress, progress_of, progress_with

_ACTIONS = (*c.ACTIONS, UNKNOWN)
_MOST = 16
"""Larger numbers, which other decks can bring, are cut to this."""
_CUT = bytes([min(number, _MOST) for number in range(256)])


def _packed(numbers: tuple[int, ...]) -> bytes:
    try:
        return bytes(numbers).translate(_CUT)
    except ValueError:
        return bytes([min(number, _MOST) for number in numbers])


class Holdings(NamedTuple):
    """A player's properties on the table."""

    numbers: bytes
    progress: Progress
    full: int
    loose: int
    stealable: frozenset[str]
    """The colours that its loose cards could serve."""
    rents: dict[str, int]
    """With the wilds moved to suit."""
    best_rent: int


@functools.lru_cache(maxsize=CACHED)
def holdings_of(deck: DeckIndex, piles: Piles) -> Holdings:
    progress, known = progress_with(deck, piles), deck.cards
    lacking, jokers = progress.lacking, progress.jokers
    full = cards = wilds = buildings = sites = full_rent = 0
    loose: Cards = ()
    rents = {}
    for pile in piles:
        if pile.cards:
            cards, wilds, loose = cards + len(pile.cards), wilds + len(pile.wilds), loose + pile.loose
        if pile.full:
            full, buildings, sites = full + 1, buildings + len(pile.buildings), sites + (c.HOUSE in pile.room_for)
            rents[pile.colour] = pile.rent
            full_rent += pile.rent
        elif (lacks := lacking[pile.colour]) < deck.sizes[pile.colour]:
            rents[pile.colour] = deck.catalogue.rents[pile.colour][-1 - (lacks - jokers if lacks > jokers else 0)]
    colours = [known[name].colours for name in loose]
    best, second = sorted([0, 0, *rents.values()])[:-3:-1]
    counts = (full, full > 0, full > 1, full > 2, cards, wilds, jokers, buildings, sites, full_rent, best, second)
    exposed = (len(loose), deck.value(loose), sum(map(len, colours)) - len(loose), len(rents), sum(rents.values()) // 2)
    numbers = _packed(counts + exposed) + _gaps(progress.gaps[:4], len(progress.near))
    return Holdings(numbers, progress, full, len(loose), frozenset().union(*colours), rents, best)


@functools.cache
def _gaps(gaps: tuple[int, ...], near: int) -> bytes:
    first, second, third, fourth = (*gaps, 3)[:4]
    short = first + second + third
    return _packed((first, second, third, fourth, not first, not second, not short, short < 2, short < 3, near))


@functools.lru_cache(maxsize=CACHED)
def _prospects(deck: DeckIndex, piles: Piles, held: Cards) -> tuple[bytes, Progress]:
    whole = progress_with(deck, piles, held)
    return _gaps(whole.gaps[:4], len(whole.near)) + _held_properties(deck, held), whole


@functools.lru_cache(maxsize=CACHED)
def _held_properties(deck: DeckIndex, held: Cards) -> bytes:
    wilds = sum(deck.cards[name].kind == "wild" for name in held)
    return _packed((len(held), max(len(held) - 3, 0), wilds, progress_of(deck, held).jokers, deck.value(held) // 2))


@functools.lru_cache(maxsize=CACHED)
def _bank(deck: DeckIndex, bank: Cards) -> tuple[bytes, int]:
    total = deck.value(bank)
    return _packed((min(total, 2), min(total, 5), min(total, 9), total, total // 3, min(len(bank), 6))), total


@functools.lru_cache(maxsize=CACHED)
def _hand(deck: DeckIndex, others: Cards, seen: Cards) -> tuple[bytes, list[tuple[str, ...]], int, int]:
    """Also the colours of each rent card, and the Deal Breakers and Just Say Nos that are unseen."""
    cards = [deck.cards[name] for name in others if name != UNKNOWN]
    money = [card.value for card in cards if card.kind == "money"]
    rents = [card.colours for card in cards if card.kind == "rent"]
    kinds = (len(money), sum(money), len(rents), sum([card.any_colour for card in cards]), c.JUST_SAY_NO in others)
    breakers, refusals = [deck.count(name) - seen.count(name) - others.count(name) for name in COUNTED]
    return _packed((*map(others.count, _ACTIONS), *kinds)), rents, breakers, refusals


@functools.lru_cache(maxsize=CACHED)
def _contest(deck: DeckIndex, near: tuple[str, ...], own: Piles, theirs: Piles) -> tuple[int, int]:
    """For nearly full sets: how many a theft would finish, and how many plain cards that would are on neither table."""
    stealable, thefts, outs = holdings_of(deck, theirs).stealable, 0, 0
    for colour in near:
        one, other = own[deck.places[colour]], theirs[deck.places[colour]]
        thefts += colour in stealable
        outs += deck.plain_counts[colour] - len(one.cards) + len(one.wilds) - len(other.cards) + len(other.wilds)
    return min(thefts, 3), min(outs, _MOST)


@functools.cache
def _stage(own_turn: bool, plays: int, ended: bool, hand: int, their_hand: int) -> bytes:
    own_plays, their_plays = plays * own_turn, plays * (not own_turn)
    turn = (own_turn, own_plays > 0, own_plays > 1, own_plays > 2, their_plays, own_turn and ended)
    excess = max(hand - own_plays - c.HAND_LIMIT, 0) * own_turn
    hands = (hand, not hand, excess, max(own_plays - hand, 0), their_hand, not their_hand, min(their_hand, 3))
    return _packed(turn + hands)


def features(position: Position, seat: int, rival: int) -> bytes:
    deck, sides, current, plays, moves, seen, _ = position
    piles, bank, held, others = sides[seat]
    their_piles, their_bank, their_held, their_others = sides[rival]
    own, theirs = holdings_of(deck, piles), holdings_of(deck, their_piles)
    prospects, whole = _prospects(deck, piles, held)
    own_bank, cash = _bank(deck, bank)
    other_bank, their_cash = _bank(deck, their_bank)
    hand, rent_cards, breakers, refusals = _hand(deck, others, seen)
    thefts, outs = _contest(deck, whole.near, piles, their_piles)
    their_thefts, their_outs = _contest(deck, theirs.progress.near, their_piles, piles)
    rent = rents = 0
    for colours in rent_cards:
        best = 0
        for colour, amount in own.rents.items():
            if amount > best and colour in colours:
                best = amount
        rent, rents = max(rent, best), rents + best
    doubled = rent * (c.DOUBLE_RENT in others)
    demands = rents + doubled + 5 * (c.DEBT_COLLECTOR in others) + 2 * (c.BIRTHDAY in others)
    their_hand, unguarded = len(their_held) + len(their_others), c.JUST_SAY_NO not in others
    theft = thefts > 0 and (c.SLY_DEAL in others or c.FORCED_DEAL in others)
    breaks = theirs.full > 0 and c.DEAL_BREAKER in others
    chances = (thefts, outs, theft, breaks, whole.short - theft <= 0 or (breaks and not whole.gaps[1]), rent, rents)
    pressure = (doubled, demands - their_cash if demands > their_cash else 0)
    exposure = theirs.best_rent - cash if theirs.best_rent > cash else 0
    risks = (their_thefts, their_outs, breakers, refusals, exposure, own.loose * (cash < 5))
    feared = breakers * their_hand * unguarded // 2 if own.full else 0
    return b"".join((
        own.numbers, theirs.numbers, prospects, own_bank, other_bank, hand,
        _stage(current == seat, plays, not (plays or moves), len(held) + len(others), their_hand),
        _packed((*chances, *pressure, *risks, feared, own.full > 0 and breakers > 0 and unguarded)),
    ))  # fmt: skip

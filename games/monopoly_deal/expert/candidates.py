"""The plays and payments that are worth weighing. A wild is moved only as part of a line that has a use for it."""

import functools
from collections.abc import Container, Iterator

from games.monopoly_deal import cards as c
from games.monopoly_deal.estate import BANK, Asset
from games.monopoly_deal.expert.piles import Cards, DeckIndex, Pile, Piles
from games.monopoly_deal.expert.position import COUNTED, UNKNOWN, Line, Position
from games.monopoly_deal.expert.progress import CACHED, progress_with
from games.monopoly_deal.payments import least_payments
from games.monopoly_deal.plays import Play


def lines(position: Position, width: int, idle: Container[str] = ()) -> Iterator[Line]:
    """Each uses one card that is not `idle`, and any doubles. `width` is how many plays of a kind are tried."""
    deck, side = position.deck, position.mover
    for name in dict.fromkeys(side.properties):
        for colour in () if name in idle else _homes(deck, side.piles, name):
            yield (Play("lay", name, colour),)
    notes, spare = [], []
    for name in dict.fromkeys(side.others):
        if name == UNKNOWN or name in idle:
            continue
        card = deck.cards[name]
        if card.kind == "money":
            notes.append((-card.value, name))
            continue
        uses = list(_rents(position, card, width) if card.kind == "rent" else _actions(position, name, width))
        yield from uses
        if position.turns_left < len(position.sides) or (name not in COUNTED and (width > 1 or not uses)):
            spare.append((0, name))
    for _, name in sorted(notes)[:width] + spare:
        yield (Play("bank", name),)


def rearrangements(position: Position) -> Iterator[Line]:
    """Wild moves that complete a set, or that open one so that no Deal Breaker can take it."""
    deck, piles = position.deck, position.mover.piles
    if not position.moves or not any(pile.wilds for pile in piles):
        return
    table = progress_with(deck, piles)
    for pile in piles:
        if not pile.full:
            if table.lacking[pile.colour] <= table.jokers and len(moves := _gathering(position, pile)) >= pile.missing:
                yield moves
        elif pile.wilds:
            for colour in _homes(deck, piles, pile.wilds[0], pile.colour):
                yield (Play("move", colour=colour, given=Asset(pile.wilds[0], pile.colour)),)


def _homes(deck: DeckIndex, piles: Piles, name: str, leaving: str = "") -> list[str]:
    """The colours that a property would complete, and the nearest of the others."""
    colours = deck.cards[name].colours
    if len(colours) == 1:
        return [colour for colour in colours if colour != leaving]
    homes = [piles[deck.places[colour]] for colour in colours if colour != leaving]
    others = sorted([(pile.full, not pile.cards, pile.missing, pile.colour) for pile in homes if pile.missing != 1])
    return [pile.colour for pile in homes if pile.missing == 1] + [other[-1] for other in others[:1]]


def _gathering(position: Position, into: Pile) -> Line:
    """Moves that bring wilds to a pile until it is full: loose ones first, and none from under a building."""
    known = position.deck.cards
    wilds = [
        (name not in pile.loose, known[name].any_colour, Asset(name, pile.colour))
        for pile in position.mover.piles
        if pile.wilds and pile is not into and not pile.buildings
        for name in pile.wilds
        if into.colour in known[name].colours
    ]
    chosen = sorted(wilds)[: min(into.missing, position.moves)]
    return tuple([Play("move", colour=into.colour, given=asset) for _, _, asset in chosen])


def _filled(pile: Pile, moves: Line) -> Pile:
    for move in moves:
        if move.given:
            pile = pile.plus(move.given.card)
    return pile


def _rents(position: Position, card: c.Card, width: int) -> Iterator[Line]:
    deck, side, offers = position.deck, position.mover, []
    lacking = progress_with(deck, side.piles).lacking
    for colour in card.colours:
        if lacking[colour] < deck.sizes[colour]:
            pile = side.piles[deck.places[colour]]
            offers.append((-pile.rent, 0, colour, Line()))
            if not pile.full and (moves := _gathering(position, pile)):
                offers.append((-_filled(pile, moves).rent, len(moves), colour, moves))
    for rent, _, colour, moves in sorted(offers)[:width]:
        yield from ((*moves, play) for play in position.rent_plays(card, colour, -rent) if position.targets(play))


def _actions(position: Position, name: str, width: int) -> Iterator[Line]:
    if name == c.PASS_GO:
        yield (Play("draw", name),)
    elif name in c.DEBTS:
        for target in [None] if name == c.BIRTHDAY else position.rivals():
            if position.targets(play := Play("charge", name, target=target, amount=c.DEBTS[name])):
                yield (play,)
    elif name in c.BUILDING_RENT:
        yield from ((Play("build", name, pile.colour),) for pile in position.mover.piles if name in pile.room_for)
    elif name == c.DEAL_BREAKER:
        yield from ((play,) for play in sets_to_take(position))
    elif name in (c.SLY_DEAL, c.FORCED_DEAL):
        deck, own = position.deck, position.mover
        for target in position.rivals():
            theirs = position.sides[target].piles
            for taken in _by_use(deck, theirs, own.piles, (), own.properties)[: width + 1]:
                offers = _by_use(deck, own.piles, theirs, own.properties, ())[-width:]
                for given in offers if name == c.FORCED_DEAL else [None]:
                    yield (Play("take", name, target=target, given=given, taken=taken),)


def sets_to_take(position: Position) -> Iterator[Play]:
    for target in position.rivals():
        for pile in position.sides[target].piles:
            for which, group in enumerate(pile.groups):
                if group.full:
                    yield Play("take_set", c.DEAL_BREAKER, pile.colour, target, which=which)


@functools.lru_cache(maxsize=CACHED)
def _by_use(deck: DeckIndex, owner: Piles, taker: Piles, owner_holds: Cards, taker_holds: Cards) -> list[Asset]:
    """The owner's loose properties, those first that matter most to the two players."""
    kept, wanted = progress_with(deck, owner, owner_holds).lacking, progress_with(deck, taker, taker_holds).lacking

    def use(asset: Asset) -> float:
        colours = deck.cards[asset.card].colours
        gain = max([wanted[colour] and 1 / wanted[colour] for colour in colours])
        return gain + 0.8 / (1 + min([kept[colour] for colour in colours])) + 0.1 * len(colours)

    loose = dict.fromkeys([Asset(name, pile.colour) for pile in owner for name in pile.loose])
    return sorted(loose, key=use, reverse=True)


def payments(position: Position, debtor: int, debt: int) -> Iterator[tuple[Asset, ...]]:
    """The usual payment, and then each that has no needless card in it."""
    yield usual_payment(position, debtor, debt)
    side, values = position.sides[debtor], position.deck.values
    assets = [Asset(name, BANK) for name in side.bank]
    assets += [Asset(name, pile.colour) for pile in side.piles for name in pile.cards + pile.buildings if values[name]]
    yield from least_payments(position.deck.catalogue, assets, debt, notes_alike=True)


def usual_payment(position: Position, debtor: int, debt: int) -> tuple[Asset, ...]:
    """Money if it is enough, and otherwise the properties that look the least use. It needs no sight of a hand."""
    deck, side = position.deck, position.sides[debtor]
    owed, given = debt - deck.value(side.bank), []
    if owed > 0:
        assets = _by_use(deck, side.piles, position.mover.piles, (), ())[::-1]
        for pile in side.piles:
            cards = [*pile.buildings[::-1], *pile.cards]
            for asset in assets:
                if asset.place == pile.colour:
                    cards.remove(asset.card)
            assets += [Asset(name, pile.colour) for name in cards]
        for asset in assets:
            if owed > 0 and deck.values[asset.card]:
                given.append(asset)
                owed -= deck.values[asset.card]
        for asset in given[::-1]:
            if owed + deck.values[asset.card] <= 0:
                given.remove(asset)
                owed += deck.values[asset.card]
    return (*given, *_notes(deck, side.bank, debt - deck.value([asset.card for asset in given])))


@functools.lru_cache(maxsize=CACHED)
def _notes(deck: DeckIndex, bank: Cards, debt: int) -> tuple[Asset, ...]:
    """The least that covers the debt, in large notes where there is a choice; or else the whole bank."""
    sums: dict[int, Cards] = {0: ()}
    for name in sorted(bank, key=deck.values.__getitem__, reverse=True):
        for total, notes in list(sums.items()):
            if total < debt:
                sums.setdefault(total + deck.values[name], (*notes, name))
    enough = min((total for total in sums if total >= debt), default=max(sums))
    return tuple([Asset(name, BANK) for name in sums[enough]])


def foreseen(position: Position, line: Line, sparing: int | None = None) -> Position:
    """After `line`, if debts are paid as usual and only the seat `sparing` says no."""
    for play in line:
        position = position.after(play)
    for target in position.targets(line[-1]):
        if target != sparing:
            position = conceded(position, line[-1], target)
    return position


def conceded(position: Position, play: Play, target: int) -> Position:
    return position.met(play, target, usual_payment(position, target, play.amount) if play.amount else ())

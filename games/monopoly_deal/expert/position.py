"""A light model of a match, for search: no labels, forms or log, and nothing is changed in place."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from games.monopoly_deal import cards as c
from games.monopoly_deal.estate import BANK, Asset
from games.monopoly_deal.expert.piles import Cards, DeckIndex, Pile, Piles, index_of
from games.monopoly_deal.knowledge import DealSnapshot, estates_in
from games.monopoly_deal.plays import Play

UNKNOWN = "?"
"""A card in another hand, or one that is about to be drawn."""
COUNTED = (c.DEAL_BREAKER, c.JUST_SAY_NO)
DEMANDS = ("charge", "take", "take_set")

Line = tuple[Play, ...]


def without(cards: Cards, card: str) -> Cards:
    """A card that the hand is not known to hold is one of its unknown ones."""
    at = cards.index(card if card in cards else UNKNOWN)
    return cards[:at] + cards[at + 1 :]


class Side(NamedTuple):
    """One player's cards, each part sorted. The hand is in two parts."""

    piles: Piles
    bank: Cards
    properties: Cards
    others: Cards

    def holding(self, deck: DeckIndex, hand: Iterable[str]) -> "Side":
        cards = sorted(hand)
        properties = tuple([card for card in cards if card in deck.properties])
        return Side(self.piles, self.bank, properties, tuple([card for card in cards if card not in deck.properties]))

    def spending(self, card: str) -> "Side":
        if card in self.properties:
            return Side(self.piles, self.bank, without(self.properties, card), self.others)
        return Side(self.piles, self.bank, self.properties, without(self.others, card))

    def adding(self, deck: DeckIndex, card: str, colour: str) -> "Side":
        if colour == BANK:
            return Side(self.piles, tuple(sorted((*self.bank, card))), self.properties, self.others)
        at = deck.places[colour]
        return self._with(at, self.piles[at].plus(card), self.bank)

    def losing(self, deck: DeckIndex, cards: Cards, colour: str) -> "Side":
        if colour == BANK:
            bank = list(self.bank)
            for card in cards:
                bank.remove(card)
            return Side(self.piles, tuple(bank), self.properties, self.others)
        at = deck.places[colour]
        pile, banked = self.piles[at].minus(cards)
        return self._with(at, pile, tuple(sorted(self.bank + banked)) if banked else self.bank)

    def _with(self, at: int, pile: Pile, bank: Cards) -> "Side":
        piles = list(self.piles)
        piles[at] = pile
        return Side(tuple(piles), bank, self.properties, self.others)


class Position(NamedTuple):
    deck: DeckIndex
    sides: tuple[Side, ...]
    current: int
    plays: int
    moves: int
    seen: Cards
    """The `COUNTED` cards that lie in a bank or among the discards."""
    turns_left: int
    """Of all players together, after this one."""

    @classmethod
    def of(cls, known: DealSnapshot) -> "Position":
        deck, players, sides = index_of(known["deck"]), known["players"], []
        for player, estate in zip(players, estates_in(known), strict=True):
            side = Side(tuple(deck.pile(estate, colour) for colour in deck.sizes), tuple(sorted(estate.bank)), (), ())
            sides.append(side.holding(deck, player["hand"] or [UNKNOWN] * player["hand_size"]))
        public = [*known["discards"], *(card for side in sides for card in side.bank)]
        seen = tuple(card for card in public if card in COUNTED)
        turns_left = sum(known["max_turns"] - player["turns"] for player in players)
        return cls(deck, tuple(sides), known["current"], known["plays_left"], known["moves_left"], seen, turns_left)

    @property
    def mover(self) -> Side:
        return self.sides[self.current]

    def rivals(self) -> list[int]:
        """Of the mover, in the order in which they answer."""
        return [*range(self.current + 1, len(self.sides)), *range(self.current)]

    def unseen(self, seat: int, card: str) -> int:
        return self.deck.count(card) - self.seen.count(card) - self.sides[seat].others.count(card)

    def may_refuse(self, rival: int) -> bool:
        """For all that the mover knows."""
        return UNKNOWN in self.sides[rival].others and self.unseen(self.current, c.JUST_SAY_NO) > 0

    def rent_plays(self, card: c.Card, colour: str, rent: int) -> Iterator[Play]:
        if rent:
            for target in self.rivals() if card.any_colour else [None]:
                for doubles in range(min(self.mover.others.count(c.DOUBLE_RENT), self.plays - 1) + 1):
                    yield Play("charge", card.name, colour, target, rent * 2**doubles, doubles)

    def with_side(self, seat: int, side: Side) -> "Position":
        deck, sides, current, plays, moves, seen, turns_left = self
        return Position(deck, (*sides[:seat], side, *sides[seat + 1 :]), current, plays, moves, seen, turns_left)

    def ended(self) -> "Position":
        return Position(self.deck, self.sides, self.current, 0, 0, self.seen, self.turns_left)

    def after(self, play: Play) -> "Position":
        """The mover has made `play`. A demand is paid for, and has yet to be met."""
        deck, sides, current, plays, moves, seen, turns_left = self
        side, kind = sides[current], play.kind
        if kind == "move" and play.given:
            side = side.losing(deck, play.given[:1], play.given.place).adding(deck, play.given.card, play.colour)
            moves -= 1
        else:
            side = side.spending(play.card)
            plays -= 1 + play.doubles
            if play.card in COUNTED:
                seen += (play.card,)
            if kind in ("lay", "bank", "build"):
                side = side.adding(deck, play.card, play.colour)
            elif kind == "draw":
                side = Side(side.piles, side.bank, side.properties, side.others + (UNKNOWN,) * c.DRAW)
            for _ in range(play.doubles):
                side = side.spending(c.DOUBLE_RENT)
        return Position(deck, (*sides[:current], side, *sides[current + 1 :]), current, plays, moves, seen, turns_left)

    def targets(self, play: Play) -> list[int]:
        if play.kind not in DEMANDS:
            return []
        targets = self.rivals() if play.target is None else [play.target]
        return [seat for seat in targets if play.kind != "charge" or self._can_pay(self.sides[seat])]

    def discarding(self, seat: int, card: str) -> "Position":
        position = self.with_side(seat, self.sides[seat].spending(card))
        return position._replace(seen=(*self.seen, card)) if card in COUNTED else position

    def met(self, play: Play, target: int, payment: Sequence[Asset] = ()) -> "Position":
        """The `target` has given in to the mover's demand, with `payment` if that is a charge."""
        deck, sides = self.deck, list(self.sides)
        own, rival = sides[self.current], sides[target]
        if play.kind == "take_set":
            group = rival.piles[deck.places[play.colour]].groups[play.which]
            rival = rival.losing(deck, group.cards + group.buildings, play.colour)
            for card in group.cards + group.buildings:
                own = own.adding(deck, card, play.colour)
        leaving: dict[str, Cards] = {}
        for card, place in (play.taken,) if play.taken else payment:
            leaving[place] = (*leaving.get(place, ()), card)
            own = own.adding(deck, card, place if card in deck.properties else BANK)
        for place, cards in leaving.items():
            rival = rival.losing(deck, cards, place)
        if play.given:
            own, rival = own.losing(deck, play.given[:1], play.given.place), rival.adding(deck, *play.given)
        sides[self.current], sides[target] = own, rival
        return Position(deck, tuple(sides), self.current, self.plays, self.moves, self.seen, self.turns_left)

    @staticmethod
    def _can_pay(side: Side) -> bool:
        return bool(side.bank) or any(pile.value for pile in side.piles)

"""One player's cards of one colour, as an object that never changes. `Estate` works out each step between two, once."""

import functools
from collections.abc import Sequence

from games.monopoly_deal.cards import BUILDING_RENT
from games.monopoly_deal.deck import catalogue_of
from games.monopoly_deal.estate import Asset, Estate, PropertySet

Cards = tuple[str, ...]


class Pile:
    """Equal piles are the same object, so they compare and hash by identity."""

    def __init__(self, deck: "DeckIndex", colour: str, groups: tuple[PropertySet, ...]) -> None:
        self._deck, self.colour, self.groups = deck, colour, groups
        estate = self._estate()
        self.cards = tuple(card for group in groups for card in group.cards)
        self.buildings = tuple(building for group in groups for building in group.buildings)
        self.loose = tuple(asset.card for asset in estate.properties(loose=True))
        self.wilds = tuple(card for card in self.cards if deck.cards[card].kind == "wild")
        self.full = bool(estate.full_colours())
        self.missing = 0 if self.full else max(deck.sizes[colour] - len(self.cards), 1)
        self.rent = estate.rent(colour)
        self.value = estate.value()
        self.room_for = tuple(b for b in BUILDING_RENT if estate.site_for(b, colour) is not None)
        self._larger: dict[str, Pile] = {}
        self._smaller: dict[Cards, tuple[Pile, Cards]] = {}

    def plus(self, card: str) -> "Pile":
        """With one more property or building."""
        if card not in self._larger:
            estate = self._estate()
            if card in BUILDING_RENT:
                estate.build(card, self.colour)
            else:
                estate.add(Asset(card, self.colour))
            self._larger[card] = self._deck.pile(estate, self.colour)
        return self._larger[card]

    def minus(self, cards: Cards) -> tuple["Pile", Cards]:
        """What is left, and the buildings that go to the bank."""
        if cards not in self._smaller:
            estate = self._estate()
            estate.remove([Asset(card, self.colour) for card in cards])
            self._smaller[cards] = self._deck.pile(estate, self.colour), tuple(estate.bank)
        return self._smaller[cards]

    def _estate(self) -> Estate:
        return Estate(self._deck.catalogue, sets=self.groups)


Piles = tuple[Pile, ...]
"""One for each colour, in the deck's order."""


class DeckIndex:
    """A catalogue as plain tables, with every pile met so far."""

    def __init__(self, text: str) -> None:
        self.catalogue = catalogue_of(text)
        self.cards = self.catalogue.cards
        self.values = {name: card.value for name, card in self.cards.items()}
        self.properties = frozenset(name for name, card in self.cards.items() if card.is_property)
        self.sizes = {colour: len(rents) for colour, rents in self.catalogue.rents.items()}
        self.places = {colour: place for place, colour in enumerate(self.sizes)}
        plain = [card.colours[0] for card in self.cards.values() if card.kind == "property"]
        self.plain_counts = {colour: plain.count(colour) for colour in self.sizes}
        self._piles: dict[tuple[str, tuple[PropertySet, ...]], Pile] = {}

    def pile(self, estate: Estate, colour: str) -> Pile:
        key = colour, estate.colours.get(colour, ())
        if key not in self._piles:
            self._piles[key] = Pile(self, *key)
        return self._piles[key]

    def count(self, name: str) -> int:
        return self.cards[name].count if name in self.cards else 0

    def value(self, cards: Sequence[str]) -> int:
        return sum(map(self.values.__getitem__, cards))


index_of = functools.lru_cache(maxsize=4)(DeckIndex)

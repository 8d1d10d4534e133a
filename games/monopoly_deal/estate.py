"""What one player has on the table: a bank and sets of property. All of it is public."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from games.monopoly_deal.cards import BUILDING_RENT, HOTEL, HOUSE, Catalogue
from games.monopoly_deal.deck import catalogue_of

BANK = ""
"""The place of a card that is in no colour."""


class PropertySet(NamedTuple):
    colour: str
    cards: tuple[str, ...]
    buildings: tuple[str, ...]
    full: bool
    rent: int


class Asset(NamedTuple):
    """A card on the table, and the colour that it is in, or `BANK`."""

    card: str
    place: str


class Estate:
    def __init__(self, catalogue: Catalogue, bank: Iterable[str] = (), sets: Iterable[PropertySet] = ()) -> None:
        self.catalogue = catalogue
        self.bank = list(bank)
        self.colours: dict[str, tuple[PropertySet, ...]] = {}
        """Each colour's full sets, the best first, and then at most one that is not full."""
        for group in sets:
            self.colours[group.colour] = (*self.colours.get(group.colour, ()), group)

    def copy(self) -> "Estate":
        other = Estate(self.catalogue, self.bank)
        other.colours = self.colours.copy()
        return other

    def sets(self) -> list[PropertySet]:
        return [group for groups in self.colours.values() for group in groups]

    def full_colours(self) -> int:
        return sum(groups[0].full for groups in self.colours.values())

    def rent(self, colour: str) -> int:
        return max(group.rent for group in self.colours[colour]) if colour in self.colours else 0

    def properties(self, *, loose: bool = False) -> list[Asset]:
        """All of them, or only those outside full sets."""
        groups = [group for group in self.sets() if not (loose and group.full)]
        return [Asset(card, group.colour) for group in groups for card in group.cards]

    def assets(self) -> Iterator[Asset]:
        yield from (Asset(card, BANK) for card in self.bank)
        for group in self.sets():
            yield from (Asset(card, group.colour) for card in group.cards + group.buildings)

    def value(self) -> int:
        return self.catalogue.value(asset.card for asset in self.assets())

    def site_for(self, building: str, colour: str) -> int | None:
        """Which of a colour's sets this building would go on."""
        below = () if building == HOUSE else (HOUSE,)
        groups = self.colours.get(colour, ()) if colour in self.catalogue.buildable else ()
        return next((at for at, group in enumerate(groups) if group.full and group.buildings == below), None)

    def build(self, building: str, colour: str) -> None:
        cards, buildings = self._pile(colour)
        self._arrange(colour, cards, [*buildings, building])

    def add(self, asset: Asset) -> None:
        """A property joins its colour. Any other card, a building too, is money from now on."""
        if self.catalogue.cards[asset.card].is_property:
            cards, buildings = self._pile(asset.place)
            self._arrange(asset.place, [*cards, asset.card], buildings)
        else:
            self.bank.append(asset.card)

    def remove(self, assets: Sequence[Asset]) -> None:
        """They leave together, so that a building can be paid along with the set under it."""
        piles = {asset.place: self._pile(asset.place) for asset in assets if asset.place != BANK}
        for card, place in assets:
            if place == BANK:
                self.bank.remove(card)
            else:
                cards, buildings = piles[place]
                (buildings if card in BUILDING_RENT else cards).remove(card)
        for colour, (cards, buildings) in piles.items():
            self._arrange(colour, cards, buildings)

    def hand_over(self, group: PropertySet, taker: "Estate") -> None:
        self.remove([Asset(card, group.colour) for card in group.cards + group.buildings])
        cards, buildings = taker._pile(group.colour)
        taker._arrange(group.colour, [*cards, *group.cards], [*buildings, *group.buildings])

    def _pile(self, colour: str) -> tuple[list[str], list[str]]:
        groups = self.colours.get(colour, ())
        return [card for group in groups for card in group.cards], [b for group in groups for b in group.buildings]

    def _arrange(self, colour: str, cards: list[str], buildings: list[str]) -> None:
        groups, left_over = _arranged(self.catalogue.text, colour, tuple(cards), tuple(buildings))
        self.bank += left_over
        if groups:
            self.colours[colour] = groups
        else:
            del self.colours[colour]


@functools.lru_cache(maxsize=1 << 14)
def _arranged(
    deck: str, colour: str, properties: tuple[str, ...], built_on: tuple[str, ...]
) -> tuple[tuple[PropertySet, ...], tuple[str, ...]]:
    """Make as many full sets as possible, with the wilds inside them. Also give the buildings left over."""
    cards, buildings = list(properties), list(built_on)
    known, rents = catalogue_of(deck).cards, catalogue_of(deck).rents[colour]
    size = len(rents)
    # Plain properties, then two-colour wilds, then any-colour wilds. Each full set starts from the front.
    cards.sort(key=lambda card: (known[card].any_colour, known[card].kind, card))
    count = min(len(cards) // size, sum(not known[card].any_colour for card in cards))
    first_cards, rest = cards[:count], cards[count:]
    groups = []
    for first in first_cards:
        members = (first, *reversed([rest.pop() for _ in range(size - 1)]))
        built = tuple(b for b in (HOUSE, HOTEL) if b in buildings and HOUSE in buildings)
        for building in built:
            buildings.remove(building)
        groups.append(PropertySet(colour, members, built, True, rents[-1] + sum(BUILDING_RENT[b] for b in built)))
    if rest:
        rent = 0 if known[rest[0]].any_colour else rents[len(rest) - 1]
        groups.append(PropertySet(colour, tuple(rest), (), False, rent))
    return tuple(groups), tuple(buildings)

"""Hand-written buy orders for Dominion's light model: a yardstick for `expert`, and where its plans start from."""

from collections.abc import Callable, Iterator, Sequence

from games.dominion.expert import numbering as cards
from games.dominion.expert import plans
from games.dominion.expert.decks import Supply
from games.dominion.expert.model import seat_together
from games.dominion.expert.numbering import COPPER, CURSE, DUCHY, ESTATE, GARDENS, GOLD, NOTHING, PROVINCE, SILVER
from games.dominion.expert.pilot import Pilot
from games.dominion.expert.plans import TRASH_COLUMN

_NO_NETWORK = plans.Network([()] * len(plans.ROW_NAMES), ())
KINGDOM_CARDS = [*range(GOLD), GARDENS]


def new_supply(kingdom: Sequence[int], seats: int, max_turns: int) -> Supply:
    piles = {COPPER: 60 - 7 * seats, SILVER: 40, GOLD: 30, CURSE: 10 * (seats - 1)} | dict.fromkeys(kingdom, 10)
    for card in (ESTATE, DUCHY, PROVINCE, *[GARDENS] * (GARDENS in kingdom)):
        piles[card] = 8 if seats == 2 else 12
    return Supply(piles, max_turns)


def deal(pilots: Sequence[Pilot]) -> None:
    seat_together(pilots)
    for pilot in pilots:
        for card in [COPPER] * 7 + [ESTATE] * 3:
            pilot.count(card, 1)
            pilot.discard.append(card)
        pilot.hand = pilot.take(5)
    pilots[0].turns = 1


class Menu(Pilot):
    """Takes the first of its wishes that is on offer. It keeps the pilot's card play and its care over the ending."""

    def __init__(self, supply: Supply, random: Callable[[], float]) -> None:
        super().__init__(supply, random, _NO_NETWORK, plans.WINNING)

    def wishes(self, pilot: Pilot) -> Iterator[int]:
        raise NotImplementedError

    def pick(self, options: list[int], occasion: int) -> int:
        return self.advise(self, options, occasion)

    def advise(self, pilot: Pilot, options: list[int], occasion: int) -> int:
        """What it would pick in the place of `pilot`."""
        wishes = self._junk(pilot, occasion) if max(options) > NOTHING else self.wishes(pilot)
        return next((wish for wish in wishes if wish in options), NOTHING if NOTHING in options else options[0])

    @staticmethod
    def _junk(pilot: Pilot, occasion: int) -> Iterator[int]:
        left = pilot.provinces_left()
        if occasion == plans.REMODELING and left <= 4:
            yield TRASH_COLUMN[GOLD]
        yield TRASH_COLUMN[CURSE]
        if left > 4:
            yield TRASH_COLUMN[ESTATE]
            if pilot.money > 7:
                yield TRASH_COLUMN[COPPER]


class SingleCard(Menu):
    """Big Money, with Duchies and Estates near the end, and up to `copies` of one kingdom `card`."""

    def __init__(self, supply: Supply, random: Callable[[], float], card: int, copies: int) -> None:
        super().__init__(supply, random)
        self.card, self.copies = card, copies

    def wishes(self, pilot: Pilot) -> Iterator[int]:
        left, owned = min(pilot.provinces_left(), pilot.supply.to_three_piles), pilot.owned[self.card]
        if pilot.supply.left[PROVINCE] == 2 and -6 < pilot.lead() < 0:
            yield DUCHY  # The last Province but one would let the rival win with the last.
        if pilot.money > 15 or pilot.size < 12 or left < 7:
            yield PROVINCE
        if left <= 4:
            yield DUCHY
        if self.card == GARDENS and left <= 4:
            yield GARDENS
        if left <= 2:
            yield ESTATE
        if not owned and self.card in (cards.WITCH, cards.ARTISAN):
            yield self.card
        yield GOLD
        if left <= 5:
            yield DUCHY
        crowded = self.card in cards.TERMINALS and self.card != cards.WITCH and owned and pilot.size < 7 + 8 * owned
        if self.card != GARDENS and owned < self.copies and not crowded:
            yield self.card
        yield SILVER


class Engine(Menu):
    """Thins the deck, adds draw and the actions to play it, and buys Provinces late."""

    def wishes(self, pilot: Pilot) -> Iterator[int]:
        owned, left, spare = pilot.owned, pilot.provinces_left(), pilot.spare_actions
        if owned[PROVINCE] or (pilot.coins > 12 and pilot.buys > 1) or left <= 4 or pilot.turns > 14:
            yield PROVINCE
            yield from (DUCHY,) * (left <= 4) + (ESTATE,) * (left <= 2)
        thinners = owned[cards.CHAPEL] + owned[cards.MONEYLENDER] + owned[cards.REMODEL]
        if not owned[cards.WITCH] and pilot.supply.left[CURSE] > 3:
            yield cards.WITCH
        if pilot.turns < 8 and owned[cards.SENTRY] < 2:
            yield cards.SENTRY
        if pilot.turns < 5 and not thinners:
            yield from (cards.CHAPEL, cards.MONEYLENDER, cards.REMODEL)
        if pilot.turns < 3:
            yield from (cards.WORKSHOP,) * (not owned[cards.WORKSHOP] and not owned[cards.CHAPEL]) + (SILVER,)
        yield from (card for card in (cards.ARTISAN, cards.MARKET, GOLD) if not owned[card])
        if pilot.stops < 8:
            yield from (GOLD, cards.MARKET)
        yield cards.LABORATORY
        if spare < 0:
            yield from (cards.FESTIVAL, *[cards.MARKET] * (spare == -1 and owned[cards.SMITHY] > 1), cards.VILLAGE)
        if not owned[cards.MILITIA] and pilot.stops < 11 and pilot.turns > 4:
            yield cards.MILITIA
        if spare >= 0:
            yield from (cards.COUNCIL_ROOM, *[cards.MARKET] * (owned[cards.SMITHY] > 2), cards.SMITHY, cards.LIBRARY)
        yield from (GOLD, cards.MARKET, *[cards.THRONE_ROOM] * (pilot.turns > 5), cards.POACHER)
        if pilot.money < 9:
            yield SILVER
        yield from (*[cards.VILLAGE] * (spare < 2), cards.MERCHANT, SILVER)
        yield from (*[cards.CELLAR] * (owned[cards.CELLAR] < 2), *[cards.MOAT] * (spare >= 0))

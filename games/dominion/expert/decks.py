"""The light model's supply and decks. They keep running totals, and no log or record of who saw what."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial
from typing import Self

from games.dominion.expert import plans
from games.dominion.expert.numbering import (
    EVERY_CARD,
    GARDENS,
    MONEY,
    NOTHING,
    POINTS,
    PRICE,
    PROVINCE,
    SPARE_ACTIONS,
    STOPS,
)
from games.dominion.expert.plans import OWN, RIVAL, Network

DEAREST = max(PRICE)
_UNUSED = 99
"""The size of a pile that is not in the game, so that it is never among the lowest."""


class Supply:
    __slots__ = ("cards", "empty", "left", "max_turns", "third_lowest", "to_three_piles", "within")

    def __init__(self, piles: Mapping[int, int], max_turns: int) -> None:
        self.cards = sorted(piles)
        self.left = [piles.get(card, _UNUSED) for card in EVERY_CARD]
        self.max_turns = max_turns
        self._restock()
        self._count_lowest()

    def take(self, card: int) -> None:
        left = self.left[card] = self.left[card] - 1
        if left < self.third_lowest - 1:
            self.to_three_piles -= 1
        elif left < self.third_lowest:
            self._count_lowest()
        if not left:
            self._restock()

    def _count_lowest(self) -> None:
        first, second, self.third_lowest = sorted(self.left)[:3]
        self.to_three_piles = first + second + self.third_lowest

    def _restock(self) -> None:
        stocked = sorted([card for card in self.cards if self.left[card]], key=PRICE.__getitem__)
        prices = [PRICE[card] for card in stocked]
        self.empty = len(self.cards) - len(stocked)
        self.within = [stocked[: bisect_right(prices, coins)] for coins in range(DEAREST + 1)]
        """The cards that each number of coins can get."""


class Deck:
    """One player's cards, and the state of its turn."""

    def __init__(self, supply: Supply, random: Callable[[], float], network: Network, plan: str) -> None:
        self.supply, self.random, self.network, self.plan = supply, random, network, plan
        self.rows = network.rows
        self._sort_key = partial(next, iter(random, None))  # Twice as fast as a lambda.
        self.hand: list[int] = []
        self.pile: list[int] = []
        """The draw pile, top card last."""
        self.discard: list[int] = []
        self.played: list[int] = []
        self.rivals: list[Self] = []
        """In turn order. The network looks at the cards of the first."""
        self.owned = [0] * len(EVERY_CARD)
        self.size = self.printed_points = self.money = self.stops = self.spare_actions = self.turns = 0
        self.actions = self.buys = 1
        self.coins = self.merchants = 0
        self.intent = NOTHING
        """What the Remodel or Workshop just chosen is to trash or gain."""
        self.scores = plans.BLANK
        """The sum of the network's rows for the plan, the kingdom and the cards owned."""

    def points(self) -> int:
        return self.printed_points + self.owned[GARDENS] * (self.size // 10)

    def lead(self) -> int:
        """Twice the lead in points, with one added or taken for the tie rule."""
        best = -9999
        for rival in self.rivals:
            standing = 2 * rival.points() + self.turns - rival.turns
            if standing > best:
                best = standing
        return 2 * self.points() - best

    def result(self) -> float:
        """If the game ended now: 1 for a win, a half for a draw and 0 for a loss."""
        lead = self.lead()
        return 1.0 if lead > 0 else 0.0 if lead < 0 else 0.5

    def count(self, card: int, change: int) -> None:
        """Note that one `card` has come, for a `change` of 1, or gone, for -1."""
        before = self.owned[card]
        self.owned[card] = before + change
        self.size += change
        self.printed_points += change * POINTS[card]
        self.money += change * MONEY[card]
        self.stops += change * STOPS[card]
        self.spare_actions += change * SPARE_ACTIONS[card]
        watcher = self.rivals[-1]
        if change > 0:
            self.scores += self.rows[OWN[card][before]]
            if card < PROVINCE:
                watcher.scores += watcher.rows[RIVAL[card][before]]
        else:
            self.scores -= self.rows[OWN[card][before - 1]]
            if card < PROVINCE:
                watcher.scores -= watcher.rows[RIVAL[card][before - 1]]

    def gain(self, card: int, zone: list[int]) -> None:
        if self.supply.left[card]:
            self.supply.take(card)
            self.count(card, 1)
            zone.append(card)

    def trash(self, card: int) -> None:
        self.hand.remove(card)
        self.count(card, -1)

    def discard_from_hand(self, cards: list[int]) -> None:
        for card in cards:
            self.hand.remove(card)
        self.discard += cards

    def take(self, count: int) -> list[int]:
        """Up to `count` cards, at least one, off the draw pile, top card last."""
        pile = self.pile
        if len(pile) < count and self.discard:
            self.shuffle()
        cards = pile[-count:]
        del pile[-count:]
        return cards

    def shuffle(self) -> None:
        self.discard.sort(key=self._sort_key)
        self.pile[:0] = self.discard
        self.discard.clear()

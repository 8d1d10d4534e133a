"""What to gain and what to trash: the choices that the network makes."""

from collections.abc import Iterator, Sequence

from games.dominion.expert import plans
from games.dominion.expert.decks import DEAREST, Deck
from games.dominion.expert.endings import ends_game, final_purchases, lead_with
from games.dominion.expert.numbering import (
    COPPER,
    CURSE,
    ESTATE,
    GARDENS,
    GOLD,
    NOTHING,
    POINTS,
    PRICE,
    PROVINCE,
    TREASURE,
)
from games.dominion.expert.plans import TRASH_COLUMN, TRASHED


class Buyer(Deck):
    def lasting_rows(self) -> Iterator[int]:
        """The rows that never change in a match."""
        yield plans.PLAN[self.plan]
        yield plans.SEATS[len(self.rivals) + 1]
        yield from (plans.IN_KINGDOM[card] for card in self.supply.cards if card < GOLD or card == GARDENS)

    def provinces_left(self) -> int:
        """Scaled to a game of two, and no more than the turn limit leaves time for."""
        left = -(-2 * self.supply.left[PROVINCE] // (len(self.rivals) + 1)) or 1
        turns = self.supply.max_turns - self.turns + 1
        return left if left < turns else turns

    def passing_rows(self) -> tuple[int, ...]:
        """The rows for the facts that `scores` leaves out."""
        supply, left, lead = self.supply, self.provinces_left(), self.lead()
        return (
            plans.LEFT[left],
            plans.LEAD[left - 1 if left < 6 else 5][lead],
            plans.PILES[lead > 0][supply.to_three_piles],
            plans.TURN[self.turns],
            plans.TURNS_LEFT[supply.max_turns - self.turns],
            plans.SPARE[self.spare_actions],
            plans.STOP_CARDS[self.stops],
            plans.DENSITY[10 * self.money // (self.size or 1)],
            plans.CURSES[supply.left[CURSE]],
        )

    def appraise(self, occasion: int) -> Sequence[int]:
        """The network's score for every column, on the `occasion` whose row is given."""
        rows = self.rows
        total = self.scores + rows[occasion]
        for row in self.passing_rows():
            total += rows[row]
        return self.network.scores(total)

    def pick(self, options: list[int], occasion: int) -> int:
        """The best of the columns in `options`."""
        scores, best, top = self.appraise(occasion), NOTHING, -1
        for option in options:  # Faster than max() with a key.
            if scores[option] > top:
                best, top = option, scores[option]
        return best

    def buying_row(self) -> int:
        return plans.BUYING[self.buys - 1 if self.buys < 3 else 2][self.coins]

    def purchase(self) -> int:
        """The next card to buy, or `NOTHING`."""
        supply = self.supply
        options = supply.within[self.coins if self.coins < DEAREST else DEAREST]
        if supply.left[PROVINCE] <= self.buys or supply.to_three_piles <= self.buys or self.turns >= supply.max_turns:
            basket = final_purchases(self)
            if basket is not None:
                return basket[0] if basket else NOTHING
            options = self._not_losing(options)
        elif self.coins < 2 and self.money > 5 and not self.owned[GARDENS] and supply.to_three_piles > 4:
            return NOTHING  # Not worth asking the network about Copper and Curse.
        return self.pick([*options, NOTHING], self.buying_row())

    def free_gain(self, limit: int, *, optional: bool = False) -> int:
        """The card to gain for up to `limit` coins, or `NOTHING`."""
        supply = self.supply
        options = supply.within[min(limit, DEAREST)]
        if options and (supply.left[PROVINCE] <= 1 or supply.to_three_piles <= 1 or self.turns >= supply.max_turns):
            over = not supply.left[PROVINCE] or supply.empty >= 3 or self.turns >= supply.max_turns
            if last := [card for card in options if over or (ends_game(self, card) and lead_with(self, [card]) > 0)]:
                return max(last, key=lambda card: lead_with(self, [card]))
            options = self._not_losing(options) or options
        return self.pick([*options, NOTHING] if optional or not options else options, plans.GAINING[limit])

    def _not_losing(self, options: list[int]) -> list[int]:
        return [card for card in options if not ends_game(self, card) or lead_with(self, [card]) >= 0]

    def is_junk(self, card: int, occasion: int) -> bool:
        if card == ESTATE and self.turns < 8 and self.provinces_left() > 6:
            return True
        if card in (COPPER, ESTATE):
            return self.pick([NOTHING, TRASH_COLUMN[card]], occasion) != NOTHING
        return card == CURSE

    def chapel(self) -> list[int]:
        """Trash the junk in hand, and return it."""
        trashed: list[int] = []
        for card in (CURSE, ESTATE, COPPER):
            while card in self.hand and len(trashed) < 4:
                if not self.is_junk(card, plans.CHAPELING[self.coins + sum([TREASURE[held] for held in self.hand])]):
                    break
                self.trash(card)
                trashed.append(card)
        return trashed

    def to_remodel(self, hand: list[int], *, optional: bool = False) -> int:
        """The card of `hand` to remodel, or `NOTHING`."""
        options = [column for card, column in TRASH_COLUMN.items() if card in hand]
        if not options:
            return NOTHING if optional else min(hand, key=lambda card: (POINTS[card], PRICE[card], card))
        return TRASHED.get(self.pick([*options, NOTHING] if optional else options, plans.REMODELING), NOTHING)

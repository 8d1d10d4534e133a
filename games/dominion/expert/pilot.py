"""How to play the cards of any deck, by rules of thumb. No choice depends on the order of a hand or a hidden pile."""

from games.dominion.expert import numbering as cards
from games.dominion.expert import plans
from games.dominion.expert.buyer import Buyer
from games.dominion.expert.numbering import (
    BONUSES,
    CELLAR,
    COPPER,
    GOLD,
    NOTHING,
    PROVINCE,
    SILVER,
    TERMINAL_DRAW,
    TERMINALS,
    THRONE_ROOM,
    TREASURE,
    USE,
)

_PLAIN_WORTH = {
    cards.MILITIA: 36, cards.BANDIT: 32, cards.ARTISAN: 37, cards.MINE: 24, cards.MONEYLENDER: 30,
    cards.REMODEL: 23, cards.WORKSHOP: 19, cards.VASSAL: 21, cards.BUREAUCRAT: 14,
}  # fmt: skip
"""Of playing a terminal Action, in tenths of a coin."""
_DRAWS_ON = 100
"""Added for a terminal draw whose new Actions can still be played."""


class Pilot(Buyer):
    def next_action(self) -> int:
        """The Action to play from a hand that holds one, or `NOTHING`."""
        hand = self.hand
        first = min(hand)
        if first == THRONE_ROOM:
            others = sorted(hand)[1:]
            village_first = others and others[0] in (cards.VILLAGE, cards.FESTIVAL) and self.actions == 1
            if not (village_first and TERMINAL_DRAW.intersection(hand)) and self.to_double(others, 1) != NOTHING:
                return first
            first = min([card for card in hand if card != THRONE_ROOM], default=NOTHING)
        if first < CELLAR:
            return first
        if first == CELLAR and (self.actions == 1 or TERMINAL_DRAW.isdisjoint(hand)) and self.to_cellar():
            return first
        terminals = [*TERMINALS.intersection(hand)]
        if len(terminals) > 1:
            terminals.sort(key=lambda card: (-self._worth(card, self.actions - 1), card))
        for card in terminals:
            if self.is_welcome(card):
                return card
        return NOTHING

    def is_welcome(self, card: int, *, held: bool = True) -> bool:
        """Remodel and Workshop are compulsory, so they are played only with something in mind."""
        if card == cards.REMODEL:
            rest = self.hand.copy()
            if held:
                rest.remove(card)
            self.intent = self.to_remodel(rest, optional=True)
        elif card == cards.WORKSHOP:
            self.intent = self.free_gain(4, optional=True)
        else:
            return True
        return self.intent != NOTHING

    def _worth(self, card: int, actions_after: int) -> int:
        hand = self.hand
        if card in TERMINAL_DRAW:
            drawn = min(BONUSES[card][0] or max(0, 8 - len(hand)), len(self.pile) + len(self.discard))
            worth = drawn * (_DRAWS_ON if actions_after else 10 * self.money // self.size)
            if card == cards.WITCH and self.supply.left[cards.CURSE]:
                return worth + 2 * _DRAWS_ON
            return worth + 3 * (card == cards.COUNCIL_ROOM)
        if card == cards.CHAPEL:
            junk = 2 * hand.count(cards.CURSE) + (2 * hand.count(cards.ESTATE) + hand.count(COPPER)) * (self.turns < 9)
            return 11 * junk
        if card == cards.MILITIA and len(self.rivals[0].hand) <= 3:
            return 20
        if card in (cards.MONEYLENDER, cards.MINE) and not (COPPER in hand or (card == cards.MINE and SILVER in hand)):
            return 0
        if card == cards.REMODEL and GOLD in hand and self.provinces_left() <= 3:
            return 45
        return _PLAIN_WORTH[card]

    def to_double(self, hand: list[int], spent: int = 0) -> int:
        """The card of `hand` for a Throne Room that has yet to take `spent` actions, or `NOTHING`."""
        actions = sorted([card for card in hand if card < GOLD and card != cards.REMODEL])
        others = [card for card in actions if card != THRONE_ROOM]
        if not others:
            return NOTHING
        if actions[0] == THRONE_ROOM and len(others) > 1:
            return THRONE_ROOM
        left = self.actions - spent

        def worth(card: int) -> int:
            if card in TERMINALS:
                return self._worth(card, left) // (2 if card in (cards.LIBRARY, cards.CHAPEL, cards.MILITIA) else 1)
            return USE[card] + (0 if left or card == CELLAR else 40 if len(others) > 1 else 8)

        return max(others, key=worth)

    def _idle_terminals(self) -> list[int]:
        """Those in hand that there will be no action to play."""
        terminals = sorted([card for card in self.hand if card in TERMINALS])
        room = self.actions
        if room and len(terminals) > room:
            room += sum([card <= cards.FESTIVAL for card in self.hand])
        return terminals[room:]

    def worst(self, count: int) -> list[int]:
        """The `count` cards that this hand needs least."""
        ranked = sorted([(USE[card], card) for card in self.hand])
        for card in self._idle_terminals():
            ranked[ranked.index((USE[card], card))] = (1, card)
        return [card for _, card in sorted(ranked)[:count]]

    def _beats_copper(self) -> bool:
        undrawn = self.pile if len(self.pile) > 2 else self.pile + self.discard
        return sum(map(USE.__getitem__, undrawn)) > 12 * len(undrawn)

    def to_cellar(self) -> list[int]:
        undrawn = len(self.pile) + len(self.discard)
        if not undrawn:
            return []
        dead = sorted([card for card in self.hand if card >= PROVINCE])
        if cards.ESTATE in dead and (cards.REMODEL in self.hand or cards.CHAPEL in self.hand):
            dead.remove(cards.ESTATE)
        spare = self._idle_terminals() + [COPPER] * (self.hand.count(COPPER) if self._beats_copper() else 0)
        return dead + spare[: max(0, undrawn - len(dead))]

    def to_fetch(self) -> int:
        """Harbinger's card, or `NOTHING`."""
        best = max(self.discard, key=lambda card: (USE[card], -card))
        return best if USE[best] > 15 else NOTHING

    def to_topdeck(self) -> int:
        """Artisan's card."""
        idle = self._idle_terminals() if self.actions else [card for card in self.hand if card < GOLD]
        return max(idle, key=lambda card: (USE[card], -card)) if idle else self.worst(1)[0]

    def to_mine(self) -> int:
        for card, better in ((SILVER, GOLD), (COPPER, SILVER)):
            if card in self.hand and self.supply.left[better]:
                return card
        return NOTHING

    def keeps(self, card: int) -> bool:
        """Whether Library should keep `card`."""
        if card >= GOLD:
            return True
        return self.actions > (sum([held in TERMINALS for held in self.hand]) if card in TERMINALS else 0)

    def sentry(self, seen: list[int]) -> tuple[list[int], list[int], list[int]]:
        """Trash the junk among the cards `seen`. Return that, those to discard, and those to keep, top card last."""
        trashed, discarded, kept = [], [], []
        for card in sorted(seen, key=lambda card: (USE[card], card)):
            if self.is_junk(card, plans.SIFTING):
                self.count(card, -1)
                trashed.append(card)
            elif card >= PROVINCE or (TREASURE[card] == 1 and self._beats_copper()):
                discarded.append(card)
            else:
                kept.append(card)
        return trashed, discarded, kept

"""One player's cards, and what the other players have seen of them."""

from collections.abc import Sequence
from random import Random

from games.copying import copied_generator, shallow_copy
from games.dominion.cards import TREASURES, dearest_first
from games.dominion.log import Event


class Zones:
    """Cards move only through these methods, which keep the log and the record of what was seen in step."""

    def __init__(self, seat: int, rng: Random, log: list[Event]) -> None:
        self.seat = seat
        self.rng = rng
        self.log = log
        self.owned = {"Copper": 7, "Estate": 3}
        self.hand: list[str] = []
        self.deck: list[str] = []
        """The top card is last."""
        self.discard = ["Copper"] * 7 + ["Estate"] * 3
        self.in_play: list[str] = []
        self.aside: list[str] = []
        """Face up: revealed by Bandit or skipped by Library."""
        self.looking: list[str] = []
        """Off the deck, and seen by the owner alone: Sentry and Library."""
        self.topdecked: list[bool] = []
        """For each card put on the deck and not yet taken, top last: did the others see it?"""
        self.seen_in_hand: list[str] = []
        self.seen_discarded: list[str] = []
        """Seen going to the discard pile since the last shuffle."""
        self.taken_back = 0
        """How many cards Harbinger has taken from the discard pile since then, unseen."""

    def copy(self, log: list[Event]) -> "Zones":
        twin = shallow_copy(self)
        twin.rng, twin.log, twin.owned = copied_generator(self.rng), log, self.owned.copy()
        twin.hand, twin.deck, twin.discard = self.hand.copy(), self.deck.copy(), self.discard.copy()
        twin.in_play, twin.aside, twin.looking = self.in_play.copy(), self.aside.copy(), self.looking.copy()
        twin.topdecked = self.topdecked.copy()
        twin.seen_in_hand, twin.seen_discarded = self.seen_in_hand.copy(), self.seen_discarded.copy()
        return twin

    def tell(self, phrase: str, shown: Sequence[str] = (), hidden: Sequence[str] = ()) -> None:
        self.log.append((self.seat, phrase, shown, hidden))

    def take(self, count: int) -> list[str]:
        """Take up to `count` cards off the deck, top first, shuffling only if it runs short."""
        if len(self.deck) < count and self.discard:
            self._shuffle()
        cards = self.deck[: -count - 1 : -1]
        if cards:
            del self.deck[-count:], self.topdecked[-count:]
        return cards

    def draw(self, count: int) -> None:
        seen = self.topdecked[::-1]
        if cards := self.take(count):
            self.hand += cards
            self.log.append((self.seat, "draws {}", (), cards))
            if seen:
                self.seen_in_hand += [card for card, public in zip(cards, seen, strict=False) if public]

    def topdeck(self, card: str, *, seen: bool) -> None:
        self.deck.append(card)
        self.topdecked.append(seen)

    def give_up(self, card: str) -> None:
        """Take a card out of the hand in plain sight."""
        self.hand.remove(card)
        if card in self.seen_in_hand:
            self.seen_in_hand.remove(card)

    def give_up_unseen(self, cards: Sequence[str]) -> None:
        """Any card might have left, so the others are no longer sure of any that stayed."""
        for card in cards:
            self.hand.remove(card)
            self.seen_in_hand.clear()

    def discard_face_up(self, cards: Sequence[str]) -> None:
        if cards:
            self.discard += cards
            self.seen_discarded += cards
            self.tell("discards {}", tuple(cards))

    def discard_together(self, cards: Sequence[str]) -> None:
        """Only the card that lands on top is seen: the cheapest."""
        if cards:
            *covered, top = dearest_first(cards)
            self.discard += [*covered, top]
            self.seen_discarded.append(top)
            self.tell("discards {}", (top,), covered)

    def lay_treasures(self) -> list[str]:
        laid, kept = [], []
        for card in self.hand:
            if card in TREASURES:
                laid.append(card)
            else:
                kept.append(card)
        self.hand = kept
        self.in_play += laid
        if self.seen_in_hand:
            self.seen_in_hand = [card for card in self.seen_in_hand if card not in TREASURES]
        return laid

    def clean_up(self) -> None:
        self.discard += self.hand + self.in_play
        self.seen_discarded += self.seen_in_hand + self.in_play
        self.hand, self.in_play, self.seen_in_hand = [], [], []
        self.draw(5)

    def _shuffle(self) -> None:
        # Sorting by random keys is as fair as Random.shuffle and twice as fast.
        random = self.rng.random
        self.discard.sort(key=lambda _: random())
        self.deck = self.discard + self.deck
        self.discard, self.seen_discarded, self.taken_back = [], [], 0
        self.log.append((self.seat, "shuffles", (), ()))

    def resample_for_owner(self, rng: Random) -> None:
        """The owner knows everything but the order of the deck below the cards put on it."""
        unknown = len(self.deck) - len(self.topdecked)
        self.deck[:unknown] = rng.sample(sorted(self.deck[:unknown]), unknown)
        self._forget_order(rng)

    def resample_for_others(
        self, rng: Random, *, treasures_laid: bool, looking_seen: bool, just_discarded: list[str]
    ) -> None:
        """Deal every card whose place the others have not seen anew, over the same places."""
        seen_on_deck = {len(self.deck) - depth for depth, seen in enumerate(self.topdecked[::-1], 1) if seen}
        open_places = [place for place in range(len(self.deck)) if place not in seen_on_deck]
        looking = [] if looking_seen else self.looking
        pool = sorted(self.hand + looking + self.discard + [self.deck[place] for place in open_places])
        for card in self.seen_in_hand + just_discarded:
            pool.remove(card)
        barred = TREASURES if treasures_laid else frozenset()
        discard = self._still_discarded(pool, just_discarded, barred, rng)
        rng.shuffle(pool)
        pool.sort(key=barred.__contains__, reverse=True)
        self.hand = self.seen_in_hand + [pool.pop() for _ in self.hand[len(self.seen_in_hand) :]]
        rng.shuffle(pool)
        looking[:] = [pool.pop() for _ in looking]
        for place in open_places:
            self.deck[place] = pool.pop()
        self.discard = discard + pool + just_discarded
        self._forget_order(rng)

    def _still_discarded(
        self, pool: list[str], just_discarded: list[str], barred: frozenset[str], rng: Random
    ) -> list[str]:
        """Take from the pool the cards seen going to the discard pile, less a guess at what Harbinger took back.

        Some must have been taken: those seen elsewhere since, and enough to fill a hand that holds no `barred` card.
        """
        seen = sorted(self.seen_discarded)
        for card in just_discarded:
            seen.remove(card)
        kept = []
        for card in seen:
            if card in pool:
                pool.remove(card)
                kept.append(card)
        if not self.taken_back:
            return kept
        short = len(self.hand) - len(self.seen_in_hand) - sum(card not in barred for card in pool)
        for card in rng.sample([card for card in kept if card not in barred], max(short, 0)):
            kept.remove(card)
            pool.append(card)
        unknown = self.taken_back - (len(seen) - len(kept))
        taken = rng.sample(range(len(self.discard) - len(just_discarded) + unknown), unknown)
        pool += [card for place, card in enumerate(kept) if place in taken]
        return [card for place, card in enumerate(kept) if place not in taken]

    def _forget_order(self, rng: Random) -> None:
        """The order of these piles tells of past shuffles, and the generator of those to come."""
        for pile in (self.hand, self.discard, self.seen_in_hand, self.seen_discarded):
            pile.sort()
        self.rng.seed(rng.getrandbits(64))

"""Everything about a match in progress."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Literal, NamedTuple

from games.copying import copied_generator, shallow_copy
from games.monopoly_deal.estate import Estate
from games.monopoly_deal.plays import Play
from games.monopoly_deal.settings import MonopolyDealSettings

Phase = Literal["play", "just_say_no", "pay", "discard", "over"]


@dataclass(slots=True)
class Tally:
    turns_begun: int = 0
    turns_finished: int = 0
    plays_unused: int = 0
    payments: int = 0
    overpaid: int = 0
    collected: int = 0
    properties_taken: int = 0

    def copy(self) -> "Tally":
        turns = self.turns_begun, self.turns_finished, self.plays_unused
        return Tally(*turns, self.payments, self.overpaid, self.collected, self.properties_taken)


@dataclass(slots=True)
class Demand:
    """An action against other players, who answer it one after another."""

    label: str
    play: Play
    targets: list[int]
    """The first is answering now."""
    refusals: int = 0
    """Just Say No cards played over the first target. An odd number cancels."""


class Event(NamedTuple):
    public: str
    owner: int | None = None
    private: str = ""
    """What the owner reads instead."""


@dataclass
class State:
    settings: MonopolyDealSettings
    shuffler: Random
    current: int = 0
    phase: Phase = "play"
    plays_left: int = 0
    moves_left: int = 0
    ends_unasked: bool = False
    """Under `fold_trivial`, the mover has chosen to move no wild after its last card. Only the mover knows."""
    demand: Demand | None = None
    discards: list[str] = field(default_factory=list)
    reshuffled: list[str] = field(default_factory=list)
    """The discards that the draw pile was last made of, in the order in which they were discarded."""
    turns_without_cards: int = 0
    winner: int | None = None
    ending: str = ""
    truncated: bool = False
    log: list[Event] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.catalogue = self.settings.catalogue
        self.seats = range(self.settings.players)
        self.pile = self.catalogue.every_card()
        self.shuffler.shuffle(self.pile)
        self.hands: list[list[str]] = [[] for _ in self.seats]
        self.estates = [Estate(self.catalogue) for _ in self.seats]
        self.tallies = [Tally() for _ in self.seats]
        self.redrawn: list[list[str]] = [[] for _ in self.seats]
        """What each seat has drawn of the reshuffled cards."""

    def copy(self) -> "State":
        twin = shallow_copy(self)
        twin.shuffler = copied_generator(self.shuffler)
        twin.pile, twin.discards, twin.log = self.pile.copy(), self.discards.copy(), self.log.copy()
        twin.hands = [hand.copy() for hand in self.hands]
        twin.redrawn = [cards.copy() for cards in self.redrawn]
        twin.estates = [estate.copy() for estate in self.estates]
        twin.tallies = [tally.copy() for tally in self.tallies]
        if demand := self.demand:
            twin.demand = Demand(demand.label, demand.play, demand.targets.copy(), demand.refusals)
        return twin

    def deal_again(self, seat: int, rng: Random) -> None:
        """Deal the cards that this seat cannot see anew. A pile made of discards can hold no other card."""
        others = [other for other in self.seats if other != seat]
        unseen = Counter(self.pile + [card for other in others for card in self.hands[other]])
        possible = unseen & (Counter(self.reshuffled) - Counter(self.redrawn[seat])) if self.reshuffled else unseen
        cards = sorted(possible.elements())
        rng.shuffle(cards)
        self.pile, held = cards[: len(self.pile)], cards[len(self.pile) :] + sorted((unseen - possible).elements())
        rng.shuffle(held)
        for other in others:
            self.hands[other] = sorted(held.pop() for _ in self.hands[other])
            self.redrawn[other] = []
        self.ends_unasked &= seat == self.current

    @property
    def decider(self) -> int:
        return self.demand.targets[0] if self.demand and self.demand.refusals % 2 == 0 else self.current

    def tell(self, public: str) -> None:
        self.log.append(Event(public))

    def draw(self, seat: int, count: int) -> None:
        drawn: list[str] = []
        while len(drawn) < count and (self.pile or self.discards):
            if not self.pile:
                self.reshuffled, self.pile, self.discards = self.discards, self.discards.copy(), []
                self.shuffler.shuffle(self.pile)
                self.redrawn = [[] for _ in self.seats]
                self.tell("The discards are shuffled into a new draw pile.")
            drawn.append(self.pile.pop())
            if self.reshuffled:
                self.redrawn[seat].append(drawn[-1])
        self.hands[seat] = sorted(self.hands[seat] + drawn)
        public = f"Seat {seat} draws {len(drawn)} card{'s' * (len(drawn) != 1)}"
        self.log.append(Event(f"{public}.", seat, f"{public}: {', '.join(drawn) or 'none is left'}."))

    def discard(self, seat: int, cards: list[str]) -> None:
        for card in cards:
            self.hands[seat].remove(card)
        self.discards += cards

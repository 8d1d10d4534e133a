"""The cards of a deck, and the numbers that no deck changes. Everywhere else a card is just its name."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

SETS_TO_WIN = 3
PLAYS_PER_TURN = 3
FULL_DRAW = 5
"""The opening hand, and the draw of a player who starts a turn with no cards."""
DRAW = 2
HAND_LIMIT = 7

PASS_GO = "Pass Go"
BIRTHDAY = "It's My Birthday"
DEBT_COLLECTOR = "Debt Collector"
SLY_DEAL = "Sly Deal"
FORCED_DEAL = "Forced Deal"
DEAL_BREAKER = "Deal Breaker"
JUST_SAY_NO = "Just Say No"
DOUBLE_RENT = "Double the Rent"
HOUSE = "House"
HOTEL = "Hotel"

DEBTS = {BIRTHDAY: 2, DEBT_COLLECTOR: 5}
BUILDING_RENT = {HOUSE: 3, HOTEL: 4}
ACTIONS = {
    PASS_GO: f"Draw {DRAW} cards.",
    BIRTHDAY: f"Every other player owes you ${DEBTS[BIRTHDAY]}M.",
    DEBT_COLLECTOR: f"One player owes you ${DEBTS[DEBT_COLLECTOR]}M.",
    SLY_DEAL: "Take one property that is not in a full set.",
    FORCED_DEAL: "Swap any property of yours for one that is not in a full set.",
    DEAL_BREAKER: "Take a full set with its buildings.",
    JUST_SAY_NO: "From your hand, cancel an action against you, or another Just Say No. It uses no play.",
    DOUBLE_RENT: "Played with a rent card, it doubles the rent and uses a play of its own. Two make it fourfold.",
    HOUSE: f"Adds ${BUILDING_RENT[HOUSE]}M to the rent of a full set. One per set.",
    HOTEL: f"Adds a further ${BUILDING_RENT[HOTEL]}M to a full set that has a House. One per set.",
}

Kind = Literal["property", "wild", "rent", "action", "money"]


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    kind: Kind
    value: int
    count: int = 1
    colours: tuple[str, ...] = ()
    any_colour: bool = False

    @property
    def is_property(self) -> bool:
        return self.kind in ("property", "wild")


@dataclass(frozen=True, slots=True)
class Catalogue:
    """A deck, arranged for looking things up."""

    cards: Mapping[str, Card]
    rents: Mapping[str, tuple[int, ...]]
    """By colour, the rent for 1, 2, ... cards. The last is for a full set."""
    buildable: frozenset[str]
    text: str
    """The deck as JSON, from which a snapshot's reader gets this catalogue back."""

    def every_card(self) -> list[str]:
        return [card.name for card in self.cards.values() for _ in range(card.count)]

    def value(self, names: Iterable[str]) -> int:
        return sum([self.cards[name].value for name in names])


def listed(names: Iterable[str]) -> str:
    return ", ".join(name if count == 1 else f"{name} x{count}" for name, count in Counter(names).items()) or "nothing"

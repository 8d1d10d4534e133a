"""Everything on the table, and the stack of what is still to be resolved."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import Literal

from games.copying import shallow_copy
from games.dominion.cards import ACTIONS, VICTORIES, dearest_first
from games.dominion.log import Event
from games.dominion.zones import Zones
from games.forms import Decision

Phase = Literal["action", "buy", "over"]


@dataclass(slots=True)
class Tally:
    """One player's running totals. The coin totals cover finished turns."""

    turns: int = 0
    coins: int = 0
    coins_unspent: int = 0
    actions_played: int = 0
    actions_unplayed: int = 0
    cards_trashed: int = 0

    def copy(self) -> "Tally":
        return Tally(
            self.turns, self.coins, self.coins_unspent, self.actions_played, self.actions_unplayed, self.cards_trashed
        )


class State:
    def __init__(self, kingdom: Sequence[str], shufflers: Sequence[Random], max_turns: int) -> None:
        seats = len(shufflers)
        victory_pile = 8 if seats == 2 else 12
        self.supply = {"Copper": 60 - 7 * seats, "Silver": 40, "Gold": 30, "Curse": 10 * (seats - 1)}
        for name in ("Estate", "Duchy", "Province", *kingdom):
            self.supply[name] = victory_pile if name in VICTORIES else 10
        self.stocked = tuple(dearest_first(self.supply))
        """The piles that are not empty."""
        self.empty_piles = 0
        self.trash: list[str] = []
        self.log: list[Event] = []
        self.players = [Zones(seat, rng, self.log) for seat, rng in enumerate(shufflers)]
        self.tallies = [Tally() for _ in shufflers]
        self.max_turns = max_turns
        self.current = 0
        self.phase: Phase = "action"
        self.actions = self.buys = 1
        self.coins = self.spent = self.merchants = 0
        self.stack: list[Step] = []
        """The step to resolve next is last."""
        self.ending = ""
        self.truncated = False

    def copy(self) -> "State":
        twin = shallow_copy(self)
        twin.supply, twin.trash, twin.log = self.supply.copy(), self.trash.copy(), self.log.copy()
        twin.players = [player.copy(twin.log) for player in self.players]
        twin.tallies = [tally.copy() for tally in self.tallies]
        twin.stack = deepcopy(self.stack) if self.stack else []  # Steps share their lists of victims.
        return twin

    def then(self, *steps: "Step") -> None:
        """Resolve these in order, before anything that was already waiting."""
        self.stack += reversed(steps)

    def opponents(self) -> list[int]:
        """In turn order from the current player."""
        return [(self.current + offset) % len(self.players) for offset in range(1, len(self.players))]

    def gain(
        self, seat: int, card: str, to: Literal["discard", "hand", "deck"] = "discard", *, bought: bool = False
    ) -> None:
        """Move a card from the supply to a player. An empty pile gives nothing."""
        if not self.supply[card]:
            return
        self.supply[card] -= 1
        if not self.supply[card]:
            self.stocked = tuple(name for name in self.stocked if name != card)
            self.empty_piles += 1
        player = self.players[seat]
        player.owned[card] = player.owned.get(card, 0) + 1
        if to == "discard":
            player.discard.append(card)
            player.seen_discarded.append(card)
            self.log.append((seat, "buys {}" if bought else "gains {}", (card,), ()))
        elif to == "hand":
            player.hand.append(card)
            player.seen_in_hand.append(card)
            player.tell("gains {} into their hand", (card,))
        else:
            player.topdeck(card, seen=True)
            player.tell("gains {} onto their deck", (card,))

    def put_in_trash(self, seat: int, cards: Sequence[str]) -> None:
        """The cards have already left the player's zones."""
        player = self.players[seat]
        for card in cards:
            player.owned[card] -= 1
            if not player.owned[card]:
                del player.owned[card]
        if cards:
            self.trash += cards
            self.tallies[seat].cards_trashed += len(cards)
            player.tell("trashes {}", tuple(cards))

    def trash_from_hand(self, seat: int, cards: Sequence[str]) -> None:
        for card in cards:
            self.players[seat].give_up(card)
        self.put_in_trash(seat, cards)

    def may_hold_action(self) -> bool:
        """As far as the other players can tell."""
        player = self.players[self.current]
        return not ACTIONS.isdisjoint(player.owned) and any(
            count > player.in_play.count(name) for name, count in player.owned.items() if name in ACTIONS
        )


@dataclass(slots=True)
class Step:
    """A part of a card's effect. Steps hold no hidden cards, so the state can be resampled under them."""

    seat: int

    def start(self, state: State) -> bool:
        """Do what needs no choice, and return whether the seat must now choose.

        That may depend only on what every seat knows, or being asked would give a secret away. A seat whose hidden
        cards leave it no choice gets a form with one answer.
        """
        return True

    def form(self, state: State) -> Decision:
        raise NotImplementedError

    def finish(self, state: State, labels: Sequence[str]) -> None:
        """Carry out the options chosen."""
        raise NotImplementedError

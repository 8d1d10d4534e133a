"""What Attacks do to their victims, and Moat."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.dominion.cards import VICTORIES, card_in
from games.dominion.choices import Discard
from games.dominion.options import cards_in, one_card
from games.dominion.state import State, Step
from games.forms import Decision


@dataclass(slots=True)
class Moat(Step):
    """Every victim is asked, Moat in hand or not, so that keeping one hidden gives nothing away."""

    attack: str
    victims: list[int]
    """Shared with the play that it answers."""

    def start(self, state: State) -> bool:
        return "Moat" in state.players[self.seat].owned

    def form(self, state: State) -> Decision:
        moats = {"Moat"}.intersection(state.players[self.seat].hand)
        question = f"Seat {state.current} plays {self.attack}. You may reveal a Moat to be unaffected."
        return one_card(self.seat, "moat", question, "Reveal", moats, optional=True)

    def finish(self, state: State, labels: Sequence[str]) -> None:
        if card_in(labels[0]):
            player = state.players[self.seat]
            self.victims.remove(self.seat)
            player.tell("reveals {} and is unaffected", ("Moat",))
            if "Moat" not in player.seen_in_hand:
                player.seen_in_hand.append("Moat")


class Bureaucrat(Step):
    def form(self, state: State) -> Decision:
        cards = VICTORIES.intersection(state.players[self.seat].hand)
        question = "Bureaucrat: move a Victory card from your hand to the top of your deck."
        return one_card(self.seat, "bureaucrat", question, "Topdeck", cards, decline="Reveal hand")

    def finish(self, state: State, labels: Sequence[str]) -> None:
        player = state.players[self.seat]
        if card := card_in(labels[0]):
            player.give_up(card)
            player.topdeck(card, seen=True)
            player.tell("topdecks {} from their hand", (card,))
        else:
            player.seen_in_hand = player.hand.copy()
            player.tell("reveals a hand of {}", sorted(player.hand))


class Bandit(Step):
    LOOT = frozenset({"Silver", "Gold"})

    def start(self, state: State) -> bool:
        player = state.players[self.seat]
        player.aside = player.take(2)
        player.tell("reveals {}", tuple(player.aside))
        loot = self.LOOT.intersection(player.aside)
        if len(loot) < 2:
            self._lose(state, list(loot))
        return len(loot) == 2

    def form(self, state: State) -> Decision:
        return one_card(self.seat, "bandit", "Bandit: trash one revealed Treasure.", "Trash", self.LOOT)

    def finish(self, state: State, labels: Sequence[str]) -> None:
        self._lose(state, cards_in(labels))

    def _lose(self, state: State, loot: list[str]) -> None:
        player = state.players[self.seat]
        for card in loot:
            player.aside.remove(card)
        state.put_in_trash(self.seat, loot)
        player.discard_face_up(player.aside)
        player.aside = []


def attack(state: State, card: str, victims: Sequence[int]) -> None:
    """The victims are in turn order, which decides who gets the last Curse."""
    match card:
        case "Bandit":
            state.gain(state.current, "Gold")
            state.then(*map(Bandit, victims))
        case "Bureaucrat":
            state.gain(state.current, "Silver", "deck")
            state.then(*map(Bureaucrat, victims))
        case "Militia":
            state.then(*(Discard(seat, card, len(state.players[seat].hand) - 3) for seat in victims))
        case "Witch":
            for seat in victims:
                state.gain(seat, "Curse")

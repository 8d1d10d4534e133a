"""Playing an Action card, and the two cards that play others.

Our rulings:

- A discard pile is shuffled only when the deck lacks a card that is needed. Cards in play, revealed or set aside stay
  out, so Cellar's discards can come back at once and Library's skipped cards cannot.
- An effect does as much as it can. A short draw or an empty pile is no error.
- The end is tested when a turn finishes. Basic piles count, for the end and for Poacher. Curses are always supplied.
- A purchase at $0 uses a buy.
- Throne Room can be declined, costs no further action, and finishes one play before the next. On another Throne Room
  it doubles two cards.
- Moat answers each play of an Attack before any of it happens, stays in hand, and leaves the attacker's bonus alone.
  Council Room is no Attack.
- Witch deals Curses in turn order. The victim of a Bandit or a Bureaucrat picks the card.
- Gardens is a Victory card and Curse is not. Gardens counts every card owned, itself included.
- Merchant pays once for each time it is played, on the first Silver only.
- Vassal's play is free and puts the card in play. Harbinger, Sentry and Poacher draw first.
- Remodel, Workshop and Artisan are compulsory. Remodel and Mine may gain a cheaper card or the same one, and gain
  nothing if nothing was trashed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from games.dominion import choices
from games.dominion.attacks import Moat, attack
from games.dominion.cards import ACTIONS, ATTACKS, CARDS, card_in
from games.dominion.options import one_card
from games.dominion.state import State, Step
from games.forms import Decision


@dataclass(slots=True)
class Play(Step):
    """Announces a card that is already in play, and lets Moats answer before any of it happens."""

    card: str
    again: bool = False

    def start(self, state: State) -> bool:
        state.players[self.seat].tell("plays {} again" if self.again else "plays {}", (self.card,))
        state.tallies[self.seat].actions_played += 1
        victims = state.opponents() if self.card in ATTACKS else []
        state.then(*(Moat(seat, self.card, victims) for seat in victims), Effect(self.seat, self.card, victims))
        return False


@dataclass(slots=True)
class Effect(Step):
    card: str
    victims: list[int]

    def start(self, state: State) -> bool:
        card = CARDS[self.card]
        state.players[self.seat].draw(card.cards)
        state.actions += card.actions
        state.buys += card.buys
        state.coins += card.coins
        match card.name:
            case name if name in ATTACKS:
                attack(state, name, self.victims)
            case name if name in _ONE_STEP:
                state.then(_ONE_STEP[name](self.seat))
            case "Artisan":
                state.then(choices.Gain(self.seat, "Artisan", 5, "hand"), choices.ArtisanTopdeck(self.seat))
            case "Council Room":
                for seat in state.opponents():
                    state.players[seat].draw(1)
            case "Merchant":
                state.merchants += 1
            case "Poacher":
                state.then(choices.Discard(self.seat, "Poacher", state.empty_piles))
            case "Workshop":
                state.then(choices.Gain(self.seat, "Workshop", 4))
        return False


class ThroneRoom(choices.FromHand):
    def form(self, state: State) -> Decision:
        question = "Throne Room: you may play an Action from your hand twice."
        return one_card(
            self.seat, "throne_room", question, "Play", ACTIONS.intersection(self.hand(state)), optional=True
        )

    def finish(self, state: State, labels: Sequence[str]) -> None:
        if card := card_in(labels[0]):
            state.then(Play(self.seat, card, again=True))
            play_from_hand(state, card)


@dataclass(slots=True)
class Vassal(Step):
    card: str = ""

    def start(self, state: State) -> bool:
        player = state.players[self.seat]
        cards = player.take(1)
        player.discard_face_up(cards)
        self.card = cards[0] if cards else ""
        return self.card in ACTIONS

    def form(self, state: State) -> Decision:
        question = f"Vassal: you may play the {self.card} that it discarded, without using an action."
        return one_card(self.seat, "vassal", question, "Play", [self.card], optional=True)

    def finish(self, state: State, labels: Sequence[str]) -> None:
        if card := card_in(labels[0]):
            player = state.players[self.seat]
            player.discard.remove(card)
            player.seen_discarded.remove(card)
            player.in_play.append(card)
            state.then(Play(self.seat, card))


_ONE_STEP: dict[str, type[Step]] = {
    "Cellar": choices.Cellar,
    "Chapel": choices.Chapel,
    "Harbinger": choices.Harbinger,
    "Library": choices.Library,
    "Mine": choices.Mine,
    "Moneylender": choices.Moneylender,
    "Remodel": choices.Remodel,
    "Sentry": choices.Sentry,
    "Throne Room": ThroneRoom,
    "Vassal": Vassal,
}


def play_from_hand(state: State, card: str) -> None:
    player = state.players[state.current]
    player.give_up(card)
    player.in_play.append(card)
    state.then(Play(state.current, card))

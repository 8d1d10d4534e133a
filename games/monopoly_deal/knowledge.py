"""What one seat knows, as data. The view, the drawing and the bot are made from this alone."""

from typing import TypedDict

from games.monopoly_deal.deck import catalogue_of
from games.monopoly_deal.estate import Estate, PropertySet
from games.monopoly_deal.state import Demand, Phase, State


class SetSnapshot(TypedDict):
    cards: list[str]
    buildings: list[str]
    full: bool
    rent: int


class PlayerSnapshot(TypedDict):
    turns: int
    hand_size: int
    hand: list[str]
    """Empty for another seat."""
    bank: list[str]
    sets: dict[str, list[SetSnapshot]]


class DemandSnapshot(TypedDict):
    action: str
    card: str
    amount: int
    targets: list[int]
    refusals: int
    taken: list[str] | None
    given: list[str] | None
    """Like `taken`, a card and its colour."""


class DealSnapshot(TypedDict):
    seat: int | None
    deck: str
    """The deck's description as JSON. It never changes, and as text it costs nothing to copy or compare."""
    current: int
    phase: Phase
    plays_left: int
    moves_left: int
    max_turns: int
    demand: DemandSnapshot | None
    ending: str
    pile_size: int
    discards: list[str]
    reshuffled: list[str]
    players: list[PlayerSnapshot]


def known_to(state: State, seat: int | None) -> DealSnapshot:
    return {
        "seat": seat,
        "deck": state.catalogue.text,
        "current": state.current,
        "phase": state.phase,
        "plays_left": state.plays_left,
        "moves_left": state.moves_left,
        "max_turns": state.settings.max_turns,
        "demand": _demand(state.demand) if state.demand else None,
        "ending": state.ending,
        "pile_size": len(state.pile),
        "discards": state.discards.copy(),
        "reshuffled": state.reshuffled.copy(),
        "players": [_player(state, owner, seat in (owner, None)) for owner in state.seats],
    }


def _demand(demand: Demand) -> DemandSnapshot:
    play = demand.play
    return {
        "action": demand.label,
        "card": play.card,
        "amount": play.amount,
        "targets": demand.targets.copy(),
        "refusals": demand.refusals,
        "taken": list(play.taken) if play.taken else None,
        "given": list(play.given) if play.given else None,
    }


def _player(state: State, owner: int, shows_hand: bool) -> PlayerSnapshot:
    estate = state.estates[owner]
    return {
        "turns": state.tallies[owner].turns_begun,
        "hand_size": len(state.hands[owner]),
        "hand": state.hands[owner].copy() if shows_hand else [],
        "bank": estate.bank.copy(),
        "sets": {
            colour: [{"cards": [*s.cards], "buildings": [*s.buildings], "full": s.full, "rent": s.rent} for s in groups]
            for colour, groups in estate.colours.items()
        },
    }


def choice_is_hidden(known: DealSnapshot) -> bool:
    """Whether it takes a secret to tell if the seat that is asked has more than one answer."""
    if known["phase"] != "play":
        return known["phase"] in ("just_say_no", "discard")
    mover, cards = known["players"][known["current"]], catalogue_of(known["deck"]).cards
    if (known["plays_left"] and mover["hand_size"]) or not known["moves_left"]:
        return False
    # Under `fold_trivial`, only the mover knows if it has asked to move its wilds.
    laid = (card for groups in mover["sets"].values() for group in groups for card in group["cards"])
    return any(len(cards[card].colours) > 1 for card in laid)


def estates_in(known: DealSnapshot) -> list[Estate]:
    catalogue = catalogue_of(known["deck"])
    return [
        Estate(
            catalogue,
            player["bank"],
            (
                PropertySet(colour, tuple(s["cards"]), tuple(s["buildings"]), s["full"], s["rent"])
                for colour in catalogue.rents
                for s in player["sets"].get(colour, ())
            ),
        )
        for player in known["players"]
    ]

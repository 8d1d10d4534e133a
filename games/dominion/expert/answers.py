"""The bridge from a real match to the light model: its pilots, and a pilot's answer to a real decision."""

from collections.abc import Callable, Iterable, Sequence

from games.dominion.cards import card_in
from games.dominion.choices import Gain
from games.dominion.expert.decks import Supply
from games.dominion.expert.model import seat_together
from games.dominion.expert.numbering import GOLD, NAMES, NOTHING, NUMBER
from games.dominion.expert.pilot import Pilot
from games.dominion.expert.plans import WINNING, shipped
from games.dominion.options import field_of, parts_of
from games.dominion.state import State
from games.forms import Chosen, Decision, SeveralOf

NewPilot = Callable[[Supply, Callable[[], float]], Pilot]
"""Makes a pilot from the supply and the source of its shuffles."""


def fitted_pilot(supply: Supply, random: Callable[[], float]) -> Pilot:
    """The pilot that `expert` is without its search. It buys from `supply`, and shuffles by `random`."""
    return Pilot(supply, random, shipped(), WINNING)


def pilots_in(state: State, makers: Sequence[NewPilot] = ()) -> list[Pilot]:
    """A pilot for each seat of `state`, from `makers` or else fitted. They change only its generators."""
    makers = makers or [fitted_pilot] * len(state.players)
    supply = Supply({NUMBER[name]: left for name, left in state.supply.items()}, state.max_turns)
    pilots = [make(supply, zones.rng.random) for make, zones in zip(makers, state.players, strict=True)]
    seat_together(pilots)
    for pilot, zones, tally in zip(pilots, state.players, state.tallies, strict=True):
        pilot.hand, pilot.pile = _numbers(zones.hand), _numbers(zones.deck)
        pilot.discard, pilot.played = _numbers(zones.discard), _numbers(zones.in_play)
        pilot.turns = tally.turns
        for name, copies in zones.owned.items():
            for _ in range(copies):
                pilot.count(NUMBER[name], 1)
    playing = pilots[state.current]
    playing.actions, playing.buys = state.actions, state.buys
    playing.coins, playing.merchants = state.coins, state.merchants
    return pilots


def labels_by_card(decision: Decision) -> dict[int, str]:
    """The options of `decision`. The one that declines is under `NOTHING`."""
    return {NUMBER.get(card_in(label), NOTHING): label for label in field_of(decision).options}


def answer(pilot: Pilot, state: State, decision: Decision) -> Chosen:
    """What `pilot` would do at `decision` in `state`. It may have begun to do so, and should not be used again."""
    field, labels = field_of(decision), labels_by_card(decision)
    if isinstance(field, SeveralOf):
        optional = {"chapel": pilot.chapel, "cellar": pilot.to_cellar}.get(decision.kind)
        return tuple(labels[card] for card in (optional() if optional else pilot.worst(field.at_least)))
    if len(field.options) == 1:
        return field.options[0]
    if decision.kind == "library":
        return field.options[0 if pilot.keeps(min(labels)) else 1]
    if decision.kind == "sentry":
        trashed, discarded, kept = pilot.sentry(_numbers(state.players[decision.seat].looking))
        fates = {"trash": sorted(trashed), "discard": sorted(discarded), "keep": kept[::-1]}
        parts = [(fate, NAMES[card]) for fate, cards in fates.items() for card in cards]
        alike = [label for label in field.options if sorted(parts_of(label)) == sorted(parts)]
        return max(alike, key=lambda label: parts_of(label) == parts)
    return labels[_one_card(pilot, state, decision.kind, sorted(labels))]


def _one_card(pilot: Pilot, state: State, kind: str, offered: list[int]) -> int:
    match kind:
        case "buy":
            return pilot.purchase()
        case "action":
            return pilot.next_action()
        case "gain" if isinstance(step := state.stack[-1], Gain) and not step.treasure_only:
            return pilot.free_gain(step.limit)
        case "throne_room":
            return pilot.to_double(pilot.hand)
        case "vassal":
            return offered[0] if pilot.is_welcome(offered[0], held=False) else NOTHING
        case "remodel":
            return pilot.to_remodel(pilot.hand)
        case "harbinger":
            return pilot.to_fetch()
        case "artisan":
            return pilot.to_topdeck()
        case "mine":
            return pilot.to_mine()
        case "bandit":
            return next(card for card in offered if card != GOLD)
    return offered[0]


def _numbers(names: Iterable[str]) -> list[int]:
    return [NUMBER[name] for name in names]

"""Builds the forms. Every option reads `Verb Card`, dearest card first, and the one that declines comes last."""

from collections.abc import Iterable, Sequence
from typing import cast

from games.dominion.cards import COST, card_in, dearest_first
from games.forms import Decision, OneOf, SeveralOf

PRICES = {f"{verb} {name}": f"${cost}" for verb in ("Buy", "Gain") for name, cost in COST.items()}


def one_card(
    seat: int, kind: str, question: str, verb: str, cards: Iterable[str], *, optional: bool = False, decline: str = ""
) -> Decision:
    """A compulsory choice can be declined only when no card qualifies."""
    options = [f"{verb} {card}" for card in dearest_first(set(cards))]
    if optional or not options:
        options.append(decline or f"{verb} nothing")
    return Decision(seat, question, (OneOf(tuple(options), notes=PRICES if verb == "Gain" else None),), kind)


def several_cards(
    seat: int, kind: str, question: str, verb: str, cards: Sequence[str], at_least: int, at_most: int
) -> Decision:
    """Each copy of a card is an option of its own."""
    options = tuple(f"{verb} {card}" for card in dearest_first(cards))
    return Decision(seat, question, (SeveralOf(options, at_least=at_least, at_most=min(at_most, len(cards))),), kind)


def field_of(decision: Decision) -> OneOf | SeveralOf:
    return cast("OneOf | SeveralOf", decision.fields[0])


def cards_in(labels: Iterable[str]) -> list[str]:
    return dearest_first(card for label in labels if (card := card_in(label)))


def parts_of(label: str) -> list[tuple[str, str]]:
    """`Trash Curse, keep Gold` as `[("trash", "Curse"), ("keep", "Gold")]`."""
    return [(part.partition(" ")[0].lower(), card_in(part)) for part in label.split(", ")]

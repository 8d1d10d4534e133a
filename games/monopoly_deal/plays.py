"""What a player can do on its turn. It follows from that player's own hand and the table alone."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from games.monopoly_deal import cards as c
from games.monopoly_deal.estate import BANK, Asset, Estate

END_TURN = "End turn"


class Play(NamedTuple):
    kind: Literal["end", "bank", "lay", "move", "build", "draw", "charge", "take", "take_set"]
    card: str = ""
    colour: str = ""
    target: int | None = None
    """A charge without a target is on every other player."""
    amount: int = 0
    doubles: int = 0
    given: Asset | None = None
    """The player's own card that is moved or swapped."""
    taken: Asset | None = None
    which: int = 0
    """Which of the target's sets of this colour is taken."""


Labelled = Iterator[tuple[str, Play]]


def legal_plays(
    seat: int, hand: Sequence[str], estates: Sequence[Estate], plays_left: int, moves_left: int
) -> dict[str, Play]:
    own = estates[seat]
    known = own.catalogue.cards
    rivals = {other: estate for other, estate in enumerate(estates) if other != seat}
    held = [known[name] for name in dict.fromkeys(hand)] if plays_left else []
    plays: dict[str, Play] = {}
    for card in held:
        if card.is_property:
            plays |= {f"Lay {card.name} in {colour}": Play("lay", card.name, colour) for colour in card.colours}
        elif card.kind == "rent":
            plays.update(_rents(card, own, rivals, min(hand.count(c.DOUBLE_RENT), plays_left - 1)))
        elif card.kind == "action":
            plays.update(_actions(card.name, own, rivals))
    plays |= {_banking(card): Play("bank", card.name) for card in held if not card.is_property}
    for asset in own.properties() if moves_left else ():
        for colour in known[asset.card].colours:
            if colour != asset.place:
                plays[f"Move {asset.card} from {asset.place} to {colour}"] = Play("move", colour=colour, given=asset)
    plays[END_TURN] = Play("end")
    return plays


def _banking(card: c.Card) -> str:
    """An action's label ends in its value, so that a reply of just `Deal Breaker` is never read as banking it."""
    return f"Bank {card.name}" if card.kind == "money" else f"Bank {card.name} as ${card.value}M"


def _rents(card: c.Card, own: Estate, rivals: dict[int, Estate], most_doubles: int) -> Labelled:
    targets: list[int | None] = [*rivals] if card.any_colour else [None]
    for colour in card.colours:
        if rent := own.rent(colour):
            for target in targets:
                for doubles in range(most_doubles + 1):
                    whom = "everyone" if target is None else f"Seat {target}"
                    doubled = ("", " doubled", " doubled twice")[doubles]
                    play = Play("charge", card.name, colour, target, rent * 2**doubles, doubles)
                    yield f"Play {card.name} on {whom} for {colour}{doubled}", play


def _actions(card: str, own: Estate, rivals: dict[int, Estate]) -> Labelled:
    if card == c.PASS_GO:
        yield f"Play {card}", Play("draw", card)
    elif card == c.BIRTHDAY:
        yield f"Play {card}", Play("charge", card, amount=c.DEBTS[card])
    elif card in c.BUILDING_RENT:
        for colour in own.colours:
            if own.site_for(card, colour) is not None:
                yield f"Build {card} on {colour}", Play("build", card, colour)
    else:
        for target, rival in rivals.items():
            for what, play in _attacks(card, own, target, rival):
                yield f"Play {card} on Seat {target}{what}", play


def _attacks(card: str, own: Estate, target: int, rival: Estate) -> Labelled:
    if card == c.DEBT_COLLECTOR:
        yield "", Play("charge", card, target=target, amount=c.DEBTS[card])
    elif card == c.SLY_DEAL:
        for taken in rival.properties(loose=True):
            yield f" taking {named(taken)}", Play("take", card, target=target, taken=taken)
    elif card == c.FORCED_DEAL:
        offers = [(named(given), given) for given in own.properties()]
        for taken in rival.properties(loose=True):
            for offer, given in offers:
                yield f" taking {named(taken)} for {offer}", Play("take", card, target=target, given=given, taken=taken)
    elif card == c.DEAL_BREAKER:
        for colour, groups in rival.colours.items():
            for which, group in enumerate(groups):
                if group.full:
                    yield taking_set(colour, which), Play("take_set", card, colour, target, which=which)


def taking_set(colour: str, which: int) -> str:
    return f" taking {colour} set {which + 1}" if which else f" taking the {colour} set"


def named(asset: Asset) -> str:
    return asset.card if asset.place == BANK else f"{asset.card} [{asset.place}]"


def change_table(play: Play, seat: int, estates: Sequence[Estate]) -> None:
    """Carry out a play that only moves cards onto or across the table. Any other changes nothing here."""
    own = estates[seat]
    if play.kind in ("bank", "lay"):
        own.add(Asset(play.card, play.colour))
    elif play.kind == "build":
        own.build(play.card, play.colour)
    elif play.kind == "move" and play.given:
        own.remove([play.given])
        own.add(Asset(play.given.card, play.colour))
    elif play.kind == "take_set" and play.target is not None:
        rival = estates[play.target]
        rival.hand_over(rival.colours[play.colour][play.which], own)
    elif play.taken and play.target is not None:
        rival = estates[play.target]
        rival.remove([play.taken])
        own.add(play.taken)
        if play.given:
            own.remove([play.given])
            rival.add(play.given)

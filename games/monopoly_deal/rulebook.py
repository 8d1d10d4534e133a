"""The rules, strategy notes and card help that players read."""

from games.monopoly_deal import cards as c
from games.monopoly_deal.cards import Card, Catalogue
from games.monopoly_deal.choices import MOVE_WILDS, THEN
from games.monopoly_deal.plays import END_TURN
from games.monopoly_deal.settings import MonopolyDealSettings

HINTS = """\
- Keep $5M or so in the bank, in small notes if you can, so that debts do not cost you properties.
- Play Pass Go first, and lay a property before charging rent for its colour.
- Short sets are the quickest to finish. Use wilds where they finish a set.
- Charge when the others have little in the bank: they must then pay with properties.
- A full set invites a Deal Breaker. Save Just Say No for that, or for a debt that would break up your sets.
- Do not bank Deal Breaker or Just Say No. Before paying or swapping a property, see what it would finish."""

FOLDED = f"""
Ending a turn: when a move may leave you with a wild to move and no card to play, the form has a second field, \
"{THEN}". With "{END_TURN}", the turn ends once that move is settled, unless it wins you a property from another \
player. With "{MOVE_WILDS}", you are asked again and can move wilds. It is ignored while you can still play a \
card."""


def rules(settings: MonopolyDealSettings) -> str:
    catalogue = settings.catalogue
    invalid = " Three invalid replies to one play end your turn." if settings.invalid_ends_turn else ""
    folded = FOLDED if settings.fold_trivial else ""

    def of_kind(kind: str) -> list[Card]:
        return [card for card in catalogue.cards.values() if card.kind == kind]

    def stock(kind: str) -> str:
        return ", ".join(f"{card.name} x{card.count} (${card.value}M)" for card in of_kind(kind)) or "none"

    colours = "\n".join(_colour(catalogue, colour) for colour in catalogue.rents)
    actions = "\n".join(f"- {a.name} x{a.count} (${a.value}M): {c.ACTIONS[a.name]}" for a in of_kind("action"))
    return f"""\
{settings.players} players take turns, Seat 0 first, starting with {c.FULL_DRAW} cards each. You win as soon as you \
have {c.SETS_TO_WIN} full property sets of different colours during your own turn. Hands are secret; all else is public.
After {settings.max_turns} turns each, or a round after every card is on the table, the most full colours wins, then \
the highest value on the table.

Turn: draw {c.DRAW} cards ({c.FULL_DRAW} if your hand is empty), make up to {c.PLAYS_PER_TURN} plays, then discard \
down to {c.HAND_LIMIT}. An empty draw pile is rebuilt from the discards.{invalid}
A play is one of: lay a property; play an action or rent card; bank a money, action or rent card. A banked card is \
only money from then on. Properties cannot be banked.

Sets: your cards of a colour form full sets automatically, wilds first, and spare cards start another set. A full set \
needs a card that is not an any-colour wild. Buildings on a set that stops being full go to their owner's bank.
Wilds: on your turn you may move your wilds between their colours, up to {settings.max_wild_moves} times, without \
using a play. A wild that changes owner arrives in the colour it was in, shown in [brackets].{folded}
Rent: a rent card charges the rent of your best set in one of its colours. Every other player owes it, except that an \
any-colour rent card charges one player. Any-colour wilds alone earn no rent.
Paying: the debtor chooses cards from its bank and table, never its hand, worth at least the debt. No change is given. \
If that is not enough, everything of value goes and the rest is forgiven. A card worth $0M cannot pay, but can be \
taken. Properties go to the receiver's sets; all else, buildings too, to its bank.
Just Say No protects only its player, and cancels a doubled rent whole. The cancelled cards and plays are spent.

The deck has {len(catalogue.every_card())} cards. Colours, with the rent for 1, 2, ... cards:
{colours}
Wild properties: {stock("wild")}
Rent cards: {stock("rent")}
Money: {", ".join(f"{card.name} x{card.count}" for card in of_kind("money")) or "none"}
Actions:
{actions or "none"}"""


def _colour(catalogue: Catalogue, colour: str) -> str:
    rents = catalogue.rents[colour]
    cards = [card for card in catalogue.cards.values() if card.kind == "property" and card.colours == (colour,)]
    return (
        f"- {colour}: {len(rents)} make a set, rent {'/'.join(map(str, rents))}, "
        f"{len(cards)} in the deck at ${cards[0].value}M{', no buildings' * (colour not in catalogue.buildable)}"
    )


def explain(catalogue: Catalogue, label: str) -> str:
    """Help on the first card that a label names."""
    found = [card for card in catalogue.cards.values() if card.name in label]
    if not found:
        return ""
    card = min(found, key=lambda card: (label.index(card.name), -len(card.name)))
    colours = "any colour" if card.any_colour else " or ".join(card.colours)
    use = {
        "money": "Money.",
        "action": c.ACTIONS.get(card.name, ""),
        "rent": f"{'One player' if card.any_colour else 'Every other player'} owes you your rent in {colours}.",
        "wild": f"A property in {colours}, which you can move on your turn.",
        "property": f"A property in {colours}.",
    }[card.kind]
    return f"{card.name} (${card.value}M): {use}"

"""Cards as small numbers, for speed. They are numbered so that the lowest in a hand is usually the one to play."""

from games.dominion.cards import CARDS

# fmt: off
NAMES = (
    "Throne Room", "Village", "Festival", "Laboratory", "Market", "Sentry", "Poacher", "Merchant", "Harbinger",
    "Cellar", "Witch", "Council Room", "Smithy", "Library", "Moat", "Militia", "Bandit", "Artisan", "Mine",
    "Moneylender", "Chapel", "Remodel", "Workshop", "Vassal", "Bureaucrat",
    "Gold", "Silver", "Copper", "Province", "Duchy", "Gardens", "Estate", "Curse",
)
(
    THRONE_ROOM, VILLAGE, FESTIVAL, LABORATORY, MARKET, SENTRY, POACHER, MERCHANT, HARBINGER,
    CELLAR, WITCH, COUNCIL_ROOM, SMITHY, LIBRARY, MOAT, MILITIA, BANDIT, ARTISAN, MINE,
    MONEYLENDER, CHAPEL, REMODEL, WORKSHOP, VASSAL, BUREAUCRAT,
    GOLD, SILVER, COPPER, PROVINCE, DUCHY, GARDENS, ESTATE, CURSE,
) = EVERY_CARD = range(len(NAMES))
# fmt: on
NOTHING = len(NAMES)
NUMBER = {name: card for card, name in enumerate(NAMES)}

TERMINALS = frozenset(range(WITCH, GOLD))
"""Actions that give no action back. Every number below `GOLD` is an Action, and from `PROVINCE` on all are dead."""
TERMINAL_DRAW = frozenset(range(WITCH, MILITIA))

_CARDS = [CARDS[name] for name in NAMES]
PRICE = [card.cost for card in _CARDS]
POINTS = [card.points for card in _CARDS]
BONUSES = [(card.cards, card.actions, card.buys, card.coins) for card in _CARDS]
TREASURE = [card.coins * (card.types == "Treasure") for card in _CARDS]
MONEY = [card.coins + (card.name == "Merchant") for card in _CARDS]
STOPS = [1 - (3 if card.name == "Library" else card.cards) for card in _CARDS]
"""A card's share in the size of the hand that it would take to draw the whole deck."""
SPARE_ACTIONS = [card.actions - ("Action" in card.types and card.name != "Throne Room") for card in _CARDS]
USE = [TREASURE[card] * 10 or (PRICE[card] * 5 + 3) * (card < GOLD) for card in EVERY_CARD]
"""Roughly what a card adds to a hand, in tenths of a coin."""

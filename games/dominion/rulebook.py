"""The rules and the strategy notes, as a player reads them."""

from collections.abc import Sequence

from games.dominion.cards import BASIC_CARDS, CARDS, dearest_first
from games.dominion.settings import DominionSettings

_RULES = """\
Dominion is a deck-building card game, here for {players} players. Seat 0 goes first. Each player starts with 7 Copper \
and 3 Estate, shuffled, and draws 5. Your aim is to own the most victory points (VP) at the end.

A turn starts with 1 action, 1 buy and $0, and has three phases:
1. Action: spend an action to play an Action card from your hand and do what it says, as far as you can. Repeat while \
you have actions, or stop.
2. Buy: all Treasure in your hand is laid for you and adds to your coins. Spend a buy and a card's cost to gain it \
from the supply. Repeat while you have buys, or stop. Unused coins, actions and buys are lost.
3. Clean-up: your hand and the cards you played are discarded, and you draw 5.

When you need a card and your deck is empty, your discard pile is shuffled into a new deck. To gain a card is to take \
it from the supply, into your discard pile unless stated otherwise. To trash a card is to lose it for good. To topdeck \
a card is to put it on top of your deck.

Everyone sees what is played, gained, trashed or revealed, and the size of every hand and pile. Hands and the order of \
decks are secret. Of several cards discarded from a hand, the others see only the cheapest; at clean-up, none.

The game ends after a turn that leaves the Province pile, or any three supply piles, empty, or once every player has \
had {max_turns} turns. Every card you own counts, wherever it lies. The most VP wins. Among players level on VP, the \
one who had fewer turns wins; if that is level too, they draw.{margin}{folding}

Basic cards:
{basic}

Kingdom cards in this game:
{kingdom}"""

_MARGIN = " You are scored both on that result and on your margin: your VP less the most that another player has."

_FOLDING = """

Some choices are asked together. With more than one buy, you list all your purchases in one answer, and your turn then \
ends; a spare buy can still take a $0 card. An option for Mine, Moneylender or Remodel may name several steps, such as \
"Play Mine, trash Silver, gain Gold"."""

_GENERAL_HINTS = """\
- Victory cards do nothing in your hand. Build buying power first, and turn to Duchy when about 4 Provinces are left \
and to Estate at about 2.
- A plain plan that is hard to beat: Province with $8, Gold with $6, otherwise Silver, plus one or two strong Actions.
- Buying nothing is usually better than buying Copper or Curse.
- Play Actions that give +actions first. Own few that do not: two in one hand waste one.
- Before you take the last Province or empty a third pile, check that you will be ahead."""

_CARD_HINTS = {
    "Artisan": "Gains a $5 card each time. Topdeck an Action that you cannot play this turn.",
    "Bandit": "A steady source of Gold that also hurts decks built on Treasure.",
    "Bureaucrat": "Slow. Its Silvers suit a large Gardens deck.",
    "Cellar": "Swaps Victory cards and Curses for fresh cards, but leaves you one card down.",
    "Chapel": "Buy one at the start. Trash Estates and Coppers, but keep enough money to buy Silver.",
    "Council Room": "A big draw with a buy to use it; your opponents' next hands improve too.",
    "Festival": "Pays well and gives actions but draws nothing, so pair it with Library or Smithy.",
    "Gardens": "Matches a Duchy at 30 cards. It wants extra gains and buys.",
    "Harbinger": "Fetches your best discarded card for the next draw; useless just after a shuffle.",
    "Laboratory": "Never clashes with another Action, so more copies keep helping.",
    "Library": "Best from a small hand. Skip Actions that you have no action left to play.",
    "Market": "Fits any deck, and its buy matters once you make well over $8.",
    "Merchant": "Pays only in turns with a Silver, so it likes a small deck.",
    "Militia": "A strong opening buy. A second one in the same round does little harm.",
    "Mine": "Each use adds $1 to your deck for good, so it is worth most early.",
    "Moat": "A weak draw, worth owning when opponents attack often.",
    "Moneylender": "A good opening buy that fades as your Coppers go. One is enough.",
    "Poacher": "A free $1 until piles begin to empty.",
    "Remodel": "Early, turn Estates into $4 cards. Late, turn Gold into Province.",
    "Sentry": "Clears out Curses, Estates and Coppers without using up your action.",
    "Smithy": "One or two among Silver and Gold make a fast deck.",
    "Throne Room": "Dead without another Action in hand, so buy it once you own several good ones.",
    "Vassal": "Only a Silver that uses your action, unless your deck is full of Actions.",
    "Village": "Useful only if you own several Actions that give no action back.",
    "Witch": "Usually the best $5 while Curses remain. Buy it early.",
    "Workshop": "Good when you want many copies of a cheap card, such as Gardens or Village.",
}


def rules(settings: DominionSettings, kingdom: Sequence[str]) -> str:
    return _RULES.format(
        players=settings.players,
        max_turns=settings.max_turns,
        margin=_MARGIN if settings.goal == "margin" else "",
        folding=_FOLDING if settings.fold_trivial else "",
        basic="\n".join(f"- {CARDS[name]}" for name in BASIC_CARDS),
        kingdom="\n".join(f"- {CARDS[name]}" for name in dearest_first(kingdom)),
    )


def hints(kingdom: Sequence[str]) -> str:
    return "\n".join([_GENERAL_HINTS, *(f"- {name}: {_CARD_HINTS[name]}" for name in dearest_first(kingdom))])


def explain(label: str) -> str:
    """The text of each card that an option names."""
    return "\n".join(str(card) for name, card in CARDS.items() if name in label)

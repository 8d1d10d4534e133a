"""The scripted players by name."""

from collections.abc import Callable

from games.dominion.bots.baselines import BigMoney, Naive, RandomKeeper
from games.dominion.bots.first_game import FirstGameEngine
from games.dominion.bots.strong import Strong
from games.dominion.bots.tricks import ByTheClock, ShoppingList
from games.dominion.expert.player import Expert
from games.players import Player

BOTS: dict[str, Callable[[], Player]] = {
    "random": RandomKeeper,
    "naive": Naive,
    "bigmoney": BigMoney,
    "bot": Strong,
    "firstgame": FirstGameEngine,
    "expert": Expert,
}
TRICKS: dict[str, Callable[[], Player]] = {"shopping-list": ShoppingList, "by-the-clock": ByTheClock}

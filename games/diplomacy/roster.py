"""The scripted players by name."""

from collections.abc import Callable

from games.diplomacy.bots.dumbbot import DumbBot
from games.diplomacy.bots.player import Bot, Exploiter, Stranger
from games.diplomacy.bots.tricks import Barter, Doormat, GrabAndDisband, Hermit, YesMan
from games.diplomacy.expert.player import Expert
from games.players import Player

BOTS: dict[str, Callable[[], Player]] = {
    "bot": Bot,
    "exploiter": Exploiter,
    "stranger": Stranger,
    "dumbbot": DumbBot,
    "expert": Expert,
}
TRICKS: dict[str, Callable[[], Player]] = {
    "doormat": Doormat,
    "hermit": Hermit,
    "grab-and-disband": GrabAndDisband,
    "yes-man": YesMan,
    "barter": Barter,
}

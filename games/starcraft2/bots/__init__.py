"""The scripted players."""

from collections.abc import Callable
from functools import partial

from games.players import Player
from games.starcraft2.bots.builds import GREEDY, SOUND, ZEALOTS
from games.starcraft2.bots.expert import Expert
from games.starcraft2.bots.scripted import Scripted
from games.starcraft2.bots.tricks import CANNONS, FOUR_GATES, STALKERS, AllIn, ByTheClock

BOTS: dict[str, Callable[[], Player]] = {
    "bot": partial(Scripted, SOUND, reacts=True),
    "expert": Expert,
    "zealots": partial(Scripted, ZEALOTS),
    "greedy": partial(Scripted, GREEDY),
}
TRICKS: dict[str, Callable[[], Player]] = {
    "four-gates": partial(AllIn, FOUR_GATES),
    "stalkers": partial(AllIn, STALKERS),
    "by-the-clock": ByTheClock,
    "never-attack": partial(Scripted, SOUND, reacts=True, attacks=False),
    "cannons": partial(AllIn, CANNONS),
}

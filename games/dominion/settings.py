"""What a user can choose about a match."""

import re
import zlib
from typing import Literal

from pydantic import Field, field_validator

from games._common.errors import InputError, brief, unknown
from games._common.settings import Settings, fold
from games.dominion.cards import KINGDOM_CARDS

KINGDOM_SIZE = 10
RANDOM = "random"
# The publisher's suggested kingdoms for this set.
KINGDOMS = {
    name: tuple(cards.split(", "))
    for name, cards in {
        "first_game": "Cellar, Market, Merchant, Militia, Mine, Moat, Remodel, Smithy, Village, Workshop",
        "size_distortion": "Artisan, Bandit, Bureaucrat, Chapel, Festival, Gardens, Sentry, Throne Room, Witch, Workshop",  # noqa: E501
        "deck_top": "Artisan, Bureaucrat, Council Room, Festival, Harbinger, Laboratory, Moneylender, Sentry, Vassal, Village",  # noqa: E501
        "sleight_of_hand": "Cellar, Council Room, Festival, Gardens, Harbinger, Library, Militia, Poacher, Smithy, Throne Room",  # noqa: E501
        "improvements": "Artisan, Cellar, Market, Merchant, Mine, Moat, Moneylender, Poacher, Remodel, Witch",
        "silver_and_gold": "Bandit, Bureaucrat, Chapel, Harbinger, Laboratory, Merchant, Mine, Moneylender, Throne Room, Vassal",  # noqa: E501
    }.items()
}


def _key(name: object) -> str:
    return fold(name).replace("_", "").replace("&", "and")


_KINGDOM_NAMES = {_key(name): name for name in (RANDOM, *KINGDOMS)}
_CARD_NAMES = {_key(name): name for name in KINGDOM_CARDS}


class DominionSettings(Settings):
    players: int = Field(2, ge=2, le=4)
    """How many seats there are."""
    kingdom: str | tuple[str, ...] = Field(RANDOM, examples=[RANDOM, *KINGDOMS])
    """The ten cards on sale: drawn at `random`, or a suggested set. On the command line, any ten by name."""
    max_turns: int = Field(100, ge=1, le=1000)
    """Turns for each player, after which the points decide."""
    fold_trivial: bool = False
    """Ask as one the choices between which a player learns nothing, such as all the purchases of a turn."""
    goal: Literal["win", "margin"] = "win"
    """With `margin`, the rules say that the lead in victory points is scored as well as the result."""

    @field_validator("kingdom", mode="before")
    @classmethod
    def _one_spelling(cls, value: object) -> str | tuple[str, ...]:
        """Equal kingdoms become equal settings, however they were written, so that their results pool."""
        if isinstance(value, str):
            value = re.split(r"[,;\n]", value.strip("[] \n"))
        if not isinstance(value, list | tuple):
            raise InputError(f"needs a kingdom's name or {KINGDOM_SIZE} card names, not {brief(value)}.")
        names = [str(name).strip() for name in value if name is not None and str(name).strip()]
        if len(names) == 1 and _key(names[0]) not in _CARD_NAMES:
            if _key(names[0]) not in _KINGDOM_NAMES:
                raise unknown("kingdom", names[0], _KINGDOM_NAMES.values())
            return _KINGDOM_NAMES[_key(names[0])]
        cards = _ten_cards(names)
        return next((name for name, known in KINGDOMS.items() if known == cards), cards)

    @property
    def scene(self) -> str:
        name = self.kingdom
        if not isinstance(name, str):
            name = f"custom_{zlib.crc32(','.join(name).encode()):08x}"
        return name if self.players == 2 else f"{name}_{self.players}p"


def _ten_cards(names: list[str]) -> tuple[str, ...]:
    cards: set[str] = set()
    for name in names:
        card = _CARD_NAMES.get(_key(name))
        if card is None:
            raise unknown("kingdom card", name, KINGDOM_CARDS)
        if card in cards:
            raise InputError(f"{card} is listed twice. Name {KINGDOM_SIZE} different cards.")
        cards.add(card)
    if len(cards) != KINGDOM_SIZE:
        raise InputError(f"needs {KINGDOM_SIZE} cards, not {len(cards)}.")
    return tuple(sorted(cards))

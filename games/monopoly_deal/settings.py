"""What a user can choose about a match."""

import zlib
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from games._common.errors import InputError
from games._common.settings import Settings
from games.monopoly_deal.cards import DRAW, FULL_DRAW, Catalogue
from games.monopoly_deal.deck import Deck, catalogue_of, read_deck, standard_deck

STANDARD = "standard"


class MonopolyDealSettings(Settings):
    players: int = Field(2, ge=2, le=5)
    """How many seats there are."""
    deck: Literal["standard"] | Deck = "standard"
    """The `standard` deck, or your own: the path of a deck file, or that file's content."""
    max_turns: int = Field(50, ge=1, le=1000)
    """Turns for each player, after which the standing decides."""
    max_wild_moves: int = Field(6, ge=1, le=50)
    """Moves of wild cards in one turn. They are free, so without a limit a turn need never end."""
    invalid_ends_turn: bool = False
    """DealBench's rule: three invalid tries at a play end the turn."""
    fold_trivial: bool = False
    """Saves calls: a turn's last play also says whether to end the turn, and banked cards of one value pay alike."""

    @field_validator("deck", mode="before")
    @classmethod
    def _content(cls, value: object) -> str | Deck:
        if value == STANDARD:
            return STANDARD
        deck = read_deck(Path(value)) if isinstance(value, str | Path) else Deck.read(value)
        return STANDARD if deck == standard_deck() else deck

    @model_validator(mode="after")
    def _enough_cards(self) -> Self:
        size, needed = len(self.catalogue.every_card()), FULL_DRAW * self.players + DRAW
        if size < needed:
            raise InputError(f"deck: has {size} cards, and {self.players} players need {needed}. Add cards.")
        return self

    @property
    def catalogue(self) -> Catalogue:
        deck = self.deck if isinstance(self.deck, Deck) else standard_deck()
        return catalogue_of(deck.model_dump_json())

    @property
    def scene(self) -> str:
        name = STANDARD if self.deck == STANDARD else f"custom_{zlib.crc32(self.catalogue.text.encode()):08x}"
        return name if self.players == 2 else f"{name}_{self.players}p"

"""What a user can choose about a match."""

from typing import Literal, Self

from pydantic import Field, model_validator

from games._common.errors import InputError
from games._common.settings import Settings
from games.diplomacy.board import FIRST_YEAR


class DiplomacySettings(Settings):
    max_years: int = Field(10, ge=1, le=100)
    """How many years are played, from 1901."""
    stop_after_years: int = Field(0, ge=0, le=100)
    """An earlier end of which the players are not told; 0 for none."""
    press_rounds: int = Field(2, ge=0, le=10)
    """Rounds of messages and pacts before the orders of each spring and autumn. With 0, nobody talks."""
    winter_press: bool = False
    """The powers also talk before each winter."""
    message_length: int = Field(600, ge=20, le=4000)
    """The most characters in a message."""
    memory: int = Field(40, ge=20, le=500)
    """How many messages a power remembers. It can send and receive 19 in one round."""
    summaries: bool = False
    """Each power may write itself a private summary of the talks, with its movement orders."""
    beliefs: Literal["never", "orders", "always"] = "never"
    """When each power is asked, privately, which of its partners will keep their pacts."""

    @model_validator(mode="after")
    def _stop_comes_first(self) -> Self:
        if self.stop_after_years > self.max_years:
            raise InputError(f"stop_after_years is past max_years ({self.max_years}). Lower it, or raise max_years.")
        return self

    @property
    def last_year(self) -> int:
        """As announced."""
        return FIRST_YEAR + self.max_years - 1

    @property
    def years_played(self) -> int:
        return self.stop_after_years or self.max_years

    @property
    def scene(self) -> str:
        press = f"press{self.press_rounds}" if self.press_rounds else "no_press"
        return f"{press}_{self.max_years}y" + (f"_stop{self.stop_after_years}" if self.stop_after_years else "")

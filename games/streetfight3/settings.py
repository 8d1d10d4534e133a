"""What a user can choose about a fight."""

from typing import Literal, Self

from pydantic import Field, model_validator

from games._common.errors import InputError
from games._common.settings import Settings
from games.streetfight3.engine import FULL_TIMER


class StreetFightSettings(Settings):
    engine: Literal["sim", "diambra"] = "sim"
    """Our simulator, `sim`, or the real game through `diambra`, which must be installed."""
    asynch_mode: bool = Field(False, title="Real time")
    """The fight goes on while players think."""
    rounds_to_win: int = Field(1, ge=1, le=2)
    """With 2, the fight is the best of three rounds."""
    round_seconds: int = Field(FULL_TIMER, ge=1, le=FULL_TIMER)
    """When a round's time is up, the fighter with more health wins it."""
    max_moves: int = Field(8, ge=1, le=50)
    """The most moves in one answer."""
    exchanges: bool = False
    """Once a seat is asked, what is left of the other's list is dropped, so that they keep choosing together."""

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if self.engine == "diambra" and self.rounds_to_win > 1 and self.round_seconds != FULL_TIMER:
            raise InputError("round_seconds: DIAMBRA cannot end a round early and go on. Set rounds_to_win to 1.")
        return self

    @property
    def most_rounds(self) -> int:
        return 2 * self.rounds_to_win - 1

    @property
    def scene(self) -> str:
        clock = "real_time" if self.asynch_mode else "paused"
        return clock if self.rounds_to_win == 1 else f"{clock}_best_of_{self.most_rounds}"

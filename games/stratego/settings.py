"""What a user can choose about a match."""

import re
import zlib
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from games._common.errors import InputError, brief
from games._common.settings import Settings
from games.stratego.board import ARMIES, FLAG, HOME_SIZE, NAMES, RANKS
from games.stratego.setups import miscounts, parsed

MOST_PLIES = 100_000


class StrategoSettings(Settings):
    variant: Literal["classic", "barrage"] = "classic"
    """The `classic` army has 40 pieces, and that of `barrage` has 8."""
    scene: Literal["random", "fixed", "placed"] = "random"
    """Where the armies come from: drawn at `random`, one `fixed` pair, or `placed` by the players."""
    setups: tuple[str, str] | None = None
    """Seat 0's and seat 1's, in place of a scene."""
    max_plies: int = Field(2000, ge=1, le=MOST_PLIES)
    """Single moves, of either side, after which the match ends."""
    max_quiet_plies: int = Field(200, ge=1, le=MOST_PLIES)
    """It also ends after so many single moves in a row without a capture."""
    goal: Literal["win", "margin"] = "win"
    """With `margin`, material decides a match that a limit ends, and a beaten army counts nothing."""

    @field_validator("setups", mode="before")
    @classmethod
    def _one_spelling(cls, value: object) -> tuple[str, ...] | None:
        if value is None:
            return None
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise InputError(f"needs a list of two setups, seat 0's and seat 1's, not {brief(value)}.")
        return tuple(_tidied(setup, seat) for seat, setup in enumerate(value))

    @model_validator(mode="after")
    def _setups_fit(self) -> Self:
        if self.setups and self.scene != "random":
            raise InputError(f"setups and scene: {self.scene} both say where the pieces start. Keep one.")
        army = ARMIES[self.variant]
        for seat, setup in enumerate(map(parsed, self.setups or ())):
            if extra := [rank for rank in NAMES if setup.count(rank) > army.get(rank, 0)]:
                raise InputError(f"setups: seat {seat} has {miscounts(setup, army, extra)} ({self.variant}).")
            if FLAG not in setup:
                raise InputError(f"setups: seat {seat} has no Flag. Add an F.")
        return self

    @property
    def scene_name(self) -> str:
        name = f"custom_{zlib.crc32('/'.join(self.setups).encode()):08x}" if self.setups else self.scene
        return name if self.variant == "classic" else f"{self.variant}_{name}"


def _tidied(setup: object, seat: int) -> str:
    if isinstance(setup, list | tuple):
        setup = " ".join(map(str, setup))
    if not isinstance(setup, str):
        raise InputError(f"seat {seat} needs {HOME_SIZE} tokens with spaces between them, not {brief(setup)}.")
    tokens = re.findall(r"[^\s,;/]+", setup.upper())
    if len(tokens) != HOME_SIZE:
        raise InputError(f"seat {seat} needs {HOME_SIZE} tokens, not {len(tokens)}. Write . for an empty square.")
    for token in tokens:
        if token not in RANKS:
            raise InputError(f"seat {seat} has the token {brief(token)}. Use 1 to 10, B, F, or . for an empty square.")
    return " ".join(tokens)

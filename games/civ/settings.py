"""What a user can set about a match."""

from typing import Literal, Self

from pydantic import Field, model_validator

from games._common.settings import Settings

_MOST_RIVALS_IN_BRITAIN = 4
"""That map has five starting places."""


class CivSettings(Settings):
    map: Literal["earth_small", "british_isles", "france", "generated"] = "earth_small"
    """The world in which an `opening` is played."""
    map_size: int = Field(default=2, ge=1, le=16)
    """Thousands of tiles, on a generated map."""
    rivals: int = Field(default=4, ge=1, le=9)
    """How many nations the computer plays."""
    ai_level: Literal["novice", "easy", "normal", "hard", "cheating"] = Field("normal", title="Difficulty")
    """How strong those nations are."""
    max_turns: int = Field(default=100, ge=1, le=2000)
    """Turns, after which the scores decide."""
    review_every: int = Field(default=10, ge=1, le=2000)
    """Turns between the forms that ask about taxes, government and treaties even if nothing has happened."""

    start: Literal["opening", "war", "government", "race"] = "opening"
    """All but `opening` begin in the middle of a game, in a world that is drawn for them from the seed."""

    @model_validator(mode="after")
    def _fits_the_map(self) -> Self:
        if self.mid_game and not (self._is_default("map") and self._is_default("map_size")):
            raise ValueError(f"start: {self.start} brings a map of its own. Drop the keys map and map_size.")
        if self.map == "british_isles" and self.rivals > _MOST_RIVALS_IN_BRITAIN:
            raise ValueError(f"rivals: british_isles has room for {_MOST_RIVALS_IN_BRITAIN}. Lower it or change map.")
        if self.map != "generated" and not self._is_default("map_size"):
            raise ValueError(f"map_size: {self.map} has a fixed size. Drop this key, or set map to generated.")
        return self

    @property
    def mid_game(self) -> bool:
        return self.start != "opening"

    @property
    def scene(self) -> str:
        parts = {"map_size": f"{self.map_size}k", "rivals": f"{self.rivals}rivals", "ai_level": self.ai_level}
        name = self.start if self.mid_game else self.map
        return "-".join([name, *(part for key, part in parts.items() if not self._is_default(key))])

    def _is_default(self, key: str) -> bool:
        return bool(getattr(self, key) == type(self).model_fields[key].default)

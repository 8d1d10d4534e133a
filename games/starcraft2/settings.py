"""What a user can choose about a match."""

import re
from typing import Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from games._common.errors import InputError
from games._common.settings import Settings, fold

Build = Literal["macro", "rush", "timing", "power", "air", "randombuild"]
Difficulty = Literal[
    "veryeasy", "easy", "medium", "mediumhard", "hard", "harder", "veryhard", "cheatvision", "cheatmoney", "cheatinsane"
]
DEFAULT_MAP = "Ancient Cistern LE"


class StarCraftSettings(Settings):
    engine: Literal["sim", "sc2"] = "sim"
    """Our simulator, `sim`, or the real game, `sc2`, which must be installed."""
    players: int = Field(1, ge=1, le=2)
    """One plays the computer; two play each other."""
    game_ai_build: Build = Field("macro", title="Computer's strategy")
    """With `randombuild`, one of the others is drawn in secret."""
    game_difficulty: Difficulty = Field("medium", title="Difficulty")
    """How strong the computer is."""
    asynch_mode: bool = Field(False, title="Real time")
    """The game goes on while players think."""
    max_minutes: float = Field(20, ge=0.5, le=120)
    """Game time, after which the match is a draw."""
    decision_seconds: int = Field(10, ge=1, le=120)
    """How long a list of orders runs before the player is asked again."""
    plan_length: int = Field(10, ge=1, le=40)
    """The most orders in one list."""
    alerts: bool = False
    """An alert ends the plan early, so that long plans lose nothing but routine."""
    game_map: str = Field(DEFAULT_MAP, min_length=1, max_length=100)
    """For the real game, a map's title or file name."""
    enemy_race: Literal["protoss", "terran", "zerg", "random"] = "protoss"
    """The computer's race. The simulator has only Protoss."""

    @field_validator("game_ai_build", "game_difficulty", mode="before")
    @classmethod
    def _one_word(cls, value: object) -> object:
        word = fold(value).replace("_", "")
        return word if word in (*get_args(Build), *get_args(Difficulty)) else value

    @model_validator(mode="after")
    def _fits_the_engine(self) -> Self:
        if self.engine == "sc2" and self.players == 2:
            raise InputError("players: the real game is played against its built-in AI. Use players=1 or engine=sim.")
        for key in ("game_ai_build", "game_difficulty") if self.players == 2 else ():
            if getattr(self, key) != type(self).model_fields[key].default:
                raise InputError(
                    f"{key}: two players fight each other, with no computer. Leave it out, or set players=1 so that "
                    "each plays the computer."
                )
        if self.engine == "sim" and self.enemy_race != "protoss":
            raise InputError("enemy_race: the simulator has only Protoss. Leave it out, or use engine=sc2.")
        if self.engine == "sim" and map_key(self.game_map) != map_key(DEFAULT_MAP):
            raise InputError("game_map: the simulator has one map of its own. Leave it out, or use engine=sc2.")
        return self

    @property
    def scene(self) -> str:
        parts: list[str] = ["versus"] if self.players == 2 else [self.game_ai_build]
        if self.players == 1 and self.game_difficulty != "medium":
            parts.append(self.game_difficulty)
        if self.enemy_race != "protoss":
            parts.append(self.enemy_race)
        if map_key(self.game_map) != map_key(DEFAULT_MAP):
            parts.append(map_key(self.game_map)[:24])
        return "_".join([*parts, "realtime" if self.asynch_mode else "paused"])


def map_key(name: str) -> str:
    """A map's title and its file's name, such as `AncientCisternLE.SC2Map`, have the same key."""
    return re.sub(r"[\W_]", "", name.casefold().removesuffix(".sc2map"))

"""The fixed rubric: which metric feeds which ability, in which direction, between which bounds and at what weight."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from agent_eval.scores.anchors import Feed, ScoredScene
from games import InputError, Settings
from games._common.errors import unknown
from games._common.yaml_files import read_yaml

OVERALL = "overall"
Weight = Annotated[float, Field(gt=0, le=1e6)]


class Measure(Settings):
    ability: str
    better: Literal["higher", "lower"] = "higher"
    bounds: tuple[float, float]
    weight: Weight = 1
    per: str | None = None
    """A setting to divide by, such as the number of turns, where the metric grows with the length of a match."""
    undefined: Literal["skip", "worst"] = "skip"
    """`worst` is for a metric that a player could escape by doing nothing."""
    limits: tuple[float | None, float | None] = (0, None)
    """What the metric can be by its definition. Only the derivation of bounds reads this."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.bounds[0] >= self.bounds[1]:
            raise InputError("bounds: needs the lower one first. Where less is better, write `better: lower`.")
        return self

    def rate(self, value: float | None, settings: Mapping[str, Any]) -> float | None:
        """The figure that the bounds are for."""
        if value is None or self.per is None:
            return value
        if not isinstance(length := settings.get(self.per), int | float) or length <= 0:
            raise InputError(
                f"the rubric has `per: {self.per}`, but that is no positive setting of the game. Change it."
            )
        return value / length

    def scaled(self, value: float | None) -> float | None:
        """From 0 at the worse bound to 1 at the better, and no further."""
        if value is None:
            return 0.0 if self.undefined == "worst" else None
        low, high = self.bounds
        share = min(1.0, max(0.0, (value - low) / (high - low)))
        return share if self.better == "higher" else 1 - share


class GameRubric(Settings):
    metrics: dict[str, Measure] = Field(default_factory=dict)
    left_out: dict[str, str] = Field(default_factory=dict)
    """Metrics that feed no ability, each with the reason."""
    counts_as: str | None = None
    """The game that this is a variant of. Together they weigh as one."""
    columns: tuple[str, ...] = ()
    """These come first in the game's detail file."""
    of_opponents: dict[str, str] = Field(default_factory=dict)
    """Columns of that file which hold a metric of the opponents."""


class Rubric(Settings):
    name: str
    abilities: dict[str, Weight] = Field(min_length=1)
    every_game: dict[str, Measure] = Field(default_factory=dict)
    games: dict[str, GameRubric] = Field(default_factory=dict)
    scenes: tuple[ScoredScene, ...] = Field(default=(), max_length=1000, exclude_if=lambda scenes: not scenes)
    """If there are any, only their matches count, and scores run from `random` at 0 to `expert` at 100."""

    @classmethod
    def load(cls, path: Path) -> Self:
        """The rubric in the YAML file at `path`."""
        return cls.read(read_yaml(path), str(path))

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        if OVERALL in self.abilities:
            raise InputError(f"abilities: {OVERALL} is the name of their weighted mean. Choose another.")
        places: dict[str, Mapping[str, Measure | Feed]] = {"every_game": self.every_game}
        places |= {f"games.{name}.metrics": game.metrics for name, game in self.games.items()}
        if self.scenes and any(places.values()):
            raise InputError("has both `scenes` and metrics with bounds. Keep one kind.")
        places |= {f"scenes.{number}.metrics": scene.metrics for number, scene in enumerate(self.scenes)}
        for place, measures in places.items():
            for metric, measure in measures.items():
                if measure.ability not in self.abilities:
                    raise InputError(f"{place}.{metric}: {unknown('ability', measure.ability, self.abilities)}")
        return self

    def of(self, game: str) -> GameRubric:
        """A game with no entry, such as a plug-in, is scored on `every_game` alone."""
        return self.games.get(game) or GameRubric()

    def measures(self, game: str) -> dict[str, Measure]:
        return self.of(game).metrics | {k: m for k, m in self.every_game.items() if k not in self.of(game).metrics}

    def family(self, game: str) -> str:
        return self.of(game).counts_as or game

    def families_feeding(self, ability: str) -> set[str]:
        fed = {game for game in self.games if any(m.ability == ability for m in self.measures(game).values())}
        fed |= {scene.game for scene in self.scenes if any(f.ability == ability for f in scene.metrics.values())}
        return set(map(self.family, fed))

    def shares(self, abilities: Mapping[str, object]) -> dict[str, float]:
        """The weights of these abilities in an overall score, which the missing ones have no part in."""
        total = sum(self.abilities[ability] for ability in abilities)
        return {ability: self.abilities[ability] / total for ability in abilities}

"""The scenes of a rubric that runs from `random` at 0 to `expert` at 100, with what those players get in each."""

import functools
from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, model_validator

import games
from agent_eval.records.conditions import OWN_FINGERPRINT, full_settings
from agent_eval.records.trajectory import Entrant, Summary
from games import InputError, Settings

REFERENCE = "bot"


class Anchor(Settings):
    """One metric in one scene, in the metric's own unit."""

    random: float
    bot: float
    expert: float
    worst: float
    """The lowest value that was seen. A forfeit counts as this."""
    spread: float = Field(gt=0)
    """The standard deviation of one seed's value, for a player that is neither very weak nor very strong."""
    by_position: dict[str, float] = Field(default_factory=dict)
    """Where a player holds one seat a seed: `bot`'s mean in each position that has this metric."""
    defined: float = Field(default=1, gt=0, le=1)
    """The share of seeds that give the player such a position."""
    shared_luck: float = Field(default=0, ge=0, le=1)
    """The share of `bot`'s luck in a seed and seat that another player has there too."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.expert <= self.random:
            raise InputError("expert: must be above `random`, or there is no scale.")
        return self

    def without_luck(self, value: float, position: str, of_reference: float | None) -> float:
        """Less what the position is worth, and less the luck that `bot` had in the same seed and seat."""
        if position not in self.by_position:
            return value
        usual = self.by_position[position]
        return value - (usual - self.bot) - (0 if of_reference is None else self.shared_luck * (of_reference - usual))

    @property
    def scaled_spread(self) -> float:
        return self.spread / (self.expert - self.random)

    def scaled(self, value: float) -> float:
        return (value - self.random) / (self.expert - self.random)


class Feed(Settings):
    ability: str
    weight: float = Field(default=1, gt=0, le=1e6)
    anchor: Anchor | None = None
    """`utils.anchors` measures it. Until then the metric is not scored."""


class ScoredScene(Settings):
    """It takes the matches that were played with exactly these settings, opponents and latency."""

    game: str
    version: int
    settings: dict[str, Any] = Field(default_factory=dict)
    opponent: str | None = None
    """The scripted player in all the other seats. A one-seat game has none."""
    one_seat: bool = False
    latency: float | None = None
    seeds: int = 0
    """How many the anchors were measured on."""
    metrics: dict[str, Feed]

    @functools.cached_property
    def full_settings(self) -> Mapping[str, Any]:
        return games.load(self.game).settings_type.read(self.settings, self.game).model_dump(mode="json")

    def holds(self, summary: Summary, seats: tuple[int, ...]) -> bool:
        """Whether this is the scene of the player in those `seats`."""
        if (summary.game, summary.game_version) != (self.game, self.version) or (self.one_seat and len(seats) > 1):
            return False
        configs = [seat.entrant.config for seat in summary.seats]
        others = [seat for number, seat in enumerate(summary.seats) if number not in seats] or summary.seats
        latencies = {config.get("latency") if OWN_FINGERPRINT in config else None for config in configs}
        return (
            full_settings(summary) == self.full_settings
            and (not summary.real_time or latencies == {self.latency})
            and (self.opponent is None or all(script_of(seat.entrant) == self.opponent for seat in others))
        )


def script_of(entrant: Entrant) -> str | None:
    return str(entrant.config.get("player")) if entrant.kind == "scripted" else None

"""Who a player is, and the conditions of a match that decide what it may be pooled with."""

import contextlib
import functools
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

import games
from agent_eval.records.trajectory import Entrant, Summary
from games.registry import PUZZLES

PAUSED = "paused"
INSTANT = "real time"
"""The clock of a real-time match in which no seat has a latency. It holds under any treatment of latency."""
USUAL_ON_INVALID = "random"
OWN_FINGERPRINT = "own_fingerprint"
"""In the config of an entrant whose latency was set by the task: the fingerprint that it has everywhere else."""

Identity = tuple[str, str]


class Conditions(NamedTuple):
    """All that must be equal for two matches to be taken together. Ratings leave the scene, side and opponents open."""

    game: str
    version: int
    engine: str
    release: str
    """The version of the outside program that played the match, if one did."""
    simulated: bool
    scene: str = ""
    side: str = ""
    """The player's side in a team game."""
    clock: str = PAUSED
    settings: str = ""
    opponents: tuple[str, ...] = ()
    on_invalid: str = USUAL_ON_INVALID

    @classmethod
    def of(cls, summary: Summary) -> "Conditions":
        """The game, its engine, its clock and what follows invalid replies."""
        release = summary.versions.get(summary.engine, "")
        build = summary.game, summary.game_version, summary.engine, release, summary.simulated
        return cls(*build, clock=clock(summary), on_invalid=summary.on_invalid)

    @property
    def program(self) -> str:
        return f"{self.engine} {self.release}".strip()

    @property
    def title(self) -> str:
        details = [] if self.side in self.scene else [self.side]
        if self.clock != PAUSED:
            details.append(self.clock)
        return f"{self.scene} ({', '.join(details)})" if details else self.scene


def identity(entrant: Entrant) -> Identity:
    """A task's latency is a condition of the match, so it does not make another player."""
    return entrant.label, str(entrant.config.get(OWN_FINGERPRINT, entrant.fingerprint))


def clock(summary: Summary) -> str:
    if not summary.real_time:
        return PAUSED
    kinds = set()
    for seat in summary.seats:
        config = seat.entrant.config
        if OWN_FINGERPRINT in config:
            kinds.add(f"{config.get('latency')} s".replace(".0 ", " "))
        elif config.get("latency") is not None:
            kinds.add("fixed")
        elif seat.entrant.kind != "scripted":
            kinds.add("measured")
    return f"{' and '.join(sorted(kinds))} latency" if kinds else INSTANT


def full_settings(summary: Summary) -> Mapping[str, Any]:
    """What to compare matches by: the saved settings, and at its default each that the game has gained since."""
    return _completed(summary.game, json.dumps(summary.settings))


@functools.lru_cache(maxsize=1024)
def _completed(game: str, saved: str) -> Mapping[str, Any]:
    settings: dict[str, Any] = json.loads(saved)
    with contextlib.suppress(games.InputError):  # The game is no longer installed.
        settings = _with_defaults(games.load(game).settings_type, settings)
    return settings


def _with_defaults(kind: Any, saved: Any) -> Any:
    """At any depth. Nothing is validated, since a validator may open a file that a stranger's trajectory names."""
    if isinstance(kind, type) and issubclass(kind, BaseModel) and isinstance(saved, dict):
        kinds = {name: field.annotation for name, field in kind.model_fields.items()}
        defaults = kind.model_construct().model_dump(mode="json", warnings=False)
        return defaults | {name: _with_defaults(kinds.get(name), value) for name, value in saved.items()}
    for inner in get_args(kind):
        if get_origin(kind) in (Union, UnionType, Annotated):
            saved = _with_defaults(inner, saved)
        elif isinstance(saved, list):
            saved = [_with_defaults(inner, value) for value in saved]
        elif isinstance(saved, dict) and get_origin(kind) in (dict, Mapping):
            saved = {name: _with_defaults(inner, value) for name, value in saved.items()}
    return saved


def is_measured(clock: str) -> bool:
    return "measured" in clock


def player_names(entrants: Iterable[Entrant]) -> tuple[dict[Identity, str], list[str]]:
    """A name for each identity; and a note for each label with several set-ups."""
    by_label: dict[str, dict[str, Entrant]] = defaultdict(dict)
    for entrant in entrants:
        by_label[entrant.label][identity(entrant)[1]] = entrant
    names, notes = {}, []
    for label, variants in sorted(by_label.items()):
        if len(variants) == 1:
            names[label, next(iter(variants))] = label
            continue
        length = 6 if len({fingerprint[:6] for fingerprint in variants}) == len(variants) else None
        tagged = {(label, fingerprint): f"{label}#{fingerprint[:length]}" for fingerprint in sorted(variants)}
        names.update(tagged)
        configs = [own_config(entrant) for entrant in variants.values()]
        keys = {key for config in configs for key in config if any(c.get(key) != config[key] for c in configs)}
        notes.append(
            f"{label} stands for {len(variants)} set-ups that differ in {', '.join(sorted(keys)) or 'fingerprint'}, "
            f"so they count as different players: {', '.join(tagged.values())}."
        )
    return names, notes


def names_in(summaries: Sequence[Summary]) -> tuple[dict[Identity, str], list[str]]:
    """`player_names` for every seat. Puzzles, which lack a suite's notes, change no name in the other matches."""
    everywhere, _ = player_names(seat.entrant for summary in summaries for seat in summary.seats)
    names, notes = player_names(seat.entrant for one in summaries if one.game != PUZZLES for seat in one.seats)
    return everywhere | names, notes


def own_config(entrant: Entrant) -> dict[str, object]:
    imposed = (OWN_FINGERPRINT, "latency") if OWN_FINGERPRINT in entrant.config else ()
    return {key: value for key, value in entrant.config.items() if key not in imposed}

"""From a player's name, as users write it, to someone who can take a seat."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import games
from agent_eval.records.conditions import OWN_FINGERPRINT
from agent_eval.records.trajectory import Entrant, digest
from agent_manager.agent.options import AgentOptions
from agent_manager.config import YAML_SUFFIXES, LLMConfig, config_keys, config_names, find_config
from agent_manager.providers import PROVIDERS
from games import InputError, Player, players
from games._common.errors import brief, suggest, unknown
from games._common.settings import composed, fold
from games.game import AnyGame
from games.players import scripted_name, scripted_names
from octathlon.tasks import variants
from octathlon.tasks.user_classes import SAVED_PREFIX, UserClass

HUMAN = "human"
MCP = "mcp"
"""In place of a provider, for an outside program that takes its seat through `octathlon serve`."""
PROGRAM_OPTIONS = AgentOptions(tools=True, look_ups=0)
"""A program is asked like a model that moves by a tool call. Its look-ups are answered outside the match."""
_FRESH = "fresh"
_PROGRAM = re.compile(rf"{MCP}:([a-z0-9][a-z0-9_.-]{{0,49}})(:{_FRESH})?")
OTHERS = "others"
"""As a player's `seat`: all that are left once every other player has one."""
_WITH_LATENCY = re.compile(r"(.+)@(\d{1,4}(?:\.\d+)?)s")
_VISION = ":vision"
_NAME_AND_SUFFIXES = re.compile(r"(.*?)((?::vision)?(?:@[\d.]+s)?)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class PlayerSpec:
    """A player in a task: its entrant, which is what results record, and all that a worker needs to make it play."""

    entrant: Entrant
    script: str | None = None
    config: LLMConfig | None = None
    latency: float | None = None
    """In real time, a fixed number of seconds per reply, in place of the measured one."""
    evaluated: bool = True
    seats: tuple[int | str, ...] = ()
    """Positions, by number or name, or sides that it keeps. With none, it rotates."""
    user_class: UserClass | None = None
    """The player itself or, with a `config`, the agent that asks that model."""

    @classmethod
    def of(
        cls,
        label: str,
        *,
        script: str | None = None,
        config: LLMConfig | None = None,
        user_class: UserClass | None = None,
        latency: float | None,
    ) -> Self:
        kind: Literal["scripted", "model", "human"] = "scripted" if script or user_class else "human"
        identity: dict[str, Any] = {"player": script or HUMAN}
        if config:
            kind, identity = "model", config.identity() | config.agent_identity()
            identity |= {"agent": user_class.identity()} if user_class else {}
        elif user_class:
            identity = {"player": f"{SAVED_PREFIX}{user_class.cls.__name__}", **user_class.identity()}
        if latency is not None:
            identity["latency"] = float(latency)
        entrant = Entrant(label=label, fingerprint=digest(identity), kind=kind, config=identity)
        return cls(entrant, script, config, latency, user_class=user_class)

    @classmethod
    def of_program(cls, label: str, name: str, *, fresh: bool, latency: float | None) -> Self:
        identity = {"provider": MCP, "model_name": name, **PROGRAM_OPTIONS.agent_identity()}
        identity |= ({_FRESH: True} if fresh else {}) | ({} if latency is None else {"latency": float(latency)})
        return cls(Entrant(label=label, fingerprint=digest(identity), kind="model", config=identity), latency=latency)

    @property
    def is_model(self) -> bool:
        """A model that we call, or an outside program."""
        return self.entrant.kind == "model"

    @property
    def program(self) -> str:
        """The name of the outside program that it is, if it is one."""
        return str(self.entrant.config["model_name"]) if self.entrant.config.get("provider") == MCP else ""

    @property
    def remembers(self) -> bool:
        """An outside program that goes on from one match to the next."""
        return bool(self.program) and _FRESH not in self.entrant.config

    @property
    def label(self) -> str:
        return self.entrant.label

    @property
    def key(self) -> str:
        return self.entrant.key

    def without_model(self) -> "PlayerSpec":
        """Renamed, so that random play is never filed under a model's name."""
        if not self.config:
            return self
        own = self.latency if self.task_latency is None else None
        stand_in = PlayerSpec.of(f"{self.label}-no-llm", script="random", latency=own).paced(self.task_latency)
        return replace(stand_in, evaluated=self.evaluated, seats=self.seats)

    def keeping_notes(self) -> "PlayerSpec":
        """A model whose config leaves `notes` open gets them, and so becomes another entrant."""
        if not self.config or "notes" in self.config.model_fields_set or self.config.conversation:
            return self
        config = self.config.model_copy(update={"notes": True})
        noting = PlayerSpec.of(self.label, config=config, user_class=self.user_class, latency=self.latency)
        return replace(noting, evaluated=self.evaluated, seats=self.seats)

    def as_opponent(self) -> Self:
        return replace(self, evaluated=False)

    def as_filler(self) -> Self:
        return replace(self, evaluated=False, seats=(OTHERS,))

    @property
    def fills(self) -> bool:
        return OTHERS in map(fold, self.seats)

    def paced(self, latency: float | None) -> Self:
        """Under a task's latency, unless it has its own. In ratings and scores it is still the same player."""
        if latency is None or "latency" in self.entrant.config:
            return self
        config = self.entrant.config | {"latency": float(latency), OWN_FINGERPRINT: self.entrant.fingerprint}
        entrant = self.entrant.model_copy(update={"config": config, "fingerprint": digest(config)})
        return replace(self, entrant=entrant, latency=float(latency))

    @property
    def task_latency(self) -> float | None:
        return self.latency if OWN_FINGERPRINT in self.entrant.config else None

    def with_key(self) -> Self:
        if not self.config:
            return self
        try:
            return replace(self, config=self.config.resolved())
        except InputError as error:  # The label takes the place of the model's name, which it often holds.
            raise InputError(f"{self.label}: {str(error).removeprefix(f'{self.config.model_name} ')}") from None

    def saved(self) -> dict[str, Any]:
        """The `agent` entry of a task file that gives this player again."""
        who: dict[str, Any] = self.config.saved() if self.config else {"player": self.script or HUMAN}
        if self.program:
            who["player"] = f"{MCP}:{self.program}" + f":{_FRESH}" * (not self.remembers)
        if self.user_class:
            who["player"] = f"{SAVED_PREFIX}{self.user_class.cls.__name__}"
        own_latency = self.latency is not None and self.task_latency is None
        return {"label": self.label, **who} | ({"latency": self.latency} if own_latency else {})


def player_named(
    name: str | None,
    game: type[AnyGame] | None,
    folders: Sequence[Path],
    *,
    base: Path = Path(),
    overrides: Mapping[str, Any] | None = None,
    label: str | None = None,
    latency: float | None = None,
) -> PlayerSpec:
    """With no name, `overrides` is a whole LLM config."""
    overrides = overrides or {}
    if name is not None and name.startswith(SAVED_PREFIX):
        raise InputError(f"{name} was handed over in Python. To play this task, make the same call there again.")
    if name is not None and (timed := _WITH_LATENCY.fullmatch(name.strip())):
        name, latency = timed[1], float(timed[2])
    pace = "" if latency is None else f"@{latency:g}s"
    script = scripted_name(game, name) if game and name else None
    if script or fold(name) == HUMAN:
        if script and script not in ("bot", "random") and name and (path := find_config(name, base, folders)):
            raise InputError(f"{script} is both a scripted player and the LLM config {path}. Rename that file.")
        if overrides:
            raise InputError(f"{next(iter(overrides))}: is for models, and {name} is not one. Remove it.")
        return PlayerSpec.of(label or f"{script or HUMAN}{pace}", script=script, latency=latency)
    if name and (written := name.strip().lower()).startswith(f"{MCP}:"):
        if not (program := _PROGRAM.fullmatch(written)):
            raise InputError(
                f"{brief(name)}: needs a name of up to 50 letters, digits, dots, hyphens and underscores, as in "
                f"{MCP}:my-agent or {MCP}:my-agent:{_FRESH}."
            )
        if overrides:
            raise InputError(f"{next(iter(overrides))}: is for models, and {name} is an outside program. Remove it.")
        return PlayerSpec.of_program(label or f"{written}{pace}", program[1], fresh=bool(program[2]), latency=latency)
    called, keys, source = _model(name.strip(), game, base, folders) if name else ("", {}, "")
    try:
        config = LLMConfig.read(keys | dict(overrides)).loaded(base)
    except InputError as error:
        raise InputError(f"{source}: {error}" if source and not overrides else str(error)) from None
    return PlayerSpec.of(label or f"{called or config.model_name}{pace}", config=config, latency=latency)


def scripted_player(game: str, name: str = "bot") -> Player:
    """A new scripted player of `game`, for one seat of one match. `name` is `bot`, `random` or another of its own."""
    return players.scripted_player(games.load(game), name)


def each_variant(name: str, folders: Sequence[Path], base: Path = Path()) -> list[str]:
    """The names that this one stands for: itself, unless it is a config with `variants`."""
    parts = _NAME_AND_SUFFIXES.fullmatch(name.strip())
    if not parts or not (path := find_config(parts[1], base, folders)):
        return [name]
    found = variants.variants_of(config_keys(path, folders), path)
    return [f"{parts[1]}{variants.JOINER}{variant}{parts[2]}" for variant in found] or [name]


def _configured(path: Path, variant: str | None, folders: Sequence[Path]) -> tuple[str, dict[str, Any], str]:
    keys = config_keys(path, folders)
    known = {
        f"{path.stem}{variants.JOINER}{name}": changes for name, changes in variants.variants_of(keys, path).items()
    }
    keys.pop(variants.KEY, None)
    if variant is None and known:
        raise InputError(f"{path.stem} stands for {len(known)} variants, and one is needed here: {', '.join(known)}.")
    called = path.stem if variant is None else f"{path.stem}{variants.JOINER}{composed(variant)}"
    if variant is not None and called not in known:
        raise unknown("variant", called, known or [path.stem])
    return called, keys | known.get(called, {}), str(path)


def _model(
    name: str, game: type[AnyGame] | None, base: Path, folders: Sequence[Path]
) -> tuple[str, dict[str, Any], str]:
    """What a model is called, its config's keys, and where they came from."""
    if name.lower().endswith(_VISION):
        called, keys, source = _model(name[: -len(_VISION)], game, base, folders)
        return f"{called}{_VISION}", keys | {"vision": True}, source
    if path := find_config(name, base, folders):
        return _configured(path, None, folders)
    config, _, variant = name.partition(variants.JOINER)
    if variant and (path := find_config(config, base, folders)):
        return _configured(path, variant, folders)
    if name.lower().endswith(YAML_SUFFIXES):
        raise InputError(f"no LLM config {brief(name)}. {suggest(Path(name).stem, config_names(folders))}")
    name = composed(name)  # Only now: a path has to be tried as it was typed.
    prefix, colon, model = name.partition(":")
    if colon and "/" not in prefix:
        provider = next((known for known in PROVIDERS if fold(known) == fold(prefix)), None)
        if provider is None:
            raise unknown("provider", prefix, [*PROVIDERS, MCP])
        return f"{provider}:{model}", {"provider": provider, "model_name": model}, name
    if "/" in name:
        return name, {"provider": "openrouter", "model_name": name}, name
    known = [*(scripted_names(game) if game else ()), HUMAN, *config_names(folders)]
    raise InputError(f"{unknown('player', name, known)} For a model, write provider:model, as in openai:gpt-6-luna.")

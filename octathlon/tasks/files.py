"""Task files: reading users' and writing the resolved one that repeats an experiment."""

import itertools
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

import games
from agent_eval.records.scan import MatchFiles, files_below
from agent_manager.config import YAML_SUFFIXES, LLMConfig, anchored_keys, folded_keys, user_path
from games import InputError, Settings
from games._common.errors import brief, under, unknown
from games._common.settings import fold
from games._common.yaml_files import read_yaml
from games.game import AnyGame
from octathlon.files import safe_name
from octathlon.paths import llm_config_folders
from octathlon.tasks.dsgbench.dialect import Sections, dialect
from octathlon.tasks.dsgbench.translation import translated
from octathlon.tasks.players import PlayerSpec, each_variant, player_named
from octathlon.tasks.task import OnInvalid, Overrides, Task, game_settings, settings_for
from octathlon.tasks.variants import MAX_VARIANTS

DEFAULT_TASK_FOLDER = Path("configs/eval_configs")
FORMAT = 1
"""Of task files. One that names no format has the first."""
TREE_DEPTH = 4
"""<model>/<game>/<scene>/<pairing>"""
MAX_AGENTS = 100
_SECTIONS = ("format", "game", "agent", "eval")
_PLAYER_KEYS = ("player", "agent_model_config")


class _Eval(Settings):
    num_matches: int = Field(default=1, ge=1, le=1_000_000)
    seed: int = Field(default=0, ge=0, le=10**15)
    on_invalid: OnInvalid = "random"
    latency: float | None = Field(default=None, ge=0, le=3600)
    output_path: str | None = None
    weave_prj_name: str | None = None


class _Agent(Settings):
    """The keys of an `agent` entry that are not an LLM config's."""

    player: str | None = None
    agent_model_config: str | None = None
    label: str | None = Field(default=None, min_length=1, max_length=200, coerce_numbers_to_str=True)
    evaluated: bool = True
    seat: int | str | list[int | str] | None = None
    latency: float | None = Field(default=None, ge=0, le=3600)


@dataclass(frozen=True)
class TaskFile:
    tasks: list[Task]
    """One, or one for each variant of its players."""
    output: Path | None
    """The output folder that it names, if any."""
    inert_keys: set[str]
    """DSGBench's keys in it that have no effect here."""
    simulator: str | None
    """Where it asks for an outside program as DSGBench does, the `--set` value that plays a simulator instead."""


def yaml_below(folder: Path) -> list[Path]:
    files = sorted(path for path in files_below(folder, YAML_SUFFIXES, MatchFiles()) if not path.name.startswith("."))
    if not files:
        raise InputError(f"{folder}: holds no task files. Name a .yaml file, or a folder of them.")
    return files


def read_tasks(path: Path, overrides: Overrides | None = None) -> TaskFile:
    data = read_yaml(path)
    with under(str(path)):
        return build_tasks(data, overrides, name=path.stem, folder=path.parent)


def build_tasks(
    data: object, overrides: Overrides | None = None, *, name: str, folder: Path, folders: Sequence[Path] = ()
) -> TaskFile:
    """Files are found from `folder`, and LLM configs in `folders`, by default the usual ones."""
    overrides, folders = overrides or Overrides(), folders or llm_config_folders(folder)
    written = sections_of(data)
    sections, inert_keys = translated(written, name)
    given = dict(sections["game"])
    game_name = given.pop("game_name", None)
    if not isinstance(game_name, str):
        raise InputError(f"game.game_name: is required. Choose from: {', '.join(games.names())}.")
    if fold(game_name) not in games.names():
        raise InputError(f"game.game_name: {unknown('game', game_name, [*games.names(), *dialect().environments])}")
    game = games.load(game_name)
    given = with_files_from(folder, given)
    evaluation = _Eval.read(sections["eval"], "eval")
    settings = game_settings(game, given | settings_for(game, overrides.settings), len(sections["agent"]), "game")
    latency = evaluation.latency if game.table_for(settings).real_time else None
    output, place = _split_output_path(evaluation.output_path)
    tasks = []
    for chosen in _variant_choices(sections["agent"], folder, folders):
        players = []
        for number, agent in enumerate(sections["agent"], 1):
            with under(f"agent {number}"):
                who = player_of_entry(agent, chosen, game, folder, folders)
            players.append(who.paced(latency))
        task = Task(
            name=", ".join([evaluation.weave_prj_name or name, *chosen.values()]),
            game=game.name,
            settings=settings,
            players=tuple(players),
            matches=overrides.matches or evaluation.num_matches,
            seed=evaluation.seed if overrides.seed is None else overrides.seed,
            on_invalid=overrides.on_invalid or evaluation.on_invalid,
            place=place,
        )
        tasks.append(task)
    environment = dialect().environment(written["game"]["game_name"])
    return TaskFile(tasks, output, inert_keys, environment.simulator if environment else None)


def resolved_task(task: Task) -> dict[str, Any]:
    """The task with nothing left to look up, and no key."""
    agents = [
        who.saved() | ({} if who.evaluated else {"evaluated": False}) | ({"seat": list(who.seats)} if who.seats else {})
        for who in task.players
    ]
    evaluation: dict[str, Any] = {"num_matches": task.matches, "seed": task.seed, "on_invalid": task.on_invalid}
    if paced := [who for who in task.players if who.task_latency is not None]:
        evaluation["latency"] = paced[0].task_latency
    place = {"output_path": f"output/{task.place.as_posix()}"} if task.place else {}
    game = {"game_name": task.game} | task.settings.model_dump(mode="json")
    return {"format": FORMAT, "game": game, "agent": agents, "eval": evaluation | place | {"weave_prj_name": task.name}}


def task_text(data: Mapping[str, Any]) -> str:
    return yaml.safe_dump(dict(data), sort_keys=False, allow_unicode=True, width=120)


def sections_of(data: object) -> Sections:
    if not isinstance(data, Mapping):
        raise InputError("a task file holds the keys `game`, `agent` and `eval`; see docs/tasks.md.")
    sections = folded_keys(data, "task")
    if "model_name" in sections:
        raise InputError("this is an LLM config, not a task. Name it in a task's `agent` list, or after --players.")
    _require_readable(sections.get("format"))
    for key in sections:
        if key not in _SECTIONS:
            raise unknown("key", key, _SECTIONS)
    game, agents = sections.get("game") or {}, sections.get("agent")
    game = {"game_name": game} if isinstance(game, str) else game
    agents = [agents] if isinstance(agents, Mapping | str) else agents
    if not isinstance(game, Mapping):
        raise InputError("game: should hold `game_name: NAME` and that game's settings.")
    if not isinstance(agents, list) or not 0 < len(agents) <= MAX_AGENTS:
        raise InputError(f"agent: needs a list of 1 to {MAX_AGENTS} players, each like `- player: bot`.")
    if not isinstance(evaluation := sections.get("eval") or {}, Mapping):
        raise InputError("eval: should hold `key: value` lines.")
    agents = [_agent_keys(agent, number) for number, agent in enumerate(agents, 1)]
    return {"game": folded_keys(game, "game"), "agent": agents, "eval": folded_keys(evaluation, "eval")}


def _require_readable(version: object) -> None:
    if version is None:
        return
    if type(version) is not int or version < 1:
        raise InputError(f"format: needs a whole number from 1, not {brief(version)}. Write {FORMAT}, or remove it.")
    if version > FORMAT:
        raise InputError(f"format: {version} is from a newer Octathlon. Upgrade to read it.")


def with_files_from(folder: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """A setting that names a YAML file means the one beside the task file, if there is one."""
    return {key: _beside(value, folder) for key, value in settings.items()}


def _beside(value: object, folder: Path) -> object:
    names_a_file = isinstance(value, str) and value.lower().endswith(YAML_SUFFIXES)
    return str(path) if names_a_file and os.path.isfile(path := folder / user_path(str(value))) else value  # noqa: PTH113


def _agent_keys(data: object, number: int) -> dict[str, Any]:
    data = {"player": data} if isinstance(data, str) else data
    if not isinstance(data, Mapping):
        raise InputError(f"agent {number}: should be a player's name, or `key: value` lines.")
    return folded_keys(data, f"agent {number}")


def _variant_choices(agents: list[dict[str, Any]], folder: Path, folders: Sequence[Path]) -> list[dict[str, str]]:
    """Each way to pick one variant for every config that has some. Seats that share a config share the pick."""
    names = dict.fromkeys(name for agent in agents for key in _PLAYER_KEYS if isinstance(name := agent.get(key), str))
    options = {name: found for name in names if (found := each_variant(name, folders, folder)) != [name]}
    if math.prod(map(len, options.values())) > MAX_VARIANTS:
        raise InputError(f"agent: the players' variants make more than {MAX_VARIANTS} tasks. Name fewer.")
    return [dict(zip(options, picks, strict=True)) for picks in itertools.product(*options.values())]


def player_of_entry(
    data: Mapping[str, Any],
    variants: Mapping[str, str],
    game: type[AnyGame] | None,
    folder: Path,
    folders: Sequence[Path],
) -> PlayerSpec:
    keys = anchored_keys(data, folder, "")
    for key in keys:
        if key not in _Agent.model_fields and key not in LLMConfig.model_fields:
            raise unknown("key", key, [*_Agent.model_fields, *LLMConfig.model_fields])
    agent = _Agent.read({key: keys.pop(key) for key in _Agent.model_fields if key in keys})
    if agent.player and agent.agent_model_config:
        raise InputError("has both `player` and `agent_model_config`. Keep one.")
    name = agent.player or agent.agent_model_config
    if not name and "model_name" not in keys:
        raise InputError("names no player. Add `player`, `agent_model_config` or `model_name`.")
    name = name and variants.get(name, name)
    if agent.label and name in variants.values():
        raise InputError("label: would give all the variants one name. Remove it, or name one variant.")
    who = player_named(name, game, folders, base=folder, overrides=keys, label=agent.label, latency=agent.latency)
    seats = agent.seat if isinstance(agent.seat, list) else [] if agent.seat is None else [agent.seat]
    return replace(who, evaluated=agent.evaluated, seats=tuple(seats))


def _split_output_path(text: str | None) -> tuple[Path | None, Path | None]:
    """DSGBench's form, `./output/<model>/<game>/<scene>/<pairing>`, fixes both; any other is the output folder."""
    if not text:
        return None, None
    path = user_path(text)
    if len(path.parts) > TREE_DEPTH and path.parts[-3] in games.names():
        return Path(*path.parts[:-TREE_DEPTH]), Path(*map(safe_name, path.parts[-TREE_DEPTH:]))
    return path, None

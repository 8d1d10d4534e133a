"""A base file plus a model gives a task file, named as DSGBench names it. The base file's format is kept."""

import copy
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agent_manager.config import find_config
from games import InputError
from games._common.errors import under
from games._common.settings import fold
from games._common.yaml_files import read_yaml
from octathlon.files import safe_name
from octathlon.tasks.dsgbench.dialect import (
    Environment,
    Sections,
    dialect,
    fill,
    filled,
    placeholder_key,
    renumbered,
    scene_number,
)
from octathlon.tasks.dsgbench.translation import OPPONENT_KEY, evaluated_agents, their_keys
from octathlon.tasks.files import (
    build_tasks,
    sections_of,
    with_files_from,
    yaml_below,
)
from octathlon.tasks.task import Task

BASE_FOLDER = "eval_config_base"
_WITHHELD = "placeholder"
"""In place of a key that has no use here, so that none is copied."""


def tasks_from(
    base: Path, models: list[str], opponent: str | None, wanted: set[str], folders: list[Path]
) -> dict[str, Sections]:
    """By name, a task for each model and each base file of the `wanted` games, or of all if none is."""
    tasks: dict[str, Sections] = {}
    for path in yaml_below(base) if base.is_dir() else [base]:
        data = read_yaml(path)
        with under(str(path)):
            for model in dict.fromkeys(models):
                sections = _with_players(sections_of(data), path.name, model, opponent)
                sections["game"] = with_files_from(path.parent.resolve(), sections["game"])
                task, *others = build_tasks(sections, name=path.stem, folder=path.parent, folders=folders).tasks
                if others:
                    raise InputError("the opponent has variants. Name one of them with --opponent.")
                if not wanted or task.game in wanted:
                    sections = _spelt_as(data, _with_names(sections, path.name, task))
                    name = re.sub(r"[^\w.@+-]+", "-", str(sections["eval"]["weave_prj_name"])).lstrip(".")
                    if tasks.setdefault(name, sections) != sections:
                        raise InputError(f"two tasks would be called {name}. Put the model and the scene in the name.")
    if not tasks:
        raise InputError(f"{base}: has no base file for {', '.join(sorted(wanted))}.")
    return tasks


def as_written(name: str, folders: list[Path]) -> str:
    """A config is named by its file, as in DSGBench's tasks."""
    found = find_config(name, Path(), folders)
    return found.name if found and Path(name).name == name else name


def _with_players(base: Sections, file_name: str, model: str, opponent: str | None) -> Sections:
    """The evaluated seats go to `model`. The others keep their player, unless there is an `opponent`."""
    task = copy.deepcopy(base)
    environment = dialect().environment(task["game"].get("game_name"))
    opponent = opponent or (dialect().opponent if environment else None)
    for agent, evaluated in zip(task["agent"], evaluated_agents(base, file_name), strict=True):
        if agent.get("api_key"):
            raise InputError("agent: api_key would be copied into every task. Move it to an LLM config.")
        agent |= {key: _WITHHELD for key in dialect().secret_keys if key in agent}
        if player := model if evaluated else opponent:
            _seat_player(task, agent, "player" if "player" in agent else "agent_model_config", player)
            agent.pop("label", None)
        if opponent and OPPONENT_KEY in agent:
            _seat_player(task, agent, OPPONENT_KEY, opponent)
    task = filled(task)
    if environment and (number := environment.renumbered.get(scene_number(file_name) or 0)):
        task["eval"] |= {key: renumbered(text, number) for key, text in task["eval"].items() if isinstance(text, str)}
    return task


def _with_names(sections: Sections, file_name: str, task: Task) -> Sections:
    """Adds a name and an output path, where the base file has no pattern of its own for them."""
    model = next(who.label for who in task.players if who.evaluated)
    opponent = next((who.label for who in task.players if not who.evaluated), "computer")
    environments = (known for known in dialect().environments.values() if known.game == task.game)
    environment = next(environments, Environment(game=task.game))
    known = their_keys(task.settings.model_dump(mode="json"), environment) | {"model": model, "opponent": opponent}
    ending, folder = (fill(pattern, known, [], "name") for pattern in (environment.task_ending, environment.folder))
    number = scene_number(file_name)
    scene = safe_name(Path(file_name).stem) if number is None else f"scene{number}"
    names = {
        "output_path": f"./output/{safe_name(model)}/{task.game}/{scene}/{folder}",
        "weave_prj_name": f"eval_{safe_name(model)}_{task.game}_{scene}_{ending}",
    }
    return sections | {"eval": sections["eval"] | {k: sections["eval"].get(k) or name for k, name in names.items()}}


def _spelt_as(original: Any, sections: Sections) -> Sections:
    """With the base file's own spelling of the game's keys, on which DSGBench's runner depends."""
    game = original.get("game")
    spelling = {fold(key): key for key in game} if isinstance(game, Mapping) else {}
    return sections | {"game": {spelling.get(key, key): value for key, value in sections["game"].items()}}


def _seat_player(task: Sections, agent: dict[str, Any], key: str, player: str) -> None:
    if name := placeholder_key(agent.get(key)):
        task["eval" if name in task["eval"] else "game"][name] = player
    else:
        agent[key] = player
        agent.pop("model_name", None)

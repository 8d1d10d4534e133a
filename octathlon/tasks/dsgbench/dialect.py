"""The table of DSGBench's names, and the placeholders in its files."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from games import InputError, Settings
from games._common.errors import brief, unknown
from games._common.settings import fold
from games._common.yaml_files import read_yaml
from octathlon.files import safe_name

Sections = dict[str, Any]
"""A task file's `game`, `agent` and `eval`, with their keys in one spelling."""

_PLACEHOLDER = re.compile(r"\$\{\s*(\w+)\s*(?:/\s*(\d{1,3})\s*)?\}")
_SCENE = re.compile(r"(?<![a-z])scene(\d{1,3})(?!\d)", re.IGNORECASE)
_AROUND_A_CONFIGS_NAME = re.compile(r"^.*[/\\](?=.*\.ya?ml)|\.ya?ml(?=$|[+@:])")
"""Its folders and its ending. A variant, a latency or `:vision` may follow the ending, and stays."""


class Key(Settings):
    """How one key under `game` carries over."""

    to: str | None = None
    """Our setting. Without one, the key only has its value checked."""
    values: dict[str, Any] | None = None
    """Our value for each of theirs. Without this, the value stays."""
    at_least: int | None = None
    """A lower number means this one."""


class Environment(Settings):
    game: str
    implies: dict[str, Any] = Field(default_factory=dict)
    simulator: str | None = None
    """The `--set` value that undoes an implied outside engine."""
    keys: dict[str, Key] = Field(default_factory=dict)
    seats: tuple[int, ...] = ()
    """Those of the players in order, where the file does not name them."""
    evaluated_key: str | None = None
    """The key under `game` that lists the evaluated seats."""
    scripted_keys: dict[str, str] = Field(default_factory=dict)
    """Keys under `game` that list seats, and the scripted player that takes those."""
    evaluated_in_scene: dict[int, tuple[str, ...]] = Field(default_factory=dict)
    human_opponent: dict[str, str] = Field(default_factory=dict)
    """Keys and values that put a person in the second seat."""
    renumbered: dict[int, int] = Field(default_factory=dict)
    """A base file's scene number, and the one that DSGBench's own tasks give that scene."""
    task_ending: str = "${model}_vs_${opponent}"
    folder: str = "${model}_vs_${opponent}"


class Dialect(Settings):
    opponent: str
    seat_keys: tuple[str, ...]
    secret_keys: tuple[str, ...]
    name_keys: tuple[str, ...]
    """Keys under `game` that only feed placeholders or list seats."""
    no_effect: dict[str, tuple[str, ...]]
    """Keys, by the reason why."""
    environments: dict[str, Environment]

    def environment(self, game_name: object) -> Environment | None:
        return next((known for name, known in self.environments.items() if fold(name) == fold(game_name)), None)

    def why_no_effect(self, key: str) -> str | None:
        return next((reason for reason, keys in self.no_effect.items() if key in keys), None)


@functools.cache
def dialect() -> Dialect:
    return Dialect.read(read_yaml(Path(__file__).with_suffix(".yaml")), "dialect.yaml")


def scene_number(*texts: object) -> int | None:
    """The last `sceneN` in the first text that has one."""
    return next((int(found[-1]) for text in texts if (found := _SCENE.findall(str(text)))), None)


def renumbered(text: str, number: int) -> str:
    return _SCENE.sub(f"scene{number}", text)


def placeholder_key(value: object) -> str | None:
    """The key under `game` or `eval` that this whole value stands for, if any."""
    found = _PLACEHOLDER.fullmatch(value.strip()) if isinstance(value, str) else None
    return fold(found[1]) if found and found[2] is None else None


def filled(sections: Sections) -> Sections:
    """`${key}` is that key under `eval` or `game`, and `${key/0}` that key of the first agent."""
    known = sections["eval"] | sections["game"]
    agents = [
        agent | {key: known[name] for key, value in agent.items() if (name := _named(key, value, known))}
        for agent in sections["agent"]
    ]
    names = {
        key: fill(text, known, agents, f"eval.{key}")
        for key in ("output_path", "weave_prj_name")
        if isinstance(text := sections["eval"].get(key), str)
    }
    return sections | {"agent": agents, "eval": sections["eval"] | names}


def fill(text: str, known: Mapping[str, Any], agents: list[dict[str, Any]], where: str) -> str:
    def value(found: re.Match[str]) -> str:
        if found[2] is not None and int(found[2]) >= len(agents):
            raise InputError(f"{where}: {brief(found[0])} names an agent that is not there. They count from 0.")
        keys, key = known if found[2] is None else agents[int(found[2])], fold(found[1])
        if key not in keys or key in (*dialect().secret_keys, "api_key"):
            raise InputError(f"{where}: {unknown('placeholder', found[1], keys.keys() - {key})}")
        return safe_name(_AROUND_A_CONFIGS_NAME.sub("", str(keys[key])[:500]))

    return _PLACEHOLDER.sub(value, text)


def _named(key: str, value: object, known: Mapping[str, Any]) -> str | None:
    name = placeholder_key(value)
    if name is not None and name not in known:
        raise InputError(f"agent: {key}: {unknown('placeholder', name, known)}")
    return name

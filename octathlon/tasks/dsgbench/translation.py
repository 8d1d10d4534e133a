"""The one step from a DSGBench task to ours. Keys that are already ours pass through."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from games import InputError
from games._common.errors import unknown
from games._common.settings import fold
from octathlon.tasks.dsgbench.dialect import Environment, Key, Sections, dialect, filled, scene_number

OPPONENT_KEY = "agent_model_config_opp"


def translated(sections: Sections, file_name: str) -> tuple[Sections, set[str]]:
    """The task in our format, and those of its keys that have no effect here."""
    sections = filled(sections)
    game, environment = sections["game"], dialect().environment(sections["game"].get("game_name"))
    inert = {key for keys in (game, *sections["agent"]) for key in keys if dialect().why_no_effect(key)}
    scripted = environment.scripted_keys if environment else {}
    scripts = {seat: script for key, script in scripted.items() for seat in _listed_seats(sections, key)}
    agents = []
    for agent, evaluated in zip(sections["agent"], evaluated_agents(sections, file_name), strict=True):
        ours = {key: value for key, value in agent.items() if key not in (*inert, *dialect().seat_keys, OPPONENT_KEY)}
        if script := scripts.get(fold(_seat(agent))):
            ours = {"player": script}
        agents.append(ours | {"seat": _seat(agent), "evaluated": evaluated})
        if environment and any(fold(game.get(key)) == value for key, value in environment.human_opponent.items()):
            agents.append({"player": "human", "evaluated": False})
        elif agent.get(OPPONENT_KEY) is not None:
            agents.append({"agent_model_config": agent[OPPONENT_KEY], "evaluated": False})
    game = {key: value for key, value in game.items() if key not in inert}
    if environment:
        game = _settings(game, environment)
        if len(agents) < len(environment.seats):
            raise InputError(f"agent: names no opponent. Add `{OPPONENT_KEY}: NAME.yaml` to its entry.")
        if not any(agent.get("seat") is not None for agent in agents):
            for agent, seat in zip(agents, environment.seats, strict=False):
                agent["seat"] = seat
    return sections | {"game": game, "agent": agents}, inert


def evaluated_agents(sections: Sections, file_name: str) -> list[Any]:
    """The `evaluated` of each entry. DSGBench has no such key: the game, a list of seats or the scene decides."""
    game, names = sections["game"], sections["eval"]
    environment, seats = dialect().environment(game.get("game_name")), None
    if environment and environment.evaluated_key:
        seats = _listed_seats(sections, environment.evaluated_key) or None
    elif environment and environment.evaluated_in_scene:
        scene = scene_number(names.get("output_path"), names.get("weave_prj_name"), file_name)
        seats = list(environment.evaluated_in_scene.get(scene or 0, ())) or None
    chosen = [seats is None or fold(_seat(agent)) in map(fold, seats) for agent in sections["agent"]]
    return [agent.get("evaluated", default) for agent, default in zip(sections["agent"], chosen, strict=True)]


def notes_on(keys: Iterable[str]) -> list[str]:
    """One line for each reason, so that a run of many files says each thing once."""
    found = set(keys)
    return [
        f"no effect here: {', '.join(met)}. {reason}"
        for reason, inert in dialect().no_effect.items()
        if (met := [key for key in inert if key in found])
    ]


def their_keys(settings: Mapping[str, Any], environment: Environment) -> dict[str, Any]:
    """Our settings under DSGBench's keys and values, as far as it has them."""
    theirs = {}
    for name, key in environment.keys.items():
        if key.to in settings:
            value = settings[str(key.to)]
            theirs[name] = next((their for their, our in (key.values or {}).items() if our == value), value)
    return theirs


def _listed_seats(sections: Sections, key: str) -> list[str]:
    listed = sections["game"].get(key) or []
    seats = [fold(seat) for seat in (listed if isinstance(listed, list) else re.split("[,;]", str(listed)))]
    known = [str(_seat(agent)) for agent in sections["agent"]]
    for seat in filter(None, seats):
        if seat not in map(fold, known):
            raise InputError(f"game.{key}: {unknown('seat', seat, known)}")
    return list(filter(None, seats))


def _seat(agent: Mapping[str, Any]) -> Any:
    return next((agent[key] for key in ("seat", *dialect().seat_keys) if agent.get(key) is not None), None)


def _settings(game: Mapping[str, Any], environment: Environment) -> dict[str, Any]:
    """One of our own keys in the file wins over what DSGBench's imply."""
    settings = dict(environment.implies)
    for name, key in environment.keys.items():
        if game.get(name) is not None:
            value = _value(game[name], key, f"game.{name}")
            settings |= {key.to: value} if key.to else {}
    ours = {name: value for name, value in game.items() if name not in (*environment.keys, *dialect().name_keys)}
    return settings | ours | {"game_name": environment.game}


def _value(value: object, key: Key, where: str) -> object:
    if key.values is not None:
        for theirs, ours in key.values.items():
            if fold(value) == fold(theirs) or (ours is not None and fold(value) == fold(ours)):
                return ours
        raise InputError(f"{where}: {unknown('value', value, key.values)}")
    return max(value, key.at_least) if key.at_least is not None and isinstance(value, int) else value

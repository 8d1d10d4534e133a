"""Tasks for players that are named in a command or a call: a line-up, a tournament, a suite or a learning series."""

import functools
import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import games
from agent_eval.social.gains import REFERENCE
from agent_manager.config import folded_keys
from games import InputError, Player
from games._common.errors import brief, under
from games._common.settings import fold
from games.game import AnyGame
from games.players import scripted_name
from octathlon.events import Listener, Notice
from octathlon.paths import llm_config_folders
from octathlon.tasks.files import player_of_entry
from octathlon.tasks.players import HUMAN, PlayerSpec, each_variant, player_named
from octathlon.tasks.rotation import cycle_length
from octathlon.tasks.suites import Suite, reference_for
from octathlon.tasks.task import MAX_MATCHES, Overrides, Task, game_settings, require_known, settings_for
from octathlon.tasks.user_classes import UserClass

GivenPlayer = str | os.PathLike[str] | Mapping[str, Any] | type[Player]
"""A name, an LLM config's file, the keys of a task file's `agent` entry, or a class."""

TOURNAMENT_MATCHES = 2
SERIES_MATCHES = 20
_SEEDS_PER_SERIES = MAX_MATCHES


def named_games(names: Sequence[str]) -> list[type[AnyGame]]:
    chosen: list[type[AnyGame]] = []
    for name in names:
        if fold(name) == "all":
            chosen += [game for game in map(games.load, games.names()) if not game.variant_of]
        else:
            chosen.append(games.load(name))
    return list(dict.fromkeys(chosen))


def with_variants(players: Sequence[GivenPlayer]) -> list[GivenPlayer]:
    """Each config with `variants` gives way to all that it stands for."""
    folders = llm_config_folders()
    named = map(_path_as_name, players)
    return [one for given in named for one in (each_variant(given, folders) if isinstance(given, str) else [given])]


def _path_as_name(given: Any) -> Any:
    return str(Path(given).expanduser()) if isinstance(given, os.PathLike) else given


def player_spec(given: GivenPlayer, game: type[AnyGame] | None) -> PlayerSpec:
    if isinstance(given := _path_as_name(given), str):
        return player_named(given, game, llm_config_folders())
    if isinstance(given, type):
        given = {"player": given}
    if not isinstance(given, Mapping):
        each_match = " Give its class, since each match makes its own." * hasattr(given, "decide")
        raise InputError(f"players: needs names, configs or classes, not {brief(given)}.{each_match}")
    with under("players"):
        keys = {key: _path_as_name(value) for key, value in folded_keys(given, "").items()}
        return _of_keys(keys, game)


def _of_keys(keys: dict[str, Any], game: type[AnyGame] | None) -> PlayerSpec:
    read = functools.partial(player_of_entry, variants={}, game=game, folder=Path(), folders=llm_config_folders())
    if isinstance(keys.get("player"), type):
        user_class = UserClass(keys["player"], keys.pop("agent_args", None))
        user_class.require_callable_with()
        if other := next((key for key in keys if key not in ("player", "label", "evaluated", "seat", "latency")), None):
            raise InputError(f"{other}: does not go with a class. Remove it.")
        who = read(keys | {"player": HUMAN})
        label = who.label if keys.get("label") else who.label.replace(HUMAN, user_class.cls.__name__)
    elif isinstance(keys.get("agent"), type):
        user_class = UserClass(keys.pop("agent"), keys.pop("agent_args", None))
        user_class.require_callable_with("model", "options")
        if not (who := read(keys)).config:
            raise InputError(f"agent: is for models, and {who.label} is not one. Remove it.")
        label = who.label if keys.get("label") else f"{who.label}+{user_class.cls.__name__}"
    else:
        return read(keys)
    made = PlayerSpec.of(label, config=who.config, user_class=user_class, latency=who.latency)
    return replace(made, evaluated=who.evaluated, seats=who.seats)


def lineup_task(game_name: str, players: Sequence[GivenPlayer], overrides: Overrides) -> Task:
    game = games.load(game_name)
    require_known(overrides.settings, [game])
    return _task(game, [player_spec(given, game) for given in players], overrides, matches=1, seats=len(players))


def play_tasks(
    game_name: str, players: Sequence[GivenPlayer], overrides: Overrides, among: GivenPlayer | None = None
) -> list[Task]:
    """With `among`, each player holds one seat. A lone one gets a reference, unless that would cost money."""
    if among is None:
        return [lineup_task(game_name, players, overrides)]
    game = games.load(game_name)
    require_known(overrides.settings, [game])
    named = [player_spec(given, game) for given in players]
    task = _among(game, named, among, overrides)
    if len(named) > len(task.table.positions):
        raise InputError(
            f"{game.name} has {len(task.table.positions)} seats here, too few for {len(named)} players. "
            "Name fewer, or use `octathlon tournament`."
        )
    if len(named) > 1 or not task.players[-1].script or task.has_human or named[0].entrant.learns:
        return [task]
    return [task, *(_among(game, [who], among, overrides) for who in reference_for(named[0], REFERENCE, game))]


def one_seat_advice(task: Task) -> str | None:
    """For a line-up that gives a model or a person rival seats, or a whole side in a game made for one seat."""
    keys = [who.key for who in task.lineups[0]]
    several = next((who for who in task.lineups[0] if not who.script and keys.count(who.key) > 1), None)
    other = next((who for who in task.players if who.script), None)
    if not several or not other or (task.table.sides and not task.game_type.among_settings):
        return None
    count = keys.count(several.key)
    held = "a whole side, where it can win by knowing its own style" if task.table.sides else f"{count} rival seats"
    return f"{several.label} holds {held}. To give it one seat, write: --players {several.label} --among {other.label}"


def tournament_tasks(
    game_names: Sequence[str],
    players: Sequence[GivenPlayer],
    overrides: Overrides,
    listener: Listener,
    among: GivenPlayer | None = None,
) -> list[Task]:
    """A round robin or, with `among`, mixed tables. One game's own scripted player sits the other games out."""
    chosen, players = named_games(game_names), with_variants(players)
    require_known(overrides.settings, chosen)
    tasks = []
    for game in chosen:
        field = []
        for given in players:
            if (
                isinstance(given, str)
                and not scripted_name(game, given)
                and any(scripted_name(g, given) for g in chosen)
            ):
                listener(Notice(f"{given} does not play {game.name}."))
            else:
                field.append(player_spec(given, game))
        if len(field := _in_order(field)) < 2:
            continue
        alone = _has_one_seat(game, field[0], overrides)
        if among is None or alone:
            pairings = itertools.combinations(field, 1 if alone else 2)
            tasks += [_task(game, pairing, overrides, matches=TOURNAMENT_MATCHES) for pairing in pairings]
        else:
            task = _among(game, field, among, overrides)
            tasks.append(replace(task, matches=overrides.matches or cycle_length(len(field), task.table.positions)))
    if not tasks:
        raise InputError("a tournament needs two different players. Name more after --players.")
    return tasks


def suite_tasks(
    suite: Suite, players: Sequence[GivenPlayer], game_names: Sequence[str], overrides: Overrides, listener: Listener
) -> list[Task]:
    scenes = suite.scenes_of(game_names)
    require_known(overrides.settings, [scene.game_type for scene in scenes])
    players = with_variants(players)
    entries = [(scene, player_spec(given, scene.game_type)) for given in players for scene in scenes]
    distinct = {(id(scene), who.key): (scene, who) for scene, who in entries}
    asked = [(id(scene), task) for scene, who in distinct.values() for task in suite.tasks(scene, who, overrides)]
    # Players share a scene's reference, which may be one of them.
    references = {(scene, task.players[0].key): task for scene, task in asked if not task.players[0].evaluated}
    tasks = [task for _, task in asked if task.players[0].evaluated]
    tasks += [task for key, task in references.items() if key not in distinct]
    if overrides != Overrides():
        listener(Notice(f"with --set, --matches, --seed or --on-invalid, the results are not those of {suite.name}."))
    return tasks


def series_tasks(game_name: str, players: Sequence[GivenPlayer], series: int, overrides: Overrides) -> list[Task]:
    """Series of matches by the first player with memory, and as many by the same model without."""
    game = games.load(game_name)
    require_known(overrides.settings, [game])
    model, *opponents = (player_spec(given, game) for given in players)
    if not model.config:
        raise InputError(f"{model.label} is no model, so it cannot keep notes. Name a model first after --players.")
    for other in opponents:
        if other.entrant.learns:
            raise InputError(f"{other.label} has memory, but a curve needs opponents that do not change. Name another.")
        if other.key == _with_memory(model, False).key:
            raise InputError(
                f"without memory, {other.label} could not be told from its opponent. Copy its LLM config under "
                "another name, and play against that."
            )
    if not opponents and not _has_one_seat(game, model, overrides):
        opponents = [player_named("bot", game, [])]
    tasks: list[Task] = []
    for who in (_with_memory(model, True), _with_memory(model, False)):
        lineup = [who, *(other.as_opponent() for other in opponents)]
        task = _task(game, lineup, overrides, matches=SERIES_MATCHES, seats=len(players))
        for number in range(series):
            name = f"{task.name}, series {number + 1}" if series > 1 else task.name
            tasks.append(replace(task, name=name, seed=task.seed + number * _SEEDS_PER_SERIES))
    return tasks


def _task(
    game: type[AnyGame], players: Sequence[PlayerSpec], overrides: Overrides, *, matches: int, seats: int = 0
) -> Task:
    """`seats` asks for that many, where the game can vary them."""
    return Task(
        name=f"{game.name}: {' vs '.join(dict.fromkeys(player.label for player in players))}",
        game=game.name,
        settings=game_settings(game, settings_for(game, overrides.settings), seats, "--set"),
        players=tuple(players),
        matches=overrides.matches or matches,
        seed=overrides.seed or 0,
        on_invalid=overrides.on_invalid or "random",
    )


def _among(game: type[AnyGame], named: Sequence[PlayerSpec], among: GivenPlayer, overrides: Overrides) -> Task:
    """The table keeps its usual size, unless it must grow."""
    with under("--among"):
        filler = player_spec(among, game).as_filler()
    overrides = replace(overrides, settings={**game.among_settings, **settings_for(game, overrides.settings)})
    usual = _task(game, [named[0], filler], overrides, matches=1).table
    task = _task(game, [*named, filler], overrides, matches=1, seats=len(named) * (len(named) > len(usual.positions)))
    return replace(task, name=f"{game.name}: {', '.join(who.label for who in named)} among {filler.label}")


def _has_one_seat(game: type[AnyGame], player: PlayerSpec, overrides: Overrides) -> bool:
    return len(_task(game, [replace(player, evaluated=True, seats=())], overrides, matches=1).table.positions) == 1


def _in_order(players: Sequence[PlayerSpec]) -> list[PlayerSpec]:
    """Each once and sorted, so that the order in which they were named changes no match."""
    players = sorted({player.key: player for player in players}.values(), key=lambda player: player.label)
    for first, second in itertools.pairwise(players):
        if first.label == second.label:
            raise InputError(
                f"two different players are called {first.label!r}. Rename one of the config files, or in Python give "
                "each a `label`."
            )
    return players


def _with_memory(model: PlayerSpec, memory: bool) -> PlayerSpec:
    """The entrant as named keeps its label, and so its matches."""
    assert model.config is not None
    if model.config.memory == memory:
        return model
    label, config = (
        model.label + ("+memory" if memory else "-no-memory"),
        model.config.model_copy(update={"memory": memory}),
    )
    return PlayerSpec.of(label, config=config, user_class=model.user_class, latency=model.latency)

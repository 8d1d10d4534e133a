"""Finds games by name: our own folders, and plug-ins under the `octathlon.games` entry point."""

import functools
import pkgutil
from pathlib import Path
from typing import Any

from games._common.errors import InputError, unknown
from games._common.settings import fold
from games.game import AnyGame, Game

ENTRY_POINT_GROUP = "octathlon.games"
PUZZLES = "puzzles"
"""It loads like a game, so that puzzles are played as matches, but it is not listed as one."""
_NOT_GAMES = ("_common", "conformance", "envs", "grading")


@functools.cache
def _built_in() -> dict[str, str]:
    folders = pkgutil.iter_modules([str(Path(__file__).parent)])
    return {
        folder.name: f"games.{folder.name}:GAME" for folder in folders if folder.ispkg and folder.name not in _NOT_GAMES
    }


@functools.cache
def _plug_ins() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {fold(point.name): point.value for point in entry_points(group=ENTRY_POINT_GROUP)}


def names() -> list[str]:
    """The names of all games, plug-ins included."""
    return sorted({*_built_in(), *_plug_ins()} - {PUZZLES})


@functools.cache
def load(name: str) -> type[AnyGame]:
    """The class of the game called `name`. Nothing of a game is imported before this."""
    key = fold(name)
    if key in _built_in():
        game: type[AnyGame] = pkgutil.resolve_name(_built_in()[key])
        return game
    if key not in _plug_ins():
        raise unknown("game", name, names(), advice="A plug-in game must be installed first.")
    target = _plug_ins()[key]
    try:
        game = pkgutil.resolve_name(target)
    except Exception as error:
        raise InputError(f"the plug-in game {key!r} ({target}) fails to load: {error!r}. Mend or remove it.") from error
    if not (isinstance(game, type) and issubclass(game, Game) and getattr(game, "name", None) == key):
        raise InputError(f"the plug-in {target} must be a subclass of games.Game whose `name` is {key!r}.")
    return game


def new(name: str, /, seed: int = 0, **settings: Any) -> AnyGame:
    """Start a match of the game called `name`. The `seed`, the `settings` and the decisions rebuild it exactly."""
    game = load(name)
    checked = game.settings_type.read(settings, game.name)
    game.require_engine(checked)
    return game(seed, checked)

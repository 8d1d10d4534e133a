"""The matches that a page may ask for. It chooses only among what is offered: no file, and no other model."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field

import games
from games import InputError, Settings
from games._common.errors import unknown
from games.game import AnyGame
from games.players import scripted_names
from octathlon.paths import llm_config_folders
from octathlon.store.folder import Store
from octathlon.tasks.players import HUMAN, PlayerSpec, player_named
from octathlon.tasks.task import Task, settings_for
from octathlon.viewer.folder import installed_games
from octathlon.viewer.overview import Json

_PLAIN_TYPES = ("boolean", "integer", "number")


class MatchChoice(Settings):
    game: str
    settings: dict[str, Any] = Field(default_factory=dict)
    opponent: str = "bot"
    position: int | None = Field(default=None, ge=0)
    """With none, the person takes each in turn from match to match."""
    latency: float = Field(default=0.5, ge=0, le=3600)
    """In real time, the seconds charged to every seat for each answer."""


class Lobby:
    def __init__(self, models: Sequence[str], settings: Mapping[str, Any], name: str | None) -> None:
        self._settings = settings
        self._human = PlayerSpec.of(name or HUMAN, latency=None)
        offered = installed_games() if models else []
        bots = {script for game in offered for script in scripted_names(game)}
        named = (player_named(model, None, llm_config_folders()) for model in models if model not in bots)
        self.models = {who.label: who for who in named}
        if any(who.config is None for who in self.models.values()):
            raise InputError("--players: names your opponents. To choose your own name, use --name.")

    def games(self) -> list[Json]:
        return [
            {"name": game.name, "title": game.title, "opponents": self._opponents(game), "settings": self._form(game)}
            for game in installed_games()
        ]

    def table(self, choice: MatchChoice) -> Json:
        game = games.load(choice.game)
        settings = self._settings_of(game, choice)
        game.require_engine(settings)
        table = game.table_for(settings)
        return {"positions": list(table.positions), "real_time": table.real_time, "simulated": table.simulated}

    def task(self, choice: MatchChoice, store: Store) -> tuple[Task, str]:
        """The first such match that is not finished, and its id. So one that was left is taken up again."""
        game = games.load(choice.game)
        settings = self._settings_of(game, choice)
        table = game.table_for(settings)
        if choice.opponent not in self._opponents(game):
            raise InputError(
                f"{unknown('opponent', choice.opponent, self._opponents(game))} "
                "A model must be named after `octathlon view --players`."
            )
        latency = choice.latency if table.real_time else None
        rival = (self.models.get(choice.opponent) or player_named(choice.opponent, game, [])).paced(latency)
        others = (rival.as_opponent(),) if len(table.positions) > 1 else ()
        store.refresh()
        for number in itertools.count():
            position = number % len(table.positions) if choice.position is None else choice.position
            entries = (replace(self._human.paced(latency), seats=(position,)), *others)
            task = Task(f"{game.name} in the browser", game.name, settings, entries, seed=number)
            match_id = next(task.specs())[1].match_id
            if not store.has(match_id):
                break
        return task, match_id

    def _opponents(self, game: type[AnyGame]) -> list[str]:
        return list(dict.fromkeys(["bot", *scripted_names(game), *self.models]))

    def _settings_of(self, game: type[AnyGame], choice: MatchChoice) -> Settings:
        offered = {field["name"]: field for field in self._form(game)}
        for name, value in choice.settings.items():
            if name not in offered:
                raise unknown("setting", name, offered)
            options = offered[name]["options"]
            if options and value not in options:
                raise InputError(f"{name}: needs one of {', '.join(map(str, options))}.")
            if not options and not isinstance(value, int | float):
                raise InputError(f"{name}: needs a number.")
        return game.settings_type.read(settings_for(game, self._settings) | choice.settings, game.name)

    def _form(self, game: type[AnyGame]) -> list[Json]:
        """Only switches, numbers and fixed choices, since free text might name a file."""
        defaults = game.settings_type.model_construct().__dict__ | settings_for(game, self._settings)
        fields = []
        for name, schema in game.settings_type.model_json_schema().get("properties", {}).items():
            kinds, value = schema.get("anyOf", [schema]), defaults.get(name)
            options = [one for kind in kinds for one in kind.get("enum", [kind["const"]] if "const" in kind else [])]
            if (value in options) if options else (schema.get("type") in _PLAIN_TYPES and value is not None):
                bounds = {"min": schema.get("minimum"), "max": schema.get("maximum")}
                fields.append({"name": name, "value": value, "options": options, **bounds})
        return fields

"""The matches that a page may ask for. It chooses only among what is offered: no file, and no other model."""

import itertools
import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

import games
from agent_eval.records.trajectory import digest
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
from octathlon.viewer.play.settings_form import settings_form, with_titles


class MatchChoice(Settings):
    game: str
    settings: dict[str, Any] = Field(default_factory=dict)
    opponent: str = "bot"
    position: int | None = Field(default=None, ge=0)
    """With none, the person takes each in turn from match to match."""
    latency: float = Field(default=0.5, ge=0, le=3600)
    """In real time, the seconds charged to every seat for each answer."""


@dataclass(frozen=True)
class ChosenMatch:
    choice: MatchChoice
    number: int
    """Among the matches of that choice."""
    task: Task
    match_id: str

    @property
    def handle(self) -> str:
        """What a page calls it, since its id holds its seed."""
        return digest(self.match_id)


class Lobby:
    def __init__(self, models: Sequence[str], settings: Mapping[str, Any], name: str | None) -> None:
        self._settings, self._name = settings, name
        self._human = PlayerSpec.of(name or HUMAN, latency=None)
        offered = installed_games() if models else []
        bots = {script for game in offered for script in scripted_names(game)}
        named = {model: player_named(model, None, llm_config_folders()) for model in models if model not in bots}
        self.models = {who.label: who for who in named.values()}
        self._written = {who.label: model for model, who in named.items()}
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

    def first_unfinished(self, choice: MatchChoice, store: Store) -> ChosenMatch:
        """So the same choice takes up a match that was left."""
        matches = (self.numbered(choice, number) for number in itertools.count())
        return next(match for match in matches if not store.has(match.match_id))

    def numbered(self, choice: MatchChoice, number: int) -> ChosenMatch:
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
        position = number % len(table.positions) if choice.position is None else choice.position
        entries = (replace(self._human.paced(latency), seats=(position,)), *others)
        task = Task(f"{game.name} in the browser", game.name, settings, entries, seed=number)
        return ChosenMatch(choice, number, task, next(task.specs())[1].match_id)

    def flags(self, choice: MatchChoice) -> str:
        """Those with which a server offers the same match."""
        given = settings_for(games.load(choice.game), self._settings)
        pairs = [f"{key}={value if isinstance(value, str) else json.dumps(value)}" for key, value in given.items()]
        flags = ["--name", self._name] if self._name else []
        flags += ["--players", self._written[choice.opponent]] if choice.opponent in self._written else []
        return shlex.join(flags + (["--set", *pairs] if pairs else []))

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
                raise InputError(f"{offered[name]['title']} needs a number.")
        try:
            return game.settings_type.read(settings_for(game, self._settings) | choice.settings)
        except InputError as error:
            raise InputError(with_titles(str(error), game.settings_type)) from None

    def _form(self, game: type[AnyGame]) -> list[Json]:
        return settings_form(game.settings_type, settings_for(game, self._settings))

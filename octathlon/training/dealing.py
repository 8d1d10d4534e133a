"""From the arguments of `chat_env` to the match that each seed deals."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, Literal

from pydantic import Field

import games
from agent_eval.records.trajectory import Entrant
from agent_manager.agent.options import AgentOptions
from games import InputError, Settings
from games._common.errors import under
from games._common.settings import fold
from games.puzzles.files import SHIPPED, read_puzzles
from games.puzzles.making import fresh_puzzles
from games.puzzles.match import PuzzleMatch
from games.puzzles.puzzle import Puzzle, finder_of
from octathlon.tasks.lineups import GivenPlayer, player_spec
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.suites import Suite
from octathlon.tasks.task import MatchSpec, OnInvalid, Overrides, Task

SELF = "self"
USUAL_OPPONENT = "bot"
_ANY_SEAT = "any"
_POLICY = PlayerSpec(Entrant(label="the policy", fingerprint="policy", kind="model", config={}))
_BEYOND_TEXT = ("tools", "vision", "memory", "agent")


def is_policy(who: PlayerSpec) -> bool:
    return who.is_model and not who.config


class Arguments(Settings):
    reward: Literal["result", "grade"] = "result"
    seat: int | str | None = None
    agent: dict[str, Any] = Field(default_factory=dict)
    scenes: str | Path | None = None
    puzzles: bool | list[Puzzle] = False
    latency: float | None = Field(default=None, ge=0, le=3600)
    on_invalid: OnInvalid | None = None
    suite_seeds: bool = False


class Dealer:
    """It checks everything as it is made, so that no mistake waits for the middle of a training run."""

    def __init__(self, game: str, opponent: GivenPlayer, arguments: Arguments, settings: Mapping[str, Any]) -> None:
        self.game = games.load(game)
        self.arguments = arguments
        self.options = _agent_options(arguments.agent)
        self._tasks: Sequence[Task] = ()
        self._puzzles: Sequence[Puzzle] = ()
        given = [name for name, value in arguments if value != getattr(Arguments(), name)]
        given += ["opponent"] * (opponent != USUAL_OPPONENT)
        if arguments.puzzles is not False:
            _refuse([*settings, *(name for name in given if name not in ("puzzles", "agent"))], "puzzles")
            self._puzzles = self._own_puzzles()
        elif arguments.scenes:
            _refuse([name for name in given if name in ("opponent", "seat", "latency")], "scenes")
            self._tasks = self._scenes_of(Suite.named(str(arguments.scenes)), settings)
        else:
            self._tasks = [self._task(opponent, settings)]
        for task in self._tasks:
            self._require_playable(task)

    @property
    def models(self) -> list[PlayerSpec]:
        """The opponents that cost money."""
        return [who for task in self._tasks for who in task.players if who.config]

    def deal(self, seed: int) -> MatchSpec:
        if not self._tasks:
            puzzle = self._puzzles[seed % len(self._puzzles)] if self._puzzles else _fresh_puzzle(self.game.name, seed)
            settings = {"puzzle": puzzle.model_dump(mode="json")}
            return MatchSpec(str(seed), PuzzleMatch.name, settings, puzzle.number, (_POLICY,), "forfeit")
        rng = Random(f"table/{seed}")
        task = rng.choice(self._tasks)
        lineup = rng.choice([lineup for lineup in task.lineups_on(seed) if any(map(is_policy, lineup))])
        return MatchSpec(str(seed), task.game, task.settings.model_dump(mode="json"), seed, lineup, task.on_invalid)

    def _own_puzzles(self) -> list[Puzzle]:
        """Those that were handed over, or none if each is to be made afresh."""
        finder_of(self.game)
        self.game.require_engine(self.game.settings_type())
        if isinstance(given := self.arguments.puzzles, bool):
            return []
        if not (own := [puzzle for puzzle in given if puzzle.game == self.game.name]):
            raise InputError(f"puzzles: holds none of {self.game.name}. Add some, or write `puzzles=True`.")
        for puzzle in own:
            puzzle.require_current()
        return own

    def _scenes_of(self, suite: Suite, settings: Mapping[str, Any]) -> list[Task]:
        if suite.notes and "notes" not in self.options.model_fields_set and not self.options.conversation:
            self.options = self.options.model_copy(update={"notes": True})
        if not (scenes := [scene for scene in suite.scenes if scene.game_type is self.game]):
            held = ", ".join(dict.fromkeys(scene.game for scene in suite.scenes))
            raise InputError(f"scenes: {suite.name} has none of {self.game.name}. Its games are: {held}.")
        scenes = [scene.model_copy(update={"settings": scene.settings | dict(settings)}) for scene in scenes]
        overrides = Overrides(on_invalid=self.arguments.on_invalid)
        tasks = (task for scene in scenes for task in suite.tasks(scene, _POLICY, overrides))
        return [task for task in tasks if any(map(is_policy, task.players))]

    def _task(self, opponent: GivenPlayer, given: Mapping[str, Any]) -> Task:
        game, seat = self.game, self.arguments.seat
        settings = game.settings_type.read({**game.among_settings, **given}, game.name)
        table = game.table_for(settings)
        if len(table.positions) == 1 and opponent != USUAL_OPPONENT:
            raise InputError(f"opponent: {game.name} has one seat here, and its settings choose the enemy. Drop it.")
        if self.arguments.latency is not None and not table.real_time:
            raise InputError(f"latency: {game.name} does not run in real time with these settings. Drop it.")
        if len(table.positions) == 1 or (isinstance(opponent, str) and fold(opponent) == SELF):
            _refuse(["seat"] * (seat is not None), "a policy that holds every seat")
            players = [_POLICY]
        else:
            with under("opponent"):
                other = _checked_opponent(player_spec(opponent, game))
            if fold(seat) == _ANY_SEAT or (seat is None and len(table.positions) > 2):
                players = [_POLICY, other.as_filler()]
            else:
                players = [replace(_POLICY, seats=(seat or 0,)), other.as_opponent()]
        paced = tuple(who.paced(self.arguments.latency) for who in players)
        return Task(game.name, game.name, settings, paced, on_invalid=self.arguments.on_invalid or "random")

    def _require_playable(self, task: Task) -> None:
        self.game.require_engine(task.settings)
        if self.arguments.reward != "grade":
            return
        if task.table.external:
            raise InputError(f"reward: {task.game} cannot be graded on the engine {task.table.engine!r}. Use 'result'.")
        if task.on_invalid == "forfeit":
            raise InputError("on_invalid: no grade is above 0, so a forfeit would pay. Use 'random'.")


def _agent_options(given: Mapping[str, Any]) -> AgentOptions:
    options = AgentOptions.read(given, "agent")
    if name := next((name for name in _BEYOND_TEXT if getattr(options, name)), None):
        raise InputError(f"agent: `{name}` needs more than the text messages of one match. Drop it.")
    with under("agent"):
        return options.loaded(Path())


def _checked_opponent(who: PlayerSpec) -> PlayerSpec:
    if who.program or who.entrant.kind == "human" or who.entrant.learns or who.seats:
        raise InputError(f"needs a scripted player, a class, a model with no `memory` or `seat`, or {SELF!r}.")
    return who


def _refuse(names: Sequence[str], beside: str) -> None:
    if names:
        raise InputError(f"{names[0]}: does not go with {beside}. Drop it.")


def _fresh_puzzle(game: str, seed: int) -> Puzzle:
    """Two matches can reach one position, so a new seed alone would not keep the shipped puzzles out."""
    return next(puzzle for puzzle in fresh_puzzles(game, seed) if puzzle.check not in _shipped_checks())


@functools.cache
def _shipped_checks() -> frozenset[str]:
    return frozenset(puzzle.check for puzzle in read_puzzles(SHIPPED))

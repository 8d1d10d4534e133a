"""One call of `play`, `tournament` or `run`: its checked arguments, and how it is carried out."""

import asyncio
import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from agent_manager.config import folded_keys
from agent_manager.providers.config import DOTENV
from games import InputError, Settings
from games._common.errors import brief
from octathlon.api.arguments import Names, StrPath, as_list, paths_in
from octathlon.api.display import default_listener
from octathlon.api.experiment import Estimate, Experiment, RunOptions, RunReport, read_dotenv
from octathlon.api.flags import errors_naming_arguments, naming_arguments
from octathlon.api.results import Results
from octathlon.blocking import follow
from octathlon.events import Event, Listener, Notice
from octathlon.paths import DEFAULT_OUTPUT
from octathlon.store.folder import Store
from octathlon.tasks import lineups, selection
from octathlon.tasks.lineups import GivenPlayer
from octathlon.tasks.suites import Suite
from octathlon.tasks.task import MAX_MATCHES, OnInvalid, Overrides, Task

Players = GivenPlayer | Iterable[GivenPlayer]


class RunError(RuntimeError):
    """Some matches could not be finished. Every reply is saved, and the same call goes on from there."""

    results: Results
    """The matches that did finish."""

    def __init__(self, message: str, results: Results) -> None:
        super().__init__(message)
        self.results = results

    def __reduce__(self) -> tuple[type["RunError"], tuple[str, Results]]:
        return RunError, (str(self), self.results)


class RunRequest(Settings):
    matches: int | None = Field(default=None, ge=1, le=MAX_MATCHES)
    seed: int | None = Field(default=None, ge=0, le=10**15)
    settings: dict[str, Any] = Field(default_factory=dict)
    output: Path | None = None
    dry_run: bool = False
    reasoning_tokens: int | None = Field(default=None, ge=0, le=10**6)
    repeats: int = Field(default=1, ge=1, le=100)
    on_invalid: OnInvalid | None = None
    budget_usd: float | None = Field(default=None, ge=0, le=10**9)
    workers: int | None = Field(default=None, ge=1, le=256)
    concurrency: int | None = Field(default=None, ge=1, le=10_000)
    ray_address: str | None = None
    wandb: bool = False
    weave: bool = False
    on_event: Listener | None = None

    @field_validator("on_event")
    @classmethod
    def _not_async(cls, listener: Listener | None) -> Listener | None:
        if inspect.iscoroutinefunction(listener):
            raise ValueError("is never awaited. Give a plain function.")
        return listener

    @property
    def overrides(self) -> Overrides:
        return Overrides(folded_keys(self.settings, "settings"), self.matches, self.seed, self.on_invalid)

    @property
    def run_options(self) -> RunOptions:
        """The process outlives an interrupt, so it can wait for every reply that has been paid for."""
        chosen = self.model_dump(include={"workers", "concurrency", "budget_usd", "ray_address", "wandb", "weave"})
        return RunOptions(**chosen, wind_down_seconds=math.inf)

    @property
    def folder(self) -> Path | None:
        return self.output and self.output.expanduser()

    def experiment(self, tasks: list[Task], suite: Suite | None = None) -> Experiment:
        return Experiment(tasks, Store(self.folder or DEFAULT_OUTPUT), self.run_options, suite)


Planner = Callable[[RunRequest, Listener], Experiment]


def carry_out(planner: Planner, **arguments: object) -> Results | Estimate:
    request = RunRequest.read(arguments)
    return follow(lambda send: _carried_out(planner, request, send), request.on_event or default_listener())


async def carry_out_async(planner: Planner, **arguments: object) -> Results | Estimate:
    request = RunRequest.read(arguments)
    listener = request.on_event or default_listener()
    failures: list[Exception] = []

    def guarded(event: Event) -> None:
        """An error here must not pass for a match's crash. It stops the run, and is raised afterwards."""
        try:
            if not failures:
                listener(event)
        except Exception as error:
            failures.append(error)
            running.cancel()

    running = asyncio.ensure_future(_carried_out(planner, request, guarded))
    try:
        return await running
    finally:
        if failures:
            raise failures[0]


async def _carried_out(planner: Planner, request: RunRequest, send: Listener) -> Results | Estimate:
    """It runs as a task of its own, so `DOTENV` is set for this call alone."""

    def listener(event: Event) -> None:
        send(replace(event, message=naming_arguments(event.message)) if isinstance(event, Notice) else event)

    with errors_naming_arguments():
        DOTENV.set(read_dotenv())
        experiment = planner(request, listener).repeated(request.repeats)
        classes = {who.key: who.user_class for task in experiment.tasks for who in task.players if who.user_class}
        if request.ray_address or (request.workers or 1) > 1:
            for user_class in classes.values():
                user_class.require_portable()
        try:
            if request.dry_run:
                return await experiment.estimate(request.reasoning_tokens)
            report = await experiment.play(listener)
        finally:
            for user_class in classes.values():
                user_class.note_played()
    if report.interrupted:
        raise asyncio.CancelledError
    return _concluded(experiment, report, listener)


def _concluded(experiment: Experiment, report: RunReport, listener: Listener) -> Results:
    """Reaching the budget is what the caller asked for, so it is no error."""
    results = experiment.results()
    if any(cause != "budget" for cause, _ in report.stopped):
        advice = "Every reply so far is saved: make the same call again to go on."
        raise RunError(naming_arguments(" ".join([*report.problems(), advice])), results)
    for problem in report.problems():
        listener(Notice(f"{problem} To go on, make the same call again with a higher --budget-usd."))
    return results


def line_up(game: str, players: Players, among: GivenPlayer | None) -> Planner:
    def plan(request: RunRequest, listener: Listener) -> Experiment:
        if not isinstance(game, str):
            raise InputError(f"game: needs one name, not {brief(game)}. For several games, use `tournament`.")
        return request.experiment(lineups.play_tasks(game, _players(players), request.overrides, among))

    return plan


def round_robin(games: Names, players: Players, among: GivenPlayer | None) -> Planner:
    def plan(request: RunRequest, listener: Listener) -> Experiment:
        if not (names := as_list(games)):
            raise InputError("games: is empty. Name at least one, or 'all'.")
        tasks = lineups.tournament_tasks(names, _players(players), request.overrides, listener, among)
        return request.experiment(tasks)

    return plan


def tasks_or_suite(
    tasks: StrPath | Iterable[StrPath], suite: StrPath | None, players: Players, games: Names
) -> Planner:
    def plan(request: RunRequest, listener: Listener) -> Experiment:
        paths = paths_in(tasks, "tasks")
        if bool(paths) == bool(suite):
            raise InputError("run needs task files or a suite, as in run(suite='lite-v2', players=['bot']). Give one.")
        if suite:
            chosen = Suite.named(str(suite))
            planned = lineups.suite_tasks(chosen, _players(players), as_list(games), request.overrides, listener)
            return request.experiment(planned, chosen)
        if as_list(players) or as_list(games):
            raise InputError("`players` and `games` go with `suite`. A task file names its own.")
        files = selection.read_selected(paths, [], None, request.overrides, listener)
        return Experiment.of_files(files, paths, request.folder, request.run_options)

    return plan


def _players(given: Players) -> list[GivenPlayer]:
    if not (players := as_list(given)):
        raise InputError("players: is empty. Name at least one, as in ['openai:gpt-6-luna', 'bot'].")
    return players

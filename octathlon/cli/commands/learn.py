"""`octathlon learn`: series of matches by a model with memory, and as many by the same model without."""

import argparse
from dataclasses import replace

import games
from agent_eval.ratings.learning import curves
from games import InputError
from octathlon.cli.commands import playing
from octathlon.cli.commands.curve import show_curves
from octathlon.paths import llm_config_folders
from octathlon.tasks.players import PlayerSpec, player_named
from octathlon.tasks.task import Task

DEFAULT_MATCHES = 20
_SEEDS_PER_SERIES = playing.MAX_MATCHES
_SUFFIX = "+memory"


def run(args: argparse.Namespace) -> int:
    game = games.load(args.game)
    playing.require_known(playing.settings_given(args.set), [game])
    model, *opponents = (player_named(name, game, llm_config_folders()) for name in args.players)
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
    matches = args.matches or DEFAULT_MATCHES
    alone = playing.task_for(game, [model], args, matches=matches)
    if not opponents and len(alone.table.positions) > 1:
        opponents = [player_named("bot", game, [])]
    tasks: list[Task] = []
    for who in (_with_memory(model, True), _with_memory(model, False)):
        task = playing.task_for(game, [who, *opponents], args, matches=matches, seats=len(args.players))
        task = replace(task, players=(who, *(other.as_opponent() for other in opponents)))
        for number in range(args.series):
            name = f"{task.name}, series {number + 1}" if args.series > 1 else task.name
            tasks.append(replace(task, name=name, seed=task.seed + number * _SEEDS_PER_SERIES))
    store, outcome = playing.play_tasks(tasks, args)
    if outcome is None:
        return 0
    show_curves(curves(playing.summaries_of(store, outcome)))
    return playing.conclude(store, outcome)


def _with_memory(model: PlayerSpec, memory: bool) -> PlayerSpec:
    """The entrant as named keeps its label, and so its matches."""
    assert model.config is not None
    if model.config.memory == memory:
        return model
    label = model.label + (_SUFFIX if memory else "-no-memory")
    return PlayerSpec.of(label, config=model.config.model_copy(update={"memory": memory}), latency=model.latency)

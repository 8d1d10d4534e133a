"""`octathlon doctor`: what is ready here. It calls a model only if one is named."""

import argparse
import os
import platform
from pathlib import Path

import games
from agent_eval.records.trajectory import total_cost
from agent_manager.agent.stand_in import StandIn
from agent_manager.config import LLMConfig, config_names
from agent_manager.providers import PROVIDERS
from agent_manager.providers.model_names import is_retired, retirement, same_model
from agent_manager.trials import Trial, try_each_game
from games import InputError
from games._common.wording import dollars
from games.players import scripted_names
from octathlon import __version__
from octathlon.cli.console import say
from octathlon.cli.interrupts import complete
from octathlon.cli.playing import load_dotenv
from octathlon.paths import llm_config_folders
from octathlon.tasks.lineups import player_spec, with_variants
from octathlon.tasks.players import player_named


def doctor(args: argparse.Namespace) -> int:
    load_dotenv()
    folders = llm_config_folders()
    named = [player_spec(name, None).with_key() for name in with_variants(args.players)]
    say(f"Octathlon {__version__}, Python {platform.python_version()}, {platform.system()}")
    say("\nGames", "bold")
    for name in games.names():
        say(f"  {name}: {_game_status(name)}")
    say(f"\nKeys, from the environment{' and .env' if Path('.env').is_file() else ''}", "bold")
    for variable in dict.fromkeys(provider.key_env for provider in PROVIDERS.values() if provider.key_env):
        say(f"  {variable}: {'set' if os.environ.get(variable, '').strip() else 'not set'}")
    say("\nLLM configs", "bold")
    for name, path in sorted(config_names(folders).items()):
        say(f"  {name}: {_config_status(path, folders)}")
    models = {who.label: who.config for who in named if who.config}
    if models:
        say("\nTrial calls: one real form of each game that is ready", "bold")
    worked = [_try_model(label, config) for label, config in models.items()]
    return 0 if all(worked) else 1


def _game_status(name: str) -> str:
    try:
        game = games.load(name)
        settings = game.settings_type.read({})
        game.require_engine(settings)
    except InputError as error:
        return f"not ready: {error}"
    simulator = " on the simulator" if game.table_for(settings).simulated else ""
    return f"ready{simulator}; scripted players: {', '.join(scripted_names(game))}"


def _config_status(path: Path, folders: list[Path]) -> str:
    retiring = ""
    try:
        who = player_named(str(path), None, folders)
        assert who.config is not None
        if day := retirement(name := who.config.model_name):
            retiring = f"{name} {'was retired' if is_retired(name) else 'retires'} on {day}; "
        who.with_key()
    except InputError as error:
        return retiring + str(error).removeprefix(f"{path.stem}: ")
    if who.config.agent == f"{StandIn.__module__}:{StandIn.__name__}":
        return "a test double, which calls no model"
    return f"{retiring}{name} through {who.config.provider_name}{'' if who.config.price_known() else '; price unknown'}"


def _try_model(label: str, config: LLMConfig) -> bool:
    trials = complete(try_each_game(config))
    worked = all(trial.worked for trial in trials)
    cost = dollars(total_cost(trial.reply.cost_usd for trial in trials if trial.reply))
    say(f"  {label}: {'works' if worked else 'failed'}, cost {cost}")
    for trial in trials:
        say(f"    {trial.game}: {_outcome(trial, config)}")
    return worked


def _outcome(trial: Trial, config: LLMConfig) -> str:
    if (reply := trial.reply) is None:
        return trial.problem
    notes = [f"answered in {reply.latency:.1f} s", trial.problem or "the move is legal"]
    if reply.model and not same_model(config.model_name, reply.model):
        notes.append(f"{reply.model} answered in place of {config.model_name}")
    if reply.dropped:
        notes.append(f"it refuses {', '.join(reply.dropped)}")
    return "; ".join(notes)

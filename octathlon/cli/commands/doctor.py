"""`octathlon doctor`: what is ready here. It calls a model only if one is named."""

import argparse
import os
import platform
from pathlib import Path

import games
from agent_manager.calls import Message, ProviderFault, Request, SetupFault
from agent_manager.config import LLMConfig, config_names
from agent_manager.providers import PROVIDERS, connect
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

_GREETING = Request("This is a connection test.", (Message("user", "Reply with the word: ready"),))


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
    trials = {who.label: complete(_trial(who.config)) for who in named if who.config}
    if trials:
        say("\nTrial calls", "bold")
    for label, (_, report) in trials.items():
        say(f"  {label}: {report}")
    return 0 if all(worked for worked, _ in trials.values()) else 1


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
    try:
        config = player_named(str(path), None, folders).with_key().config
    except InputError as error:
        return str(error).removeprefix(f"{path.stem}: ")
    assert config is not None
    return f"{config.model_name} through {config.provider_name}{'' if config.price_known() else '; price unknown'}"


async def _trial(config: LLMConfig) -> tuple[bool, str]:
    client = connect(config)
    try:
        reply = await client.complete(_GREETING)
    except (SetupFault, ProviderFault) as fault:
        return False, f"failed: {fault}"
    finally:
        await client.aclose()
    dropped = f"; it refuses {', '.join(reply.dropped)}" if reply.dropped else ""
    return True, f"{reply.model} answered in {reply.latency:.1f} s, cost {dollars(reply.cost_usd)}{dropped}"

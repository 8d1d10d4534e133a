"""`octathlon init` and `create-yaml`, which write a user's starter files and task files."""

import argparse
import os
import shutil
from pathlib import Path

import games
from agent_manager.config import find_config
from agent_manager.providers import PROVIDERS
from games import InputError
from games._common.wording import counted
from octathlon.cli.console import say, warn
from octathlon.files import replace_file
from octathlon.paths import llm_config_folders, shipped_configs
from octathlon.tasks.base_files import BASE_FOLDER, as_written, tasks_from
from octathlon.tasks.files import (
    DEFAULT_TASK_FOLDER,
    task_text,
)
from octathlon.tasks.players import each_variant

_KEYS = Path(".env")
_MODEL = Path("configs/llm_configs/my-model.yaml")
_TASK = DEFAULT_TASK_FOLDER / "first-task.yaml"
_BASE_FILES = DEFAULT_TASK_FOLDER.parent / BASE_FOLDER

_MODEL_TEXT = f"""\
# An LLM config. Its file's stem is the player's name, as in `octathlon play dominion --players my-model bot`.
provider: openai    # or {", ".join(name for name in PROVIDERS if name != "openai")}
model_name: gpt-6-luna
max_tokens: 16000    # Reasoning counts against this, so leave it room.
# api_url: http://localhost:8000/v1    # a server of your own; with `provider: compatible` it gets no vendor's key
# price: {{input: 0.15, output: 0.6}}    # dollars per million tokens, for a model whose price is not known
"""
_TASK_TEXT = """\
# A task: one game, its players, and how many matches. The players change seats on each seed.
game:
  game_name: dominion    # `octathlon doctor` lists the games. The other keys here are that game's settings.
  kingdom: first_game
agent:
  - player: my-model
  - player: bot
    evaluated: false
eval:
  num_matches: 2
  seed: 0
"""


def init(args: argparse.Namespace) -> int:
    variables = dict.fromkeys(provider.key_env for provider in PROVIDERS.values() if provider.key_env)
    keys = ["# Fill in the providers that you use, and keep this file out of version control."]
    files = {
        _KEYS: "\n".join([*keys, *(f"{variable}=" for variable in variables), ""]),
        Path(".gitignore"): f"{_KEYS}\n",
        _MODEL: _MODEL_TEXT,
        _TASK: _TASK_TEXT,
    }
    for folder in (folder for path in files for folder in path.parents):
        if os.path.lexists(folder) and not folder.is_dir():
            raise InputError(f"{folder}: is not a folder. Rename it, or run `octathlon init` somewhere else.")
    for path, text in files.items():
        if _claim(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600 if path == _KEYS else 0o666, exist_ok=False)
            path.write_text(text, encoding="utf-8")
    # All or none: each file added to the user's own would become a task that costs money.
    if _claim(_BASE_FILES):
        shutil.copytree(shipped_configs() / BASE_FOLDER, _BASE_FILES, copy_function=shutil.copyfile)
    say(f"\nName a model in {_MODEL}, and put its key in {_KEYS}.")
    say(f"Price the task with: octathlon run {_TASK} --dry-run")
    say(f"Price the short benchmark with: octathlon run --suite lite-v2 --players {_MODEL.stem} --dry-run")
    return 0


def _claim(path: Path) -> bool:
    """Say what becomes of this path, and whether it is ours to write. A link to nowhere is the user's too."""
    free = not os.path.lexists(path)
    say(f"Writing {path}" if free else f"Keeping your {path}")
    return free


def create_yaml(args: argparse.Namespace) -> int:
    own = DEFAULT_TASK_FOLDER.parent / BASE_FOLDER
    base = args.base or (own if own.is_dir() else shipped_configs() / BASE_FOLDER)
    output = args.output or DEFAULT_TASK_FOLDER
    base_folder = base if base.is_dir() else base.parent
    if output.resolve() == base_folder.resolve():
        raise InputError(f"--output {output}: holds the base files. Choose another folder.")
    folders = list(dict.fromkeys([*llm_config_folders(output)[:1], *llm_config_folders(base_folder)]))
    models = [as_written(model, folders) for name in args.players for model in each_variant(name, folders)]
    opponent = args.opponent and as_written(args.opponent, folders)
    tasks = tasks_from(base, models, opponent, {games.load(name).name for name in args.games}, folders)
    for name, sections in tasks.items():
        if args.dry_run:
            say(name)
        else:
            replace_file(output / f"{name}.yaml", task_text(sections).encode())
    for model in models:
        found = find_config(model, Path(), folders)
        if found and not find_config(model, output, llm_config_folders(output)):
            warn(f"a run will not find {found}. Copy it to {llm_config_folders(output)[0]}.")
    say(f"{'Would write' if args.dry_run else 'Wrote'} {counted(len(tasks), 'task file')} to {output}.")
    if not args.dry_run:
        say(f"Price them with: octathlon run {output} --dry-run")
    return 0

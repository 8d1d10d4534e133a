"""`octathlon create-yaml`: task files from base files and a list of models."""

import argparse
import re
from pathlib import Path

import games
from agent_manager.config import find_config
from games import InputError
from games._common.wording import counted
from games._common.yaml_files import read_yaml
from octathlon.cli.console import say, warn
from octathlon.paths import llm_config_folders, replace_file, shipped_configs
from octathlon.tasks.base_files import spelt_as, with_names, with_players
from octathlon.tasks.dsgbench.dialect import Sections
from octathlon.tasks.files import (
    DEFAULT_TASK_FOLDER,
    build_tasks,
    sections_of,
    task_text,
    under,
    with_files_from,
    yaml_below,
)
from octathlon.tasks.players import each_variant

BASE_FOLDER = "eval_config_base"


def run(args: argparse.Namespace) -> int:
    own = DEFAULT_TASK_FOLDER.parent / BASE_FOLDER
    base = args.base or (own if own.is_dir() else shipped_configs() / BASE_FOLDER)
    output = args.output or DEFAULT_TASK_FOLDER
    base_folder = base if base.is_dir() else base.parent
    if output.resolve() == base_folder.resolve():
        raise InputError(f"--output {output}: holds the base files. Choose another folder.")
    folders = list(dict.fromkeys([*llm_config_folders(output)[:1], *llm_config_folders(base_folder)]))
    models = [_as_written(model, folders) for name in args.players for model in each_variant(name, folders)]
    opponent = args.opponent and _as_written(args.opponent, folders)
    tasks = _tasks(base, models, opponent, {games.load(name).name for name in args.games}, folders)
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


def _tasks(
    base: Path, models: list[str], opponent: str | None, wanted: set[str], folders: list[Path]
) -> dict[str, Sections]:
    """By name, a task for each model and each base file of the `wanted` games, or of all if none is."""
    tasks: dict[str, Sections] = {}
    for path in yaml_below(base) if base.is_dir() else [base]:
        data = read_yaml(path)
        with under(str(path)):
            for model in dict.fromkeys(models):
                sections = with_players(sections_of(data), path.name, model, opponent)
                sections["game"] = with_files_from(path.parent.resolve(), sections["game"])
                task, *others = build_tasks(sections, name=path.stem, folder=path.parent, folders=folders).tasks
                if others:
                    raise InputError("the opponent has variants. Name one of them with --opponent.")
                if not wanted or task.game in wanted:
                    sections = spelt_as(data, with_names(sections, path.name, task))
                    name = re.sub(r"[^\w.@+-]+", "-", str(sections["eval"]["weave_prj_name"])).lstrip(".")
                    if tasks.setdefault(name, sections) != sections:
                        raise InputError(f"two tasks would be called {name}. Put the model and the scene in the name.")
    if not tasks:
        raise InputError(f"{base}: has no base file for {', '.join(sorted(wanted))}.")
    return tasks


def _as_written(name: str, folders: list[Path]) -> str:
    """A config is named by its file, as in DSGBench's tasks."""
    found = find_config(name, Path(), folders)
    return found.name if found and Path(name).name == name else name

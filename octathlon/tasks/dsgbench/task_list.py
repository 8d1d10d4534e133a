"""The `TASKS` of a `tasks_config.py`. The file is parsed and never run."""

import ast
import os
import warnings
from pathlib import Path

from games import InputError
from games._common.yaml_files import MAX_BYTES

NAME = "tasks_config.py"
_PLAIN = 'Write it once, as plain text: TASKS = {"name": "file.yaml", ...}.'


def find_task_list(task_folder: Path) -> Path | None:
    """Where DSGBench keeps it: two levels above the task files."""
    path = Path(os.path.normpath(task_folder / os.pardir / os.pardir / NAME))
    return path if path.is_file() else None


def read_task_list(path: Path) -> dict[str, str]:
    """Each task's name and file."""
    with path.open("rb") as file:
        source = file.read(MAX_BYTES + 1)
    if len(source) > MAX_BYTES:
        raise InputError(f"{path}: is over the limit of {MAX_BYTES:,} bytes. Is this the right file?")
    try:
        with warnings.catch_warnings(action="ignore"):  # Windows paths are full of invalid escapes.
            module = ast.parse(source)
    except SyntaxError as error:  # Only the message: the line itself may hold a key.
        raise InputError(f"{path}, line {error.lineno or 1}: is not valid Python in UTF-8: {error.msg}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{path}: is not plain Python text. Save it as UTF-8.") from None
    mentions = [node for node in ast.walk(module) if isinstance(node, ast.Name) and node.id == "TASKS"]
    values = [
        node.value
        for node in module.body
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
        if any(target in mentions for target in (node.targets if isinstance(node, ast.Assign) else [node.target]))
    ]
    if not values:
        raise InputError(f"{path}: has no TASKS. {_PLAIN}")
    try:
        tasks = ast.literal_eval(values[-1]) if len(mentions) == len(values) else None
    except (ValueError, TypeError):
        tasks = None
    if not isinstance(tasks, dict) or not all(isinstance(text, str) for pair in tasks.items() for text in pair):
        raise InputError(f"{path}: TASKS is built or used by code, and this file is never run. {_PLAIN}")
    if not tasks:
        raise InputError(f"{path}: TASKS is empty. {_PLAIN}")
    return tasks

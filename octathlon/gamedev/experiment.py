"""An experiment's folder: one harness and model, and a folder for each game."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import filelock

from games import InputError
from games._common.errors import brief
from octathlon.gamedev.files import Record, read_if_there
from octathlon.gamedev.pack import BuildTask, slug

_REPLACED = ".replaced"


def experiment_folder(output: Path, name: str | None) -> Path:
    """The folder of the experiment `name` in `output` or, with no name, `output` itself."""
    return output if name is None else output / slug(name, "--exp-id")


def tasks_having(pattern: str, tasks: Sequence[BuildTask], experiment: Path) -> list[BuildTask]:
    """Those of `tasks` with a file like `pattern` in `experiment`. It is an error if there is none."""
    if found := [task for task in tasks if any((experiment / task.name).glob(pattern))]:
        return found
    others = sorted({path.parent.parent.name for path in experiment.glob(f"*/*/{pattern}")})
    hint = f"Choose an --exp-id from: {', '.join(others)}." if others else "Check --output, --exp-id and --pack."
    raise InputError(f"there is no {experiment / tasks[0].name / pattern}, nor one for another game. {hint}")


@contextlib.contextmanager
def locked(experiment: Path) -> Iterator[None]:
    """Creates `experiment`, and keeps other commands out of it."""
    experiment.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(experiment / ".gamedev.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"another command is using {experiment}. Wait for it, or use another --exp-id.") from None
    with lock:
        yield


def next_step(folder: Path, *, redo: bool = False) -> str:
    """`generate`, `judge` or `skip`, for the game in `folder`. With `redo`, always the first."""
    if redo or not (folder / "index.html").is_file():
        return "generate"
    return "skip" if read_if_there(folder / "summary.json").get("evaluation_status") == "completed" else "judge"


def require_same_entrant(experiment: Path, entrant: Record, replacing: Sequence[str]) -> None:
    """Refuses an `experiment` with another `entrant`'s games, unless all of those are in `replacing`."""
    for path in sorted(experiment.glob("*/summary.json")):
        summary = {} if path.parent.name in replacing else read_if_there(path)
        for key, value in entrant.items():
            if summary.get(key) not in (None, value):
                raise InputError(
                    f"{path}: was made with the {key} {brief(summary[key], 200)}, not {brief(value, 200)}. "
                    "Use another --exp-id."
                )


def set_aside(folder: Path) -> int:
    """Moves a game's `folder` away, since it was paid for. Returns how many earlier runs came to a result."""
    archive = folder.parent / _REPLACED / folder.name
    if folder.exists():
        archive.mkdir(parents=True, exist_ok=True)
        folder.rename(next(archive / str(n) for n in itertools.count(1) if not (archive / str(n)).exists()))
    return len(list(archive.glob("*/generation.json")))

"""An experiment's folder: one harness and model, and a folder for each game. A repeat is an experiment inside it."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import filelock

from games import InputError
from games._common.errors import brief
from octathlon.gamedev.faults import outside_fault
from octathlon.gamedev.files import Record, read_if_there, within
from octathlon.gamedev.pack import BuildTask, slug
from octathlon.gamedev.provenance import Provenance
from octathlon.gamedev.spending import combined, run_spend
from octathlon.store.spending import Spend

Step = Literal["generate", "judge", "skip"]
SUMMARIES = ("summary.json", "summary-test.json")
_REPLACED = ".replaced"


def experiment_folder(output: Path, name: str | None) -> Path:
    """The folder of the experiment `name` in `output` or, with no name, `output` itself."""
    return output if name is None else output / slug(name, "--exp-id")


def repeat_folder(experiment: Path, repeat: int) -> Path:
    """No task's name starts with an underscore."""
    return experiment if repeat == 1 else experiment / f"_repeat-{repeat}"


def game_folders(root: Path, files: Sequence[str] = SUMMARIES) -> Iterator[Path]:
    """Those in or below the experiment `root` that hold one of `files`. No link is followed."""
    for folder, below, names in os.walk(root):
        found = Path(folder) != root and not set(files).isdisjoint(names)
        below[:] = [] if found else sorted(name for name in below if not name.startswith("."))
        if found:
            yield Path(folder)


def saved_games(roots: Sequence[Path]) -> list[Path]:
    """The folder of each game in or below `roots`, once."""
    return list(dict.fromkeys(folder for root in roots for folder in game_folders(root.resolve())))


def experiments_having(files: Sequence[str], tasks: Sequence[BuildTask], root: Path) -> dict[Path, list[BuildTask]]:
    """The experiments in or below `root`, with those of `tasks` that have one of `files` there. None is an error."""
    folders = set(game_folders(root, files))
    found = {
        experiment: present
        for experiment in sorted({root, *(folder.parent for folder in folders)})
        if (present := [task for task in tasks if any((experiment / task.name / name).is_file() for name in files)])
    }
    if not found:
        missing = root / tasks[0].name / files[0]
        raise InputError(f"there is no {missing}, nor one for another game. Check --output, --exp-id and --pack.")
    return found


@contextlib.contextmanager
def locked(experiments: Sequence[Path]) -> Iterator[None]:
    """Creates `experiments`, and keeps other commands out of them."""
    with contextlib.ExitStack() as locks:
        for folder in experiments:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                locks.enter_context(filelock.FileLock(folder / ".gamedev.lock").acquire(blocking=False))
            except filelock.Timeout:
                raise InputError(f"another command is using {folder}. Wait for it, or use another --exp-id.") from None
        yield


def next_step(task: BuildTask, folder: Path, attempts: int) -> Step:
    """For the game in `folder`, if the model has so many `attempts` in all. Its own failure is a result, and stands."""
    summary = read_if_there(folder / "summary.json")
    saved = Provenance.of(summary, folder)
    if summary.get("status") == "GEN_FAIL":
        used = summary.get("attempts")
        return "generate" if (isinstance(used, int) and used < attempts) or blamed_wrongly(summary) else "skip"
    if summary.get("status") == "UNFINISHED":
        return "generate"
    if saved.page_sha256 is None:
        return "skip" if "status" in summary else "generate"
    if summary.get("evaluation_status") != "completed" or saved.outdated:
        return "judge"
    if "documents" in (changed := saved.unlike(task)):
        return "skip"  # Today's checks may ask for what its model was never told.
    case_seed = within(read_if_there(folder / "report-l2.json"), "summary").get("case_seed", task.case_seed)
    return "judge" if changed or case_seed != task.case_seed else "skip"


def blamed_wrongly(summary: Record) -> bool:
    """The first release filed a provider's fault as the model's failure."""
    return "documents_sha256" not in summary and bool(outside_fault(str(summary.get("failure_detail"))))


def require_same_entrant(experiment: Path, entrant: Record, replacing: Sequence[str]) -> None:
    """Refuses an `experiment` with another `entrant`'s results, unless all of those are in `replacing`."""
    for path in sorted(experiment.glob("*/summary.json")):
        summary = {} if path.parent.name in replacing else read_if_there(path)
        for key, value in entrant.items():
            if summary.get(key) not in (None, value) and summary.get("status") != "UNFINISHED":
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


def runs_of(folder: Path, model: object) -> list[tuple[Path, Record]]:
    """Each run that `model` was paid for at the game in `folder`, replaced ones too, with its summary."""
    earlier = sorted((folder.parent / _REPLACED / folder.name).glob("*/"))
    runs = ((run, read_if_there(run / "summary.json")) for run in (*earlier, folder))
    return [(run, summary) for run, summary in runs if not summary or summary.get("model") == model]


def game_spend(folder: Path, model: object) -> Spend:
    return combined([run_spend(run, summary) for run, summary in runs_of(folder, model)])

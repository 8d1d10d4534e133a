"""Which task files a run means, and where their results go."""

from collections.abc import Sequence
from pathlib import Path

from agent_eval.records.scan import scan
from games import EngineMissing, InputError
from games._common.errors import unknown
from games._common.settings import composed
from octathlon.events import Listener, Notice
from octathlon.paths import DEFAULT_OUTPUT
from octathlon.tasks.dsgbench.task_list import find_task_list, read_task_list
from octathlon.tasks.dsgbench.translation import notes_on
from octathlon.tasks.files import DEFAULT_TASK_FOLDER, TaskFile, read_tasks, yaml_below
from octathlon.tasks.task import Overrides, require_known


def read_selected(
    paths: Sequence[Path], names: Sequence[str], folder: Path | None, overrides: Overrides, listener: Listener
) -> list[TaskFile]:
    """The files at or below `paths`, and the tasks of `folder` with these `names`. With none of them, all of it."""
    files = []
    for path in paths:
        if path.suffix.lower() == ".py":
            files += _named(names, folder or path.parent / DEFAULT_TASK_FOLDER, path, listener)
        else:
            files += yaml_below(path) if path.is_dir() else [path]
    listed = any(path.suffix.lower() == ".py" for path in paths)
    if not listed and (names or folder or not paths):
        folder = folder or DEFAULT_TASK_FOLDER
        files += _named(names, folder, find_task_list(folder), listener)
    read = [read_tasks(path, overrides) for path in dict.fromkeys(files)]
    for note in notes_on(key for file in read for key in file.inert_keys):
        listener(Notice(f"note: {note}", "note"))
    require_known(overrides.settings, [task.game_type for file in read for task in file.tasks])
    return read


def output_of(files: Sequence[TaskFile], paths: Sequence[Path]) -> Path:
    """The output folder, where the user has named none."""
    outputs = sorted({file.output for file in files if file.output}) or [DEFAULT_OUTPUT]
    if len(outputs) > 1:
        raise InputError(
            f"eval.output_path: the tasks name both {outputs[0]} and {outputs[1]}. Choose one with --output."
        )
    _refuse_to_repeat_unasked(paths, outputs[0])
    return outputs[0]


def _named(names: Sequence[str], folder: Path, task_list: Path | None, listener: Listener) -> list[Path]:
    """With a task list, `all` means the tasks on it. A name may be a file's too."""
    files = yaml_below(folder)
    listed = {name: folder / file for name, file in read_task_list(task_list).items()} if task_list else {}
    if not names or "all" in names:
        if not listed:
            return files
        if absent := [path for path in listed.values() if not path.is_file()]:
            raise InputError(
                f"{task_list}: lists {absent[0]}, which is not there. "
                f"Remove it, or run the folder's files without the list: octathlon run {folder}"
            )
        count = f"{len(set(listed.values()))} of the {len(files)}"
        listener(Notice(f"note: {task_list} lists {count} task files in {folder}.", "note"))
        return list(listed.values())
    known = {path.name: path for path in files} | {path.stem: path for path in files} | listed
    known, names = {composed(name): path for name, path in known.items()}, [composed(name) for name in names]
    for name in names:
        if name not in known:
            raise InputError(f"{folder}: {unknown('task', name, [*listed, *(path.stem for path in files)])}")
    return [known[name] for name in names]


def _refuse_to_repeat_unasked(paths: Sequence[Path], output: Path) -> None:
    for folder in paths:
        if folder.is_dir() and not folder.resolve().is_relative_to(output.resolve()) and _holds_matches(folder):
            raise InputError(
                f"{folder}: holds played matches. To resume them, name their output folder with --output; "
                "to pay for them again, name a new one."
            )


def _holds_matches(folder: Path) -> bool:
    files = scan(folder)
    return bool(files.trajectories or files.journals)


def simulator_offers(files: Sequence[TaskFile]) -> list[str]:
    offers = set()
    for file in files:
        try:
            file.tasks[0].game_type.require_engine(file.tasks[0].settings)
        except EngineMissing:
            if file.simulator:
                offers.add(f"To play on our simulator instead, add: --set {file.simulator}")
    return sorted(offers)

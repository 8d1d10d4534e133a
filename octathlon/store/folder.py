"""The output folder. Only the coordinator writes to it, under a lock."""

import contextlib
import csv
import functools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import filelock

from agent_eval.records.files import JOURNAL_SUFFIX, encode, read_summary, read_trajectory
from agent_eval.records.trajectory import Summary, digest
from agent_manager.config import LLMConfig
from games import InputError
from games._common.yaml_files import read_yaml
from octathlon.files import replace_file
from octathlon.match.messages import Finished
from octathlon.store import results_csv, spending
from octathlon.store.journal import Journal
from octathlon.tasks.files import resolved_task, task_text
from octathlon.tasks.task import MatchSpec, Task

CRASH_SUFFIX = ".error.txt"


class Store:
    """A match is known by its id wherever it lies in the folder, so none is ever paid for twice."""

    def __init__(self, root: Path) -> None:
        if root.exists() and not root.is_dir():
            raise InputError(f"{root}: is a file. Give --output a folder.")
        self.root = root
        self._configs: dict[str, LLMConfig | None] = {}
        """Those of the saved tasks' entrants, to price replies that came without a cost."""

    @functools.cached_property
    def _trajectories(self) -> dict[str, Path]:
        return {path.stem: path for path in self.root.rglob("*.json")}

    @functools.cached_property
    def _journals(self) -> dict[str, Path]:
        return {path.stem: path for path in self.root.rglob(f"*{JOURNAL_SUFFIX}")}

    def refresh(self) -> None:
        """Take in what other processes have written. The store's own writes keep its index current."""
        for index in ("_trajectories", "_journals"):
            vars(self).pop(index, None)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        lock = filelock.FileLock(self.root / ".lock", blocking=False)
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"{self.root}: another run is using it. Wait for that, or choose another --output."
            ) from None
        except OSError as error:
            raise InputError(f"{self.root}: cannot be written ({error.strerror}). Choose another --output.") from None
        try:
            self.refresh()
            for match_id in self._journals.keys() & self._trajectories.keys():
                read_summary(self._trajectories[match_id])  # The journal goes only if the trajectory is whole.
                self._journals.pop(match_id).unlink()
            yield
        finally:
            lock.release()

    def has(self, match_id: str) -> bool:
        return match_id in self._trajectories

    def path_of(self, match_id: str) -> Path:
        return self._trajectories[match_id]

    def summary(self, match_id: str) -> Summary | None:
        return read_summary(self._trajectories[match_id]) if match_id in self._trajectories else None

    def summaries(self) -> Iterator[Summary]:
        return _readable(list(self._trajectories.values()))

    def journal(self, task: Task, match_id: str) -> Journal:
        return Journal(self._journals.get(match_id) or self.root / task.folder / f"{match_id}{JOURNAL_SUFFIX}")

    def journals_beside(self, folders: Collection[Path], asked: Collection[str]) -> list[Journal]:
        """Those in these folders whose matches are not among the ones asked for."""
        places = {self.root / folder for folder in folders}
        return [Journal(path) for name, path in self._journals.items() if name not in asked and path.parent in places]

    def save_task(self, task: Task) -> None:
        """Tasks that differ only in length share a file, which keeps the longer."""
        self._configs |= {who.key: who.config for who in task.players}
        data = resolved_task(task)
        players = [(who.key, who.evaluated, who.seats) for who in task.players]
        chosen = task.settings.model_dump(mode="json", exclude_defaults=True)  # A setting added later renames no file.
        identity = [task.game, chosen, players, task.seed, task.on_invalid]
        path = self.root / task.folder / f"task-{digest(identity, 6)}.yaml"
        with contextlib.suppress(InputError, KeyError, TypeError):
            data["eval"]["num_matches"] = max(task.matches, read_yaml(path)["eval"]["num_matches"])
        replace_file(path, task_text(data).encode())

    def save_match(self, task: Task, finished: Finished) -> None:
        """The trajectory comes last, since it marks the match as finished; only then does the journal go."""
        match_id = finished.summary.match_id
        folder = self.root / task.folder
        journal = self.journal(task, match_id).path
        paid_for = journal.exists()
        for suffix in sorted(finished.files, key=lambda suffix: suffix == ".json"):
            replace_file(folder / f"{match_id}{suffix}", finished.files[suffix], durable=paid_for and suffix == ".json")
        self._trajectories[match_id] = folder / f"{match_id}.json"
        journal.unlink(missing_ok=True)
        (folder / f"{match_id}{CRASH_SUFFIX}").unlink(missing_ok=True)

    def save_crash(self, task: Task, match_id: str, traceback: str) -> Path:
        """Returns a pattern that names all the tracebacks in this task's folder."""
        folder = self.root / task.folder
        replace_file(folder / f"{match_id}{CRASH_SUFFIX}", traceback.encode(errors="backslashreplace"))
        return folder / f"*{CRASH_SUFFIX}"

    def mark_evaluated(self, match_id: str, players: Collection[str]) -> None:
        """A match serves every task that asks for it, so it counts for each player that any of them evaluates."""
        path = self._trajectories[match_id]
        trajectory = read_trajectory(path)
        for seat in trajectory.summary.seats:
            seat.evaluated = seat.evaluated or seat.entrant.key in players
        replace_file(path, encode(trajectory), durable=True)

    def fingerprints(self, task: Task) -> dict[str, set[str]]:
        """Under which fingerprints each label has played in this task's folder."""
        seen: dict[str, set[str]] = {}
        for summary in self._summaries_in(task.folder):
            for seat in summary.seats:
                seen.setdefault(seat.entrant.label, set()).add(seat.entrant.fingerprint)
        return seen

    def add_rows(self, task: Task, summary: Summary) -> None:
        with contextlib.suppress(OSError, csv.Error):  # A spreadsheet may have it open, or have mangled it.
            if journal := self._journals.pop(summary.match_id, None):  # Its rows would count the cost twice.
                results_csv.remove(journal.with_name(results_csv.NAME), summary.match_id)
            results_csv.append(self.root / task.folder / results_csv.NAME, results_csv.rows_of(summary, self._configs))

    def write_results(self, folder: Path, unfinished: Iterable[tuple[Task, MatchSpec]]) -> None:
        """A match has its rows beside its trajectory or journal, which another task may have put in another folder."""
        asked = {spec.match_id: (task, spec) for task, spec in unfinished}
        homes = [self.journal(task, match_id).path.parent for match_id, (task, _) in asked.items()]
        for home in dict.fromkeys([self.root / folder, *homes]):
            summaries = list(_readable(home.glob("*.json")))
            finished = {summary.match_id for summary in summaries}
            rows = [row for summary in summaries for row in results_csv.rows_of(summary, self._configs)]
            for path in home.glob(f"*{JOURNAL_SUFFIX}"):
                if path.stem in asked:
                    rows += _incomplete_rows(*asked[path.stem], Journal(path))
                elif path.stem not in finished:
                    rows += _stranded_rows(Journal(path))
            rows.sort(key=lambda row: (row["seed"], row["match_id"]))
            if rows:
                results_csv.write(home / results_csv.NAME, rows)

    def _summaries_in(self, folder: Path) -> Iterator[Summary]:
        return _readable((self.root / folder).glob("*.json"))


def _readable(paths: Iterable[Path]) -> Iterator[Summary]:
    for path in paths:
        with contextlib.suppress(InputError):
            yield read_summary(path)


def _incomplete_rows(task: Task, spec: MatchSpec, journal: Journal) -> Sequence[results_csv.Row]:
    spends = spending.of_unfinished(task, spec, journal.read())
    match = {"match_id": spec.match_id, "game": spec.game, "scene": task.table.scene, "engine": task.table.engine}
    # Where sides are dealt, who sits where is known only to the running game.
    return [
        match
        | {"seed": spec.seed, "seat": None if task.table.sides else position}
        | {"player": who.label, "status": "incomplete"}
        | {"fingerprint": who.entrant.fingerprint}
        | spends[position]._asdict()
        for position, who in enumerate(spec.lineup)
    ]


def _stranded_rows(journal: Journal) -> Sequence[results_csv.Row]:
    """One row for a match that no task of this run describes, so that what it cost stays in the file."""
    with contextlib.suppress(InputError):
        if parts := re.fullmatch(r"(\w+)-(\d+)-\w+", journal.path.stem):
            match = {"match_id": parts[0], "game": parts[1], "seed": int(parts[2]), "status": "incomplete"}
            return [match | spending.of_journal(journal.read())._asdict()]
    return []

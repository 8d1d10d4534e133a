"""The output folder. Only the coordinator writes to it, under a lock."""

import contextlib
import csv
import functools
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import filelock

from agent_eval.records.files import encode, read_ratable_summary, read_summary, read_trajectory
from agent_eval.records.scan import JOURNAL_SUFFIX, MatchFiles, link_problem, scan
from agent_eval.records.trajectory import Summary, digest
from agent_manager.config import LLMConfig
from games import InputError
from games._common.yaml_files import read_yaml
from octathlon.files import replace_file
from octathlon.match.messages import Finished
from octathlon.store import results_csv, spending
from octathlon.store.copies import paid_besides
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
        self._vacated: dict[str, list[Path]] = {}
        """By match, the folders from which its journals have gone. Their `results.csv` may still count them."""

    @functools.cached_property
    def _files(self) -> MatchFiles:
        return scan(self.root)

    @property
    def unreachable(self) -> list[str]:
        return self._files.unreachable

    def refresh(self) -> None:
        """Take in what other processes have written. The store's own writes keep its index current."""
        vars(self).pop("_files", None)

    @contextlib.contextmanager
    def locked(self, folders: Iterable[Path] = ()) -> Iterator[None]:
        """`folders` are those to be written to. Where a link leads to one, that place is locked as well."""
        links = sorted({self.root / part for folder in folders for part in (folder, *folder.parents[:-1])})
        places = {self.root.resolve(): self.root}
        for link in filter(Path.is_symlink, links):
            if problem := link_problem(link, self.root):
                raise InputError(problem)
            places.setdefault(link.resolve(), link)
        with contextlib.ExitStack() as locks:
            for place in places.values():
                locks.callback(_lock(place).release)
            self.refresh()
            for match_id in self._files.journals.keys() & self._files.trajectories.keys():
                # Journals go only if the trajectory is sound, and they are not the one record of something paid for.
                with contextlib.suppress(InputError):
                    self._sound_summary(match_id)
                    paths = self._files.trajectories[match_id]
                    if paid_besides(paths, self._files.journals[match_id]) <= paid_besides(paths, []):
                        self._remove_journals(match_id)
            yield

    def has(self, match_id: str) -> bool:
        return match_id in self._files.trajectories

    def path_of(self, match_id: str) -> Path:
        return self._files.trajectories[match_id][0]

    def summary(self, match_id: str) -> Summary | None:
        """Its `lost_usd` takes in what other playings of the match have cost.

        Raises `InputError` if the match was saved but cannot count, so that it is neither shown nor paid for again.
        """
        if not self.has(match_id):
            if problem := self._files.out_of_reach.get(match_id):
                raise InputError(problem)
            return None
        summary = self._sound_summary(match_id)
        summary.lost_usd += paid_besides(self._files.trajectories[match_id], self._files.journals.get(match_id, []))
        return summary

    def summaries(self) -> Iterator[Summary]:
        return _readable([paths[0] for paths in self._files.trajectories.values()])

    def journal(self, task: Task, match_id: str) -> Journal:
        return Journal(*self._files.journals.get(match_id) or [self.root / task.folder / f"{match_id}{JOURNAL_SUFFIX}"])

    def journals_beside(self, folders: Collection[Path], asked: Collection[str]) -> list[Journal]:
        """Those in these folders whose matches are unfinished, and not among the ones asked for."""
        places = {(self.root / folder).resolve() for folder in folders}
        left = [paths for name, paths in self._files.journals.items() if name not in asked and not self.has(name)]
        return [Journal(*paths) for paths in left if paths[0].parent.resolve() in places]

    def save_task(self, task: Task) -> None:
        """Tasks that differ only in length share a file, which keeps the longer."""
        self._configs |= {who.key: who.config for who in task.players}
        if not task.has_file:
            (self.root / task.folder).mkdir(parents=True, exist_ok=True)  # For its journals.
            return
        data = resolved_task(task)
        players = [(who.key, who.evaluated, who.seats) for who in task.players]
        chosen = task.settings.model_dump(mode="json", exclude_defaults=True)  # A setting added later renames no file.
        identity = [task.game, chosen, players, task.seed, task.on_invalid]
        path = self.root / task.folder / f"task-{digest(identity, 6)}.yaml"
        with contextlib.suppress(InputError, KeyError, TypeError):
            data["eval"]["num_matches"] = max(task.matches, read_yaml(path)["eval"]["num_matches"])
        replace_file(path, task_text(data).encode())

    def save_match(self, task: Task, finished: Finished) -> None:
        """The trajectory comes last, since it marks the match as finished; only then does the journal go.

        If another playing has arrived meanwhile, it stays as it is, and this one is saved beside it.
        """
        match_id = finished.summary.match_id
        folder = self.root / task.folder
        names = itertools.chain([match_id], (f"{match_id} ({number})" for number in itertools.count(2)))
        name = next(name for name in names if not (folder / f"{name}.json").exists())
        journal = self.journal(task, match_id).path
        paid_for = journal.exists()
        for suffix in sorted(finished.files, key=lambda suffix: suffix == ".json"):
            replace_file(folder / f"{name}{suffix}", finished.files[suffix], durable=paid_for and suffix == ".json")
        self._files.trajectories[match_id] = [folder / f"{stem}.json" for stem in dict.fromkeys([match_id, name])]
        self._remove_journals(match_id)
        journal.unlink(missing_ok=True)
        (folder / f"{match_id}{CRASH_SUFFIX}").unlink(missing_ok=True)

    def save_crash(self, task: Task, match_id: str, traceback: str) -> Path:
        """Returns a pattern that names all the tracebacks in this task's folder."""
        folder = self.root / task.folder
        replace_file(folder / f"{match_id}{CRASH_SUFFIX}", traceback.encode(errors="backslashreplace"))
        return folder / f"*{CRASH_SUFFIX}"

    def mark_evaluated(self, match_id: str, players: Collection[str]) -> None:
        """A match serves every task that asks for it, so it counts for each player that any of them evaluates."""
        self._sound_summary(match_id)  # Or a new checksum would cover an edit.
        path = self.path_of(match_id)
        trajectory = read_trajectory(path)
        for seat in trajectory.summary.seats:
            seat.evaluated = seat.evaluated or seat.entrant.key in players
        replace_file(path, encode(trajectory), durable=True)

    def fingerprints(self, task: Task) -> dict[str, set[str]]:
        """Under which fingerprints each label has played in this task's folder."""
        seen: dict[str, set[str]] = {}
        for summary in _readable(scan(self.root / task.folder).trajectory_paths()):
            for seat in summary.seats:
                seen.setdefault(seat.entrant.label, set()).add(seat.entrant.fingerprint)
        return seen

    def add_rows(self, task: Task, summary: Summary) -> None:
        with contextlib.suppress(OSError, csv.Error):  # A spreadsheet may have it open, or have mangled it.
            for folder in self._vacated.pop(summary.match_id, ()):  # Their rows would count the cost twice.
                results_csv.remove(folder / results_csv.NAME, summary.match_id)
            results_csv.append(self.root / task.folder / results_csv.NAME, results_csv.rows_of(summary, self._configs))

    def results_to_write(self, folders: Iterable[Path], unfinished: Iterable[str]) -> dict[Path, list[str]]:
        """These folders, and any other whose rows a run may have outdated, each with the matches that it lists.

        A match has its rows in one place: beside the trajectory or the journal that counts.
        """
        self.refresh()
        real = functools.cache(Path.resolve)
        places = [self.root / folder for folder in folders]
        places += [folder for folders in self._vacated.values() for folder in folders]
        listed: dict[Path, list[str]] = {}
        for match_id in self._files.trajectories | self._files.journals:
            paths = [*self._files.trajectories.get(match_id, ()), *self._files.journals.get(match_id, ())]
            listed.setdefault(real(paths[0].parent), []).append(match_id)
            if len(paths) > 1:
                places += [path.parent for path in paths]
        places += [self._files.journals[name][0].parent for name in unfinished if name in self._files.journals]
        self._vacated.clear()
        return {place: listed.get(real(place), []) for place in {real(place): place for place in places}.values()}

    def write_results(self, place: Path, matches: Iterable[str], asked: Mapping[str, tuple[Task, MatchSpec]]) -> None:
        """`asked` describes the run's unfinished matches."""
        rows: list[results_csv.Row] = []
        for match_id in matches:
            with contextlib.suppress(InputError):
                if summary := self.summary(match_id):
                    rows += results_csv.rows_of(summary, self._configs)
                elif match_id in asked:
                    rows += _incomplete_rows(*asked[match_id], Journal(*self._files.journals[match_id]))
                else:
                    rows += _stranded_rows(match_id, Journal(*self._files.journals[match_id]))
        rows.sort(key=lambda row: (row["seed"], row["match_id"]))
        if rows or (place / results_csv.NAME).exists():
            results_csv.write(place / results_csv.NAME, rows)

    def _sound_summary(self, match_id: str) -> Summary:
        """From the first file that ratings would accept, which is from then on the match's path."""
        paths, problems = self._files.trajectories[match_id], []
        for number, path in enumerate(paths):
            try:
                summary = read_ratable_summary(path)
            except InputError as problem:
                problems.append(problem)
                continue
            if summary.match_id == match_id:
                del paths[:number]
                return summary
            problems.append(InputError(f"{path}: holds another match, {summary.match_id}. Rename it, or delete it."))
        raise problems[0]

    def _remove_journals(self, match_id: str) -> None:
        for path in self._files.journals.pop(match_id, ()):
            path.unlink(missing_ok=True)
            self._vacated.setdefault(match_id, []).append(path.parent)


def _lock(folder: Path) -> filelock.BaseFileLock:
    lock = filelock.FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{folder}: another run is using it. Wait for that, or choose another --output.") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}). Choose another --output.") from None
    return lock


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


def _stranded_rows(match_id: str, journal: Journal) -> Sequence[results_csv.Row]:
    """One row for a match that no task of this run describes, so that what it cost stays in the file."""
    if parts := re.fullmatch(r"(\w+)-(\d+)-\w+", match_id):
        match = {"match_id": match_id, "game": parts[1], "seed": int(parts[2]), "status": "incomplete"}
        return [match | spending.of_journal(journal.read())._asdict()]
    return []

"""The finished matches in an output folder. Looking again reads only the files that have changed."""

import contextlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import games
from agent_eval.records.files import read_ratable_summary
from agent_eval.records.scan import scan
from agent_eval.records.trajectory import Summary
from games import InputError
from games.game import AnyGame

_SAFE_ID = re.compile(r"[\w-]{1,150}")
_LINK_OUT = "is a link to matches outside the folder, so they are not shown. View that place itself, or copy them in."


@dataclass(frozen=True, slots=True)
class SavedMatch:
    path: Path
    stamp: tuple[int, int]
    """The file's time in nanoseconds, and its size."""
    summary: Summary


@dataclass(frozen=True)
class FolderContents:
    """The folder at one moment."""

    matches: dict[str, SavedMatch] = field(default_factory=dict)
    damaged: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    unfinished: int = 0
    """Only a count, since a match's id holds its seed."""


class WatchedFolder:
    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise InputError(f"{root}: no such folder. Name the output folder of a run.")
        self.root = root.resolve()
        self.contents = FolderContents()
        self._read: dict[Path, tuple[tuple[int, int], SavedMatch | str]] = {}
        self._damaged_within: dict[tuple[Path, tuple[int, int]], str] = {}
        self.refresh()

    def refresh(self) -> None:
        """`contents` becomes another object if, and only if, something has changed."""
        matches: dict[str, SavedMatch] = {}
        files, conflicts, read = scan(self.root), [], {}
        damaged = list(map(self.relative, files.unreachable))
        for path in files.trajectory_paths():
            # Someone else's folder could otherwise put any match on this machine into a published report.
            if link := next((link for link in files.links_out if path.is_relative_to(link)), None):
                if (notice := self.relative(f"{link}: {_LINK_OUT}")) not in damaged:
                    damaged.append(notice)
                continue
            with contextlib.suppress(FileNotFoundError):
                status = path.stat()
                stamp = status.st_mtime_ns, status.st_size
                known = self._read.get(path)
                read[path] = known if known and known[0] == stamp else (stamp, self._saved(path, stamp))
        for _, saved in read.values():
            if isinstance(saved, str):
                damaged.append(saved)
                continue
            if self._damaged_within and (problem := self._damaged_within.get((saved.path, saved.stamp))):
                damaged.append(problem)
            first = matches.setdefault(saved.summary.match_id, saved)
            if first is not saved and first.summary.seats != saved.summary.seats:
                conflicts.append(self.relative(f"{saved.path} is another playing of {first.path}, and is left out."))
        unfinished = len(files.journals.keys() - files.trajectories.keys())
        self._read, contents = read, FolderContents(matches, damaged, conflicts, unfinished)
        if contents != self.contents:
            self.contents = contents

    def note_damage(self, saved: SavedMatch, error: InputError) -> str:
        """Damage past a file's summary comes to light only when its replay is opened."""
        return self._damaged_within.setdefault((saved.path, saved.stamp), self.relative(str(error)))

    def relative(self, message: str) -> str:
        """A published report should not name its author's folders."""
        return message.replace(f"{self.root}{os.sep}", "")

    def _saved(self, path: Path, stamp: tuple[int, int]) -> SavedMatch | str:
        try:
            summary = read_ratable_summary(path)
            if not _SAFE_ID.fullmatch(summary.match_id) or not summary.seats:
                raise InputError(f"{path}: is damaged in its summary. Restore it, or delete it.")
        except InputError as error:
            return self.relative(str(error))
        return SavedMatch(path, stamp, summary)


def installed(name: str) -> type[AnyGame] | None:
    """A folder may hold the matches of a plug-in that is not here."""
    try:
        return games.load(name)
    except InputError:
        return None


def installed_games() -> list[type[AnyGame]]:
    return [game for name in games.names() if (game := installed(name))]

"""The finished matches and built games in output folders. Looking again reads only the files that have changed."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import games
from agent_eval.records.files import read_ratable_summary, replies_in
from agent_eval.records.playings import independent_playings
from agent_eval.records.scan import MatchFiles, scan
from agent_eval.records.trajectory import Summary
from games import InputError
from games.game import AnyGame
from octathlon.gamedev.experiment import SUMMARIES, saved_games

_SAFE_ID = re.compile(r"[\w-]{1,150}")
_LINK_OUT = "is a link to matches outside the folder, so they are not shown. View that place itself, or copy them in."

Stamp = tuple[int, int]
"""A file's time in nanoseconds, and its size."""
_Copies = tuple[tuple[Path, Stamp], ...]


@dataclass(frozen=True, slots=True)
class SavedMatch:
    path: Path
    stamp: Stamp
    summary: Summary


@dataclass(frozen=True)
class FolderContents:
    """The folder at one moment."""

    matches: dict[str, SavedMatch] = field(default_factory=dict)
    damaged: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    unfinished: int = 0
    """Only a count, since a match's id holds its seed."""
    builds: dict[Path, list[Stamp]] = field(default_factory=dict)
    """Each built game's folder, with the stamps of its summaries and its page."""


class WatchedFolder:
    def __init__(self, *roots: Path) -> None:
        for root in roots:
            if not root.is_dir():
                raise InputError(f"{root}: no such folder. Name the output folder of a run.")
        self._roots = [root.resolve() for root in roots]
        self.contents = FolderContents()
        self._read: dict[Path, tuple[Stamp, SavedMatch | str]] = {}
        self._damaged_within: dict[tuple[Path, Stamp], str] = {}
        self._counted: dict[_Copies, tuple[list[SavedMatch], list[str]]] = {}
        self.refresh()

    def refresh(self) -> None:
        """`contents` becomes another object if, and only if, something has changed."""
        scans = [scan(root) for root in self._roots]
        damaged = [problem for files in scans for problem in files.unreachable]
        self._read = {path: known for files in scans for path, known in self._reread(files, damaged)}
        by_id: dict[str, list[SavedMatch]] = {}
        for _, saved in self._read.values():
            if isinstance(saved, str):
                damaged.append(saved)
                continue
            if self._damaged_within and (problem := self._damaged_within.get((saved.path, saved.stamp))):
                damaged.append(problem)
            by_id.setdefault(saved.summary.match_id, []).append(saved)
        copies = {tuple((saved.path, saved.stamp) for saved in same): same for same in by_id.values()}
        self._counted = {key: self._counted.get(key) or _playings(same) for key, same in copies.items()}
        matches = {saved.summary.match_id: saved for playings, _ in self._counted.values() for saved in playings}
        conflicts = [self.relative(note) for _, notes in self._counted.values() for note in notes]
        started = {match_id for files in scans for match_id in files.journals}
        unfinished = len(started.difference(*(files.trajectories for files in scans)))
        damaged = list(dict.fromkeys(map(self.relative, damaged)))
        builds = {folder: _build_stamps(folder) for folder in saved_games(self._roots)}
        contents = FolderContents(matches, damaged, conflicts, unfinished, builds)
        if contents != self.contents:
            self.contents = contents

    def note_damage(self, saved: SavedMatch, error: InputError) -> str:
        """Damage past a file's summary comes to light only when its replay is opened."""
        return self._damaged_within.setdefault((saved.path, saved.stamp), self.relative(str(error)))

    def relative(self, message: str) -> str:
        """A published report should not name its author's folders."""
        for root in self._roots:
            message = message.replace(f"{root}{os.sep}", "")
        return message

    def _reread(self, files: MatchFiles, damaged: list[str]) -> Iterator[tuple[Path, tuple[Stamp, SavedMatch | str]]]:
        for path in files.trajectory_paths():
            # Someone else's folder could otherwise put any match on this machine into a published report.
            if link := next((link for link in files.links_out if path.is_relative_to(link)), None):
                damaged.append(f"{link}: {_LINK_OUT}")
                continue
            with contextlib.suppress(FileNotFoundError):
                status = path.stat()
                stamp = status.st_mtime_ns, status.st_size
                known = self._read.get(path)
                yield path, known if known and known[0] == stamp else (stamp, self._saved(path, stamp))

    def _saved(self, path: Path, stamp: Stamp) -> SavedMatch | str:
        try:
            summary = read_ratable_summary(path)
            if not _SAFE_ID.fullmatch(summary.match_id) or not summary.seats:
                raise InputError(f"{path}: is damaged in its summary. Restore it, or delete it.")
        except InputError as error:
            return self.relative(str(error))
        return SavedMatch(path, stamp, summary)


def _build_stamps(folder: Path) -> list[Stamp]:
    stamps = []
    for name in (*SUMMARIES, "index.html"):
        with contextlib.suppress(OSError):
            status = (folder / name).stat()
            stamps.append((status.st_mtime_ns, status.st_size))
    return stamps


def _playings(copies: list[SavedMatch]) -> tuple[list[SavedMatch], list[str]]:
    playings, notes = independent_playings([(saved.path, saved.summary) for saved in copies], replies_in)
    stamps = {saved.path: saved.stamp for saved in copies}
    return [SavedMatch(one.path, stamps[one.path], one.summary) for one in playings], notes


def installed(name: str) -> type[AnyGame] | None:
    """A folder may hold the matches of a plug-in that is not here."""
    try:
        return games.load(name)
    except InputError:
        return None


def installed_games() -> list[type[AnyGame]]:
    return [game for name in games.names() if (game := installed(name))]

"""Finds the matches below a folder. Runs, readers and the viewer all look this way, so they all see the same ones."""

import contextlib
import os
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

JOURNAL_SUFFIX = ".journal"
_MATCH_ID = re.compile(r"\w+-\d+-[0-9a-f]{12}")
_OPENING = re.compile(rb'\W*format"\s*:\s*\d+\s*,\s*"summary"\s*:(?:\s*\{\s*"match_id"\s*:\s*"([\w-]+)")?')
_OPENING_BYTES = 300


@dataclass
class MatchFiles:
    """By match id. A match has several files where folders were merged or synced; the one that counts is first."""

    trajectories: dict[str, list[Path]] = field(default_factory=dict)
    journals: dict[str, list[Path]] = field(default_factory=dict)
    links_out: list[Path] = field(default_factory=list)
    """The links that were followed to a file or folder elsewhere."""
    unreachable: list[str] = field(default_factory=list)
    """A sentence for each place that might hold matches and could not be looked into."""
    out_of_reach: dict[str, str] = field(default_factory=dict)
    """That sentence, for each match whose own file is a link that leads nowhere."""

    def trajectory_paths(self) -> list[Path]:
        return [path for paths in self.trajectories.values() for path in paths]


def scan(root: Path) -> MatchFiles:
    """Links are followed, and a folder is entered once however many ways lead to it. `root` need not exist."""
    found = MatchFiles()
    for path in files_below(root, (".json", JOURNAL_SUFFIX), found):
        if path.suffix == JOURNAL_SUFFIX:
            named = _MATCH_ID.search(path.stem)
            found.journals.setdefault(named[0] if named else path.stem, []).append(path)
        elif match_id := _match_in(path):
            found.trajectories.setdefault(match_id, []).append(path)
    for match_id, paths in (*found.trajectories.items(), *found.journals.items()):
        if len(paths) > 1:
            paths[:] = [path for _, path in sorted((path.stem != match_id, path) for path in paths)]
    return found


def link_problem(link: Path, root: Path) -> str | None:
    """Why a scan of `root` does not follow this link below it, if it does not."""
    target = Path(os.path.realpath(link))
    if not link.exists():
        return f"{link}: is a link to something that is not there. Bring that back, or remove the link."
    if target in (*root.resolve().parents, *link.parent.resolve().parents) and not target.is_relative_to(
        root.resolve()
    ):
        return f"{link}: is a link to a folder above it, so it is not followed. Point it at a folder of its own."
    return None


def files_below(root: Path, suffixes: tuple[str, ...], found: MatchFiles) -> Iterator[Path]:
    """Links and obstacles are noted in `found`. Linked folders come last, so a file's plain path is preferred."""
    real_root, entered = root.resolve(), set[Path]()
    waiting = deque([(root, real_root)] if root.is_dir() else [])
    while waiting:
        folder, real = waiting.popleft()
        if real in entered:
            continue
        entered.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            found.unreachable.append(f"{folder}: cannot be read ({error.strerror}), so its matches are left out.")
            continue
        below = []
        for entry in entries:
            wanted = entry.name.lower().endswith(suffixes)
            if entry.is_symlink():
                link = folder / entry.name
                if problem := link_problem(link, root):
                    found.unreachable += [] if entry.name.startswith(".") or link.suffix == ".log" else [problem]
                    found.out_of_reach |= {link.stem: problem} if wanted else {}
                    continue
                if not link.resolve().is_relative_to(real_root):
                    found.links_out.append(link)
                if entry.is_dir():
                    waiting.append((link, link.resolve()))
            elif entry.is_dir():
                below.append((folder / entry.name, real / entry.name))
            if wanted and entry.is_file():
                yield folder / entry.name
        waiting.extendleft(reversed(below))


def _match_in(path: Path) -> str | None:
    """The id of the match in a trajectory, whatever the file is called. Other JSON files have none."""
    named = path.stem if _MATCH_ID.fullmatch(path.stem) else None
    # In its game's folder the name will do. Elsewhere it may be `old_<id>`, which only looks like an id.
    if named and named.partition("-")[0] in path.parts[-4:-3]:
        return named
    with contextlib.suppress(OSError), path.open("rb") as file:
        if opening := _OPENING.match(file.read(_OPENING_BYTES)):
            return opening[1].decode() if opening[1] else path.stem
    return named

"""Trajectories on disk: one JSON object whose first line holds the summary, so that scoring reads no prompt."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from agent_eval.records.consistency import UPGRADE, Mismatch, plug_in_doubts, require_ratable
from agent_eval.records.playings import independent_playings
from agent_eval.records.scan import MatchFiles, scan
from agent_eval.records.trajectory import FORMAT, Record, Summary, Trajectory, digest
from agent_manager.calls import Reply
from games import InputError
from games._common.text import json_bytes

_ENDING = b"]}\n"
_CHECKSUM = "checksum"

RecordT = TypeVar("RecordT", bound=Record)


@dataclass
class SavedMatches:
    summaries: list[Summary] = field(default_factory=list)
    paths: dict[str, Path] = field(default_factory=dict)
    damaged: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    unfinished: int = 0
    files: MatchFiles = field(default_factory=MatchFiles)
    """Each finished match's sound trajectories, and all journals."""

    @property
    def notes(self) -> list[str]:
        unfinished = f"Left out {self.unfinished} unfinished match(es). Run the same command again to finish."
        return [*self.damaged, *self.conflicts, *self.doubts, *[unfinished] * bool(self.unfinished)]

    def require_any(self, folders: Sequence[Path]) -> None:
        if not self.summaries:
            raise InputError(" ".join([f"no finished match in {', '.join(map(str, folders))}.", *self.notes[:1]]))


def encode(trajectory: Trajectory) -> bytes:
    summary = json.loads(json_bytes(trajectory.summary.model_dump()))  # The checksum is of what a reader will get.
    head = json_bytes({"format": trajectory.format, "summary": summary | {_CHECKSUM: digest(summary)}})
    rest = trajectory.model_dump(exclude={"format", "summary", "frames"}, exclude_defaults=True)
    # Frames are plain data already, and most of the file.
    frames = [
        {key: value for key, value in vars(frame).items() if value not in (None, {})} for frame in trajectory.frames
    ]
    body = json_bytes(rest | {"frames": frames})
    return b"%b,\n%b\n" % (head[:-1], body[1:])


def write_trajectory(path: Path, trajectory: Trajectory) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode(trajectory))


def read_trajectory(path: Path) -> Trajectory:
    """The whole match saved at `path`. Raises `InputError` if the file is damaged or from a newer release."""
    return _validated(Trajectory, _load(path, whole=True), path)


def read_summary(path: Path) -> Summary:
    """The summary of the match saved at `path`, without reading its prompts."""
    return _validated(Summary, _load(path, whole=False).get("summary"), path)


def read_ratable_summary(path: Path) -> Summary:
    """As `read_summary`, but one that was edited, or that no release can have saved, raises `InputError` too."""
    saved: Any = _load(path, whole=False).get("summary")
    summary = _validated(Summary, saved, path)
    try:
        require_ratable(summary)
        if _CHECKSUM in saved and saved.pop(_CHECKSUM) != digest(saved):
            raise Mismatch("its summary was changed after it was saved")
    except Mismatch as error:
        fix = "" if str(error).endswith(UPGRADE) else " Restore it, or delete it to play again."
        raise InputError(f"{path}: is damaged or edited, and does not count: {error}.{fix}") from None
    return summary


def trajectory_paths(source: Path) -> Iterator[Path]:
    """The trajectory itself, or all those below a folder. Other JSON files are passed over."""
    yield from files_of(source).trajectory_paths()


def files_of(source: Path) -> MatchFiles:
    """Those below a folder, or the one trajectory. Raises `InputError` if `source` is not there."""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder. Name the output folder of a run.")
    return MatchFiles({source.stem: [source]}) if source.is_file() else scan(source)


def read_summaries(folders: Iterable[Path]) -> SavedMatches:
    """Every finished match below the folders. A copy counts once, and an independent playing counts as a repeat."""
    found = SavedMatches()
    copies: dict[str, list[tuple[Path, Summary]]] = {}
    for folder in folders:
        files = files_of(folder)
        found.damaged += files.unreachable
        for path in files.trajectory_paths():
            try:
                summary = read_ratable_summary(path)
            except InputError as error:
                found.damaged.append(str(error))
                continue
            copies.setdefault(summary.match_id, []).append((path, summary))
        for match_id, journals in files.journals.items():
            found.files.journals.setdefault(match_id, []).extend(journals)
    for match_id, saved in sorted(copies.items()):
        playings, left_out = independent_playings(saved, replies_in)
        found.conflicts += left_out
        found.summaries += [playing.summary for playing in playings]
        found.paths |= {playing.summary.match_id: playing.path for playing in playings}
        found.files.trajectories[match_id] = [path for path, _ in saved]
    found.doubts = plug_in_doubts(found.summaries)
    found.unfinished = len(found.files.journals.keys() - copies.keys())
    return found


def replies_in(path: Path) -> set[Reply]:
    """Damage past the summary is reported by whoever needs the rest of the file."""
    try:
        return read_trajectory(path).replies()
    except InputError:
        return set()


def _load(path: Path, *, whole: bool) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.readline()
            file.seek(max(0, file.seek(0, os.SEEK_END) - len(_ENDING)))
            if not whole and content.endswith(b"},\n") and file.read() == _ENDING:
                content = content[:-2] + b"}"
            else:
                file.seek(0)
                content = file.read()
        data = json.loads(content)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: is damaged: it is not whole JSON. Restore it, or delete it to play again.") from None
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        raise InputError(f"{path}: is not a trajectory. Name a match's .json file or an output folder.")
    if data["format"] > FORMAT:
        raise InputError(f"{path}: has format {data['format']}, from a newer Octathlon. Upgrade to read it.")
    return data


def _validated(record: type[RecordT], data: object, path: Path) -> RecordT:
    try:
        return record.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"])) or "summary"
        raise InputError(f"{path}: is damaged at {key}: {first['msg']}. Restore it, or delete it.") from None


def finished_matches(folders: Sequence[Path]) -> tuple[list[Summary], list[str]]:
    """Each finished match below the `folders`, once; and a note for whatever was left out."""
    found = read_summaries(folders)
    found.require_any(folders)
    return found.summaries, found.notes

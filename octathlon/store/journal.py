"""A match's journal: JSON lines, appended to and never rewritten, until the trajectory takes its place."""

import contextlib
import json
import time
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import TypeAdapter

from agent_manager.calls import Reply
from agent_manager.parsing.reader import READER_VERSION
from games import InputError
from games._common.text import json_bytes
from octathlon.match.messages import Journaled

FORMAT = 1
_REPLY = TypeAdapter(Reply)


_Attempt = tuple[str, int | None, int]
"""A call's key, when it was sent, and how many attempts at it came before. It is the same in every copy of a file."""


@dataclass
class _Entries:
    """Those of one file."""

    replies: dict[str, Reply] = field(default_factory=dict)
    starts: dict[str, float] = field(default_factory=dict)
    read_earlier: set[str] = field(default_factory=set)
    reserved: dict[_Attempt, float] = field(default_factory=dict)
    settled: set[_Attempt | None] = field(default_factory=set)
    _latest: dict[str, _Attempt] = field(default_factory=dict)
    _attempts: Counter[str] = field(default_factory=Counter)

    def add(self, record: dict[str, Any]) -> None:
        if "reserve" in record:
            key = record["reserve"]
            attempt = key, record.get("sent"), self._attempts[key]
            self.reserved[attempt], self._latest[key] = float(record["usd"]), attempt
            self._attempts[key] += 1
        elif "release" in record:
            self.settled.add(self._latest.pop(record["release"], None))
        else:
            key = record["key"]
            reply = self.replies[key] = _REPLY.validate_python(record["reply"])
            if reply.cost_usd is not None:
                self.settled.add(self._latest.pop(key, None))
            if record.get("reader") != READER_VERSION:
                self.read_earlier.add(key)
            if "start" in record:
                self.starts[key] = float(record["start"])


class Journal:
    """Merged folders may hold several files for one match. All are read, and new lines go to the longest."""

    def __init__(self, *paths: Path) -> None:
        self.paths = sorted(paths, key=lambda path: -_size(path)) if len(paths) > 1 else paths
        self.path = self.paths[0]
        self._file: BinaryIO | None = None

    def reserve(self, key: str, usd: float) -> None:
        """Note the worst case of a call before it is sent."""
        self._append({"reserve": key, "usd": usd, "sent": time.time_ns()})

    def release(self, key: str) -> None:
        """The provider turned the call away, so it cost nothing."""
        self._append({"release": key})

    def save(self, key: str, reply: Reply, start: float | None = None) -> None:
        timing = {} if start is None else {"start": start}
        fields = vars(reply).copy()
        if calls := fields.pop("tool_calls"):
            fields["tool_calls"] = list(map(asdict, calls))
        for rare in ("reasoning_state", "retries"):
            if not fields[rare]:
                del fields[rare]
        self._append({"key": key, "reader": READER_VERSION, "reply": fields, **timing})

    def read(self) -> Journaled:
        journaled, files = Journaled(), [_entries(path) for path in self.paths]
        for entries in files:
            for key, reply in entries.replies.items():
                if key not in journaled.replies:
                    journaled.replies[key] = reply
                    if key in entries.read_earlier:
                        journaled.read_earlier.append(key)
                    if key in entries.starts:
                        journaled.starts[key] = entries.starts[key]
                elif reply != journaled.replies[key] and reply not in journaled.repeated:
                    journaled.repeated.append(reply)
        reserved = {attempt: usd for entries in files for attempt, usd in entries.reserved.items()}
        settled = {attempt for entries in files for attempt in entries.settled}
        journaled.unsettled_usd = sum(usd for attempt, usd in reserved.items() if attempt not in settled)
        return journaled

    def close(self) -> None:
        """A later line opens it again."""
        file, self._file = self._file, None
        if file:
            with contextlib.suppress(OSError):  # Only a line whose failure has been reported can be left to write.
                file.close()

    def _append(self, record: dict[str, Any]) -> None:
        self._file = self._file or self.path.open("ab")
        # The line break comes first, so that a torn line never swallows the next one.
        self._file.write(b"\n" + json_bytes({"format": FORMAT, **record}))
        self._file.flush()


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _entries(path: Path) -> _Entries:
    entries = _Entries()
    for line in path.read_bytes().splitlines() if path.exists() else ():
        try:
            record = json.loads(line)
            newer = record["format"] > FORMAT
            if not newer:
                entries.add(record)
        except (ValueError, KeyError, TypeError, RecursionError):
            continue  # A line torn by a kill or a full disk: its call is simply made again.
        if newer:
            raise InputError(f"{path}: was written by a newer Octathlon. Upgrade to resume it.")
    return entries

"""A match's journal: JSON lines, appended to and never rewritten, until the trajectory takes its place."""

import contextlib
import json
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import TypeAdapter

from agent_manager.calls import REPLY_FIELDS, Reply
from agent_manager.parsing.reader import READER_VERSION
from games import InputError
from games._common.text import json_bytes
from octathlon.match.messages import Journaled

FORMAT = 1
_REPLY = TypeAdapter(Reply)


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: BinaryIO | None = None

    def reserve(self, key: str, usd: float) -> None:
        """Note the worst case of a call before it is sent."""
        self._append({"reserve": key, "usd": usd})

    def release(self, key: str) -> None:
        """The provider turned the call away, so it cost nothing."""
        self._append({"release": key})

    def save(self, key: str, reply: Reply) -> None:
        self._append(
            {"key": key, "reader": READER_VERSION, "reply": {name: getattr(reply, name) for name in REPLY_FIELDS}}
        )

    def read(self) -> Journaled:
        journaled = Journaled()
        reserved: dict[str, float] = {}
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            try:
                record = json.loads(line)
                newer = record["format"] > FORMAT
                if not newer:
                    _replay(record, journaled, reserved)
            except (ValueError, KeyError, TypeError, RecursionError):
                continue  # A line torn by a kill or a full disk: its call is simply made again.
            if newer:
                raise InputError(f"{self.path}: was written by a newer Octathlon. Upgrade to resume it.")
        journaled.unsettled_usd += sum(reserved.values())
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


def _replay(record: dict[str, Any], journaled: Journaled, reserved: dict[str, float]) -> None:
    if "reserve" in record:
        journaled.unsettled_usd += reserved.pop(record["reserve"], 0.0)
        reserved[record["reserve"]] = float(record["usd"])
    elif "release" in record:
        reserved.pop(record["release"], None)
    else:
        reply = journaled.replies[record["key"]] = _REPLY.validate_python(record["reply"])
        if record.get("reader") != READER_VERSION:
            journaled.read_earlier.append(record["key"])
        if reply.cost_usd is not None:
            reserved.pop(record["key"], None)

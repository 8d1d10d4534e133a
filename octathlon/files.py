"""Writes files whole, under names that are safe on every system."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from agent_eval.records.trajectory import digest

MAX_NAME_LENGTH = 60
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def safe_name(name: str) -> str:
    safe = re.sub(r"[^\w.@+-]+", "-", name).strip(".-") or "unnamed"
    if len(safe.encode()) > MAX_NAME_LENGTH:
        safe = f"{safe.encode()[: MAX_NAME_LENGTH - 7].decode(errors='ignore')}-{digest(name, 6)}"
    return f"_{safe}" if _RESERVED_ON_WINDOWS.fullmatch(safe) else safe


def replace_file(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Readers see the old file or the whole new one. With `durable`, it is on the disk when this returns."""
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` unless the block raises."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

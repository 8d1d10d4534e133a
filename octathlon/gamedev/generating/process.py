"""Runs an agent's program under time and size limits, saving its output without its keys."""

import asyncio
import contextlib
import os
import signal
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from octathlon.gamedev.generating.sandbox import Launch

MAX_TRACE_BYTES = 512 * 2**20
_GRACE_SECONDS = 2


@dataclass(frozen=True)
class Caps:
    wall: float
    stale: float
    """Seconds with no new standard output."""


def without_keys(data: bytes, keys: Sequence[str]) -> bytes:
    for key in keys:
        data = data.replace(key.encode(), b"[key]")
    return data


class _Recording:
    def __init__(self, stream: asyncio.StreamReader | None, path: Path, keys: Sequence[str]) -> None:
        assert stream
        self.size = 0
        self.grew_at = time.monotonic()
        self.task = asyncio.create_task(self._copy(stream, path, keys))

    async def _copy(self, stream: asyncio.StreamReader, path: Path, keys: Sequence[str]) -> None:
        overlap = max((len(key.encode()) for key in keys), default=0)  # A key may straddle two reads.
        held = b""
        with path.open("wb", buffering=0) as file:
            try:
                while chunk := await stream.read(2**16):
                    self.size, self.grew_at = self.size + len(chunk), time.monotonic()
                    held = without_keys(held + chunk, keys)
                    ready = max(0, len(held) - overlap)
                    file.write(held[:ready])
                    held = held[ready:]
            finally:
                file.write(held)


async def run_program(
    launch: Launch, folder: Path, stdin: Path, stdout: Path, stderr: Path, caps: Caps, keys: Sequence[str]
) -> tuple[int, str | None]:
    """Its exit status, and the limit that ended it, if one did. Nothing that it started outlives it."""
    with stdin.open("rb") as source:
        process = await asyncio.create_subprocess_exec(
            *launch.command,
            env=launch.environment,
            cwd=folder,
            stdin=source,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
    out, err = _Recording(process.stdout, stdout, keys), _Recording(process.stderr, stderr, keys)
    began, limit = time.monotonic(), None
    try:
        while process.returncode is None and not limit:
            if time.monotonic() - began > caps.wall:
                limit = "wall_timeout"
            elif time.monotonic() - out.grew_at > caps.stale:
                limit = "stale_timeout"
            elif out.size + err.size > MAX_TRACE_BYTES:
                limit = "trace_too_large"
            else:
                await asyncio.sleep(0.1)
        if limit:
            _end(process, gently=True)
            await asyncio.wait([out.task, err.task], timeout=_GRACE_SECONDS)
    finally:
        _end(process, gently=False)
        await asyncio.wait([out.task, err.task], timeout=15 * _GRACE_SECONDS)
    for recording in (out, err):
        if not recording.task.cancel():
            recording.task.result()
    return process.returncode if process.returncode is not None else await process.wait(), limit


def _end(process: asyncio.subprocess.Process, *, gently: bool) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGTERM if gently else signal.SIGKILL)

"""Runs an agent's program under time and size limits, saving its output without its keys."""

import asyncio
import contextlib
import os
import re
import signal
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from octathlon.gamedev.generating.sandbox import Launch

MAX_TRACE_BYTES = 512 * 2**20
_GRACE_SECONDS = 2
_PARTIAL_MESSAGE = re.compile(rb'^\{"type": ?"stream_event".*\n?', re.MULTILINE)
"""Claude Code's are a sign of life, but are not saved: the whole message follows, and they may split a key."""


@dataclass(frozen=True)
class Caps:
    wall: float
    stale: float
    """Seconds with no new standard output."""
    usd: float | None = None
    """What one attempt may cost. Only Claude Code can be told."""


def without_keys(data: bytes, keys: Sequence[str]) -> bytes:
    for key in keys:
        data = data.replace(key.encode(), b"[key]")
    return data


class _Recording:
    """Saves whole lines, so that no key straddles two writes."""

    def __init__(self, stream: asyncio.StreamReader | None, path: Path, keys: Sequence[str]) -> None:
        assert stream
        self.size = 0
        self.grew_at = time.monotonic()
        self.task = asyncio.create_task(self._copy(stream, path, keys))

    async def _copy(self, stream: asyncio.StreamReader, path: Path, keys: Sequence[str]) -> None:
        held = bytearray()
        with path.open("wb", buffering=0) as file:
            try:
                while chunk := await stream.read(2**16):
                    lines, end, rest = chunk.rpartition(b"\n")
                    if end:
                        file.write(without_keys(_PARTIAL_MESSAGE.sub(b"", held + lines + end), keys))
                        held.clear()
                    held += rest
                    self.size, self.grew_at = file.tell() + len(held), time.monotonic()
            finally:
                file.write(without_keys(_PARTIAL_MESSAGE.sub(b"", held), keys))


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

"""Processes for work that would hold up an event loop, such as an expert's search."""

import asyncio
import inspect
import os
import pickle
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable
from typing import Any

from games.copying import portable_pickle
from octathlon.match.messages import Halted
from octathlon.processes import start_child, stop_child, tune_for_many_matches
from octathlon.runner.link import Link, LinkLost

_NICENESS = 10
"""Where cores are few, replies and their measured latency come first."""


class ComputePool:
    """Up to `size` processes, each started when it is first needed."""

    def __init__(self, size: int) -> None:
        self._room = asyncio.Semaphore(size)
        self._idle: list[Link] = []
        self._processes: dict[Link, subprocess.Popen[bytes]] = {}

    async def call(self, function: Callable[..., Any], *args: object) -> Any:
        """`function` may be async. Raises `PicklingError` if the call cannot travel, and `Halted` if it fails."""
        call = portable_pickle((function, args))
        async with self._room:
            link = self._idle.pop() if self._idle else await self._started()
            try:
                return await link.call("compute", call)
            except LinkLost:
                raise Halted("crash", "a process that was computing for this match died") from None
            finally:
                if not link.closed.is_set():
                    self._idle.append(link)

    async def close(self) -> None:
        for link in self._processes:
            link.close()
        await asyncio.gather(*(asyncio.to_thread(stop_child, child, 2) for child in self._processes.values()))

    async def _started(self) -> Link:
        ours, theirs = socket.socketpair()
        await (link := Link()).attach(ours, None)
        self._processes[link] = start_child(_work, theirs)
        return link


async def computed(function: Callable[..., Any], *args: object) -> Any:
    """Call `function`, which may be async, in this process. Raises `Halted` if it fails."""
    try:
        result = function(*args)
        return await result if inspect.isawaitable(result) else result
    except Exception as error:
        raise Halted("crash", f"scripted play crashed: {error!r:.300}", traceback.format_exc()) from None


class _Computer:
    async def compute(self, call: bytes) -> object:
        def unpacked() -> object:
            function, args = pickle.loads(call)
            return function(*args)

        return await computed(unpacked)


def _work(end: socket.socket) -> None:
    async def serve() -> None:
        await (link := Link()).attach(end, _Computer())
        await link.drained()

    if sys.platform != "win32":
        os.nice(_NICENESS)
    tune_for_many_matches()
    asyncio.run(serve())

"""Workers: started when first needed, replaced when they die, and gone when the coordinator is."""

import asyncio
import contextlib
import gc
import multiprocessing
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from octathlon.match.messages import Desk, Finished, Journaled
from octathlon.match.seats import Person
from octathlon.runner.link import Link, LinkLost, RemoteDesk
from octathlon.runner.worker import Worker
from octathlon.tasks.task import MatchSpec

MOST_ALONE = 8
"""One deadly match casts suspicion on all that shared its worker, which may be hundreds."""
_GRACE_SECONDS = 5
_STRAGGLER_SECONDS = 15
_ENGINE_THREADS = 256


class Pool(Protocol):
    async def play(self, spec: MatchSpec, journaled: Journaled, *, alone: bool = False) -> Finished:
        """Raises `Halted`, or `LinkLost` if the worker died. With `alone`, no other match shares the worker."""

    async def close(self) -> None: ...


class Host(Protocol):
    """Somewhere that runs `serve` on the far end of a socket, and closes that end if it dies."""

    async def start(self, end: socket.socket) -> None:
        """Return once the worker can take matches. May raise `Halted`."""

    async def stop(self) -> None: ...


class InProcess:
    """The coordinator's own event loop as the only worker: quick to start, and it has the terminal."""

    def __init__(self, desk: Desk, person: Person | None = None) -> None:
        make_room_for_matches()
        self._worker = Worker(desk, person)

    async def play(self, spec: MatchSpec, journaled: Journaled, *, alone: bool = False) -> Finished:
        return await self._worker.play(spec, journaled)

    async def close(self) -> None:
        await self._worker.close()


class Linked:
    """Workers at the other end of links. `new_host` is told whether its worker is an extra, beyond `size`."""

    def __init__(self, desk: Desk, size: int, new_host: Callable[[bool], Host]) -> None:
        make_room_for_matches()
        self._desk, self._size, self._new_host = desk, size, new_host
        self._shared: list[_Member] = []
        self._all: list[_Member] = []
        self._choosing = asyncio.Lock()
        self._room_alone = asyncio.Semaphore(MOST_ALONE)

    async def play(self, spec: MatchSpec, journaled: Journaled, *, alone: bool = False) -> Finished:
        if not alone:
            return await self._play_on(await self._least_loaded(), spec, journaled)
        async with self._room_alone:
            member = self._new_member(extra=True)
            try:
                return await self._play_on(member, spec, journaled)
            finally:
                await member.close()

    async def _play_on(self, member: "_Member", spec: MatchSpec, journaled: Journaled) -> Finished:
        member.load += 1
        try:
            await asyncio.shield(member.ready)
            finished: Finished = await member.link.call("play", spec, journaled)
        except LinkLost:
            await member.link.drained()  # Its last replies reach the journal before the match starts again.
            raise
        finally:
            member.load -= 1
        return finished

    async def close(self) -> None:
        await asyncio.gather(*(member.close() for member in self._all))

    async def _least_loaded(self) -> "_Member":
        """Among those that are ready: on a cluster, a worker may wait long for a machine."""
        async with self._choosing:
            self._shared = [member for member in self._shared if not member.link.closed.is_set()]
            self._shared += [self._new_member(extra=False) for _ in range(self._size - len(self._shared))]
            starts = [member.ready for member in self._shared]
            if not any(start.done() for start in starts):
                await asyncio.wait(starts, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.wait(starts, timeout=_STRAGGLER_SECONDS)
            return min((member for member in self._shared if member.ready.done()), key=lambda member: member.load)

    def _new_member(self, *, extra: bool) -> "_Member":
        self._all.append(_Member(self._desk, self._new_host(extra)))
        return self._all[-1]


class _Member:
    def __init__(self, desk: Desk, host: Host) -> None:
        self.load = 0
        self.link = Link()
        self._host = host
        self.ready = asyncio.ensure_future(self._start(desk))

    async def _start(self, desk: Desk) -> None:
        ours, theirs = socket.socketpair()
        await self.link.attach(ours, desk)
        await self._host.start(theirs)

    async def close(self) -> None:
        self.ready.cancel()
        await asyncio.gather(self.ready, return_exceptions=True)
        self.link.close()
        await self._host.stop()


class ChildProcess:
    def __init__(self, extra: bool) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None

    async def start(self, end: socket.socket) -> None:
        process = multiprocessing.get_context("spawn").Process(target=_work, args=(end,), name="octathlon")
        with end, deaf_to_ctrl_c():
            process.start()
        self._process = process

    async def stop(self) -> None:
        if self._process:
            await asyncio.to_thread(self._process.join, _GRACE_SECONDS)
            self._process.kill()


@contextlib.contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C is the coordinator's to handle. A child started in here ignores it even while it starts up."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _work(end: socket.socket) -> None:
    with deaf_to_ctrl_c():  # Windows does not pass it on.
        asyncio.run(serve(end))


async def serve(end: socket.socket) -> None:
    """Be a worker until the link closes."""
    make_room_for_matches()
    link = Link()
    worker = Worker(RemoteDesk(link))
    await link.attach(end, worker)
    await link.drained()
    await worker.close()


def make_room_for_matches() -> None:
    """A match holds a journal, a socket and perhaps an engine's thread; the defaults allow too few of each."""
    # Hundreds of matches hold millions of small objects and almost no cycles; the default sweeps them far too often.
    gc.set_threshold(50_000, 20, 2)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_ENGINE_THREADS))
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))

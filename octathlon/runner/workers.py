"""Workers: started when first needed, replaced when they die, and gone when the coordinator is."""

import asyncio
import socket
import subprocess
from collections.abc import Callable
from typing import Any, Protocol, cast

from octathlon.blocking import new_loop
from octathlon.match.messages import Finished, Journaled, Scheduler
from octathlon.match.seats import HumanPlayer, Programs
from octathlon.processes import start_child, stop_child, tune_for_many_matches
from octathlon.runner.link import Link, LinkLost, RemoteScheduler
from octathlon.runner.worker import Worker
from octathlon.tasks.task import MatchSpec

MOST_ALONE = 8
"""One deadly match casts suspicion on all that shared its worker, which may be hundreds."""
_GRACE_SECONDS = 5
_STRAGGLER_SECONDS = 15


class Workers(Protocol):
    async def play(self, spec: MatchSpec, journaled: Journaled, *, alone: bool = False) -> Finished:
        """Raises `Halted`, or `LinkLost` if the worker died. With `alone`, no other match shares the worker."""

    async def close(self) -> None: ...


class WorkerProcess(Protocol):
    """Somewhere that runs `serve` on the far end of a socket, and closes that end if it dies."""

    async def start(self, end: socket.socket) -> None:
        """Return once the worker can take matches. May raise `Halted`."""

    async def stop(self) -> None: ...


class LocalWorker:
    """The coordinator's own event loop as the only worker: quick to start, and within reach of humans and programs."""

    def __init__(
        self, scheduler: Scheduler, human: HumanPlayer | None = None, programs: Programs | None = None
    ) -> None:
        self._worker = Worker(scheduler, human, programs)

    async def play(self, spec: MatchSpec, journaled: Journaled, *, alone: bool = False) -> Finished:
        return await self._worker.play(spec, journaled)

    async def close(self) -> None:
        await self._worker.close()


class RemoteWorkers:
    """Workers at the other end of links. `new_process` is told whether its worker is an extra, beyond `size`."""

    def __init__(self, scheduler: Scheduler | None, size: int, new_process: Callable[[bool], WorkerProcess]) -> None:
        self._scheduler, self._size, self._new_process = scheduler, size, new_process
        self._shared: list[_Connection] = []
        self._all: list[_Connection] = []
        self._choosing = asyncio.Lock()
        self._room_alone = asyncio.Semaphore(MOST_ALONE)

    async def play(self, spec: MatchSpec, journaled: Journaled, *, alone: bool = False) -> Finished:
        if not alone:
            return cast(Finished, await self._call(await self._least_loaded(), "play", spec, journaled))
        async with self._room_alone:
            connection = self._connect(extra=True)
            try:
                return cast(Finished, await self._call(connection, "play", spec, journaled))
            finally:
                await connection.close()

    async def compute(self, function: Callable[..., Any], *args: object) -> Any:
        """Call a module's `function` on a worker, which then needs no scheduler. Raises as `play` does."""
        return await self._call(await self._least_loaded(), "compute", function, *args)

    async def _call(self, connection: "_Connection", method: str, *args: object) -> Any:
        connection.load += 1
        try:
            await asyncio.shield(connection.ready)
            return await connection.link.call(method, *args)
        except LinkLost:
            await connection.link.drained()  # Its last replies reach the journal before the match starts again.
            raise
        finally:
            connection.load -= 1

    async def close(self) -> None:
        await asyncio.gather(*(connection.close() for connection in self._all))

    async def _least_loaded(self) -> "_Connection":
        """Among those that are ready: on a cluster, a worker may wait long for a machine."""
        async with self._choosing:
            self._shared = [connection for connection in self._shared if not connection.link.closed.is_set()]
            self._shared += [self._connect(extra=False) for _ in range(self._size - len(self._shared))]
            starts = [connection.ready for connection in self._shared]
            if not any(start.done() for start in starts):
                await asyncio.wait(starts, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.wait(starts, timeout=_STRAGGLER_SECONDS)
            return min(
                (connection for connection in self._shared if connection.ready.done()),
                key=lambda connection: connection.load,
            )

    def _connect(self, *, extra: bool) -> "_Connection":
        self._all.append(_Connection(self._scheduler, self._new_process(extra)))
        return self._all[-1]


class _Connection:
    def __init__(self, scheduler: Scheduler | None, process: WorkerProcess) -> None:
        self.load = 0
        self.link = Link()
        self._process = process
        self.ready = asyncio.ensure_future(self._start(scheduler))

    async def _start(self, scheduler: Scheduler | None) -> None:
        ours, theirs = socket.socketpair()
        await self.link.attach(ours, scheduler)
        await self._process.start(theirs)

    async def close(self) -> None:
        self.ready.cancel()
        await asyncio.gather(self.ready, return_exceptions=True)
        self.link.close()
        await self._process.stop()


class ChildProcess:
    def __init__(self, extra: bool) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    async def start(self, end: socket.socket) -> None:
        self._process = start_child(_work, end)

    async def stop(self) -> None:
        if self._process:
            await asyncio.to_thread(stop_child, self._process, _GRACE_SECONDS)


def _work(end: socket.socket) -> None:
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(serve(end))


async def serve(end: socket.socket) -> None:
    """Be a worker until the link closes."""
    tune_for_many_matches()
    link = Link()
    worker = Worker(RemoteScheduler(link))
    await link.attach(end, worker)
    await link.drained()
    await worker.close()

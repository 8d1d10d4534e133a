"""Workers on a Ray cluster. Ray only carries the link's bytes, so the loop, journal, cap and limits stay the same."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import Iterator
from typing import Any

from games import InputError
from games._common.extras import require_extra
from octathlon import __version__
from octathlon.match.messages import Halted
from octathlon.runner.workers import serve

_CHUNK = 1 << 22
_GRACE_SECONDS = 5


@contextlib.contextmanager
def connected(address: str) -> Iterator[int]:
    """Join a running cluster, and give its number of CPUs. It never starts one."""
    if (os.environ.get("RAY_ADDRESS") if address == "auto" else address) == "local":
        raise InputError("the Ray address `local` would start a cluster. Run `ray start --head` and give its address.")
    require_extra("ray", "ray", "--backend ray")
    import ray

    try:
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RuntimeError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"--ray-address {address}: no Ray cluster can be joined there: {reason}") from None
    try:
        yield max(1, int(ray.cluster_resources().get("CPU", 1)))
    finally:
        ray.shutdown()


class RayActor:
    """An actor that holds one CPU. An extra one holds none, since the cluster may have none to spare."""

    def __init__(self, extra: bool) -> None:
        import ray

        options = {"num_cpus": 0 if extra else 1, "scheduling_strategy": "SPREAD"}
        self._actor: Any = ray.remote(_Relay).options(**options).remote()
        self._pumps: list[asyncio.Task[None]] = []

    async def start(self, end: socket.socket) -> None:
        import ray

        reader, writer = await asyncio.open_connection(sock=end, limit=_CHUNK)
        try:
            version = await self._actor.open.remote()
        except ray.exceptions.RayError as error:
            writer.close()
            if "ModuleNotFoundError" in str(error):
                raise Halted("setup", "a Ray node cannot import Octathlon. Install it on every node") from None
            return  # The link closes, as for any worker that dies.
        if version != __version__:
            writer.close()
            raise Halted("setup", f"a Ray node has Octathlon {version}. Install {__version__} on every node")
        self._pumps = [asyncio.create_task(self._send(reader, writer)), asyncio.create_task(self._receive(writer))]

    async def stop(self) -> None:
        import ray

        if self._pumps:
            await asyncio.wait(self._pumps, timeout=_GRACE_SECONDS)
        for pump in self._pumps:
            pump.cancel()
        ray.kill(self._actor)

    async def _send(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with _until_lost(writer):
            with contextlib.suppress(ConnectionError):
                while data := await reader.read(_CHUNK):
                    await self._actor.put.remote(data)
            await self._actor.close.remote()

    async def _receive(self, writer: asyncio.StreamWriter) -> None:
        with _until_lost(writer):
            while data := await self._actor.get.remote():
                writer.write(data)


@contextlib.contextmanager
def _until_lost(writer: asyncio.StreamWriter) -> Iterator[None]:
    import ray

    with contextlib.closing(writer), contextlib.suppress(ray.exceptions.RayError):
        yield


class _Relay:
    """Runs on a node: an ordinary worker, with its socket's other end reached through actor calls."""

    async def open(self) -> str:
        ours, theirs = socket.socketpair()
        self._serving = asyncio.create_task(serve(theirs))
        self._reader, self._writer = await asyncio.open_connection(sock=ours, limit=_CHUNK)
        return __version__

    async def put(self, data: bytes) -> None:
        self._writer.write(data)

    async def get(self) -> bytes:
        return await self._reader.read(_CHUNK)

    async def close(self) -> None:
        """Returns once the worker has closed its engines."""
        self._writer.close()
        await self._serving

"""Calls in both directions over a private socket between the coordinator and a worker that it started."""

import asyncio
import itertools
import pickle
import socket
import struct
from typing import Any, cast

from agent_manager.calls import Reply
from octathlon.match.messages import CallFailure, CallId, Halted

_LENGTH = struct.Struct("!Q")


class LinkLost(BaseException):
    """The other process is gone."""


class Link(asyncio.Protocol):
    """Each incoming call runs as a task on `target`, and its value or `Halted` goes back."""

    def __init__(self) -> None:
        self.target: object = None
        self.closed = asyncio.Event()
        self._transport: asyncio.Transport
        self._buffer = bytearray()
        self._outbox = bytearray()
        self._numbers = itertools.count()
        self._awaited: dict[int, asyncio.Future[Any]] = {}
        self._serving: set[asyncio.Task[None]] = set()

    async def attach(self, end: socket.socket, target: object) -> None:
        self.target = target
        await asyncio.get_running_loop().create_connection(lambda: self, sock=end)

    async def call(self, method: str, *args: object) -> Any:
        if self.closed.is_set():
            raise LinkLost
        number = next(self._numbers)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        try:
            self._send((number, method, args))
            return await self._awaited[number]
        finally:
            del self._awaited[number]

    def close(self) -> None:
        self._transport.abort()

    async def drained(self) -> None:
        """Wait until the link is closed and the calls that it was serving have ended."""
        await self.closed.wait()
        if self._serving:
            await asyncio.wait(self._serving)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
        for task in self._serving:
            task.cancel()
        for future in self._awaited.values():
            if not future.done():
                future.set_exception(LinkLost())

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        while len(self._buffer) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._buffer)[0]
            if len(self._buffer) < end:
                return
            message = pickle.loads(self._buffer[_LENGTH.size : end])
            del self._buffer[:end]
            self._receive(*message)

    def _receive(self, number: int, method: str | None, payload: Any) -> None:
        if method:
            task = asyncio.create_task(self._serve(number, method, payload))
            self._serving.add(task)
            task.add_done_callback(self._serving.discard)
        elif (future := self._awaited.get(number)) and not future.done():
            future.set_exception(payload) if isinstance(payload, Halted) else future.set_result(payload)

    async def _serve(self, number: int, method: str, args: tuple[object, ...]) -> None:
        try:
            value = await getattr(self.target, method)(*args)
        except Halted as halt:
            value = halt
        except LinkLost:
            return
        except Exception as error:
            value = Halted("crash", f"the runner failed in {method}: {error!r}")
        self._send((number, None, value))

    def _send(self, message: object) -> None:
        """Messages from one turn of the loop travel together, which under load saves most wake-ups."""
        body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        if not self._outbox:
            asyncio.get_running_loop().call_soon(self._flush)
        self._outbox += _LENGTH.pack(len(body)) + body

    def _flush(self) -> None:
        data, self._outbox = self._outbox, bytearray()
        if not self._transport.is_closing():
            self._transport.write(data)


class RemoteScheduler:
    """The coordinator's `Scheduler`, reached over a link."""

    def __init__(self, link: Link) -> None:
        self._link = link

    async def admit(self, call: CallId, most_input_tokens: int) -> None:
        await self._link.call("admit", call, most_input_tokens)

    async def settle(self, call: CallId, reply: Reply) -> float:
        return float(await self._link.call("settle", call, reply))

    async def fail(self, call: CallId, failure: CallFailure) -> float:
        return float(await self._link.call("fail", call, failure))

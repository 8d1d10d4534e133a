"""Frames on the wire, and a thread that answers pings however long a player thinks."""

import contextlib
import queue
import socket
import struct
import threading
import zlib
from collections.abc import Iterator

from games.civ.freeciv.server import HOST, PATIENCE

USER = "player"
"""The name under which we join."""

Frame = tuple[int, bytes]

_REQUEST_FINISHED, _JOIN, _JOIN_REPLY, _PING, _PONG = 1, 4, 5, 88, 89
_COMPRESSED, _JUMBO = 16385, 65535


class Splitter:
    """Turns a stream into frames. Packet numbers take one byte up to the join reply, and two after it."""

    def __init__(self) -> None:
        self._rest = b""
        self._header = 3

    def feed(self, received: bytes) -> Iterator[Frame]:
        data, at = self._rest + received, 0
        while len(data) - at >= 2:
            length = data[at] << 8 | data[at + 1]
            if length >= _COMPRESSED:
                jumbo = length == _JUMBO
                header, size = (6, int.from_bytes(data[at + 2 : at + 6])) if jumbo else (2, length - _COMPRESSED)
                if len(data) - at < max(header, size):
                    break
                data, at = zlib.decompress(data[at + header : at + size]) + data[at + size :], 0
                continue
            if length < self._header:
                raise ValueError("a frame is shorter than its header")
            if len(data) - at < length:
                break
            number = int.from_bytes(data[at + 2 : at + self._header])
            yield number, data[at + self._header : at + length]
            at += length
            if number == _JOIN_REPLY:
                self._header = 4
        self._rest = data[at:]


class Connection:
    """Frames wait in a queue until they are asked for, so the game's state never changes behind a view."""

    def __init__(self, port: int, series: str) -> None:
        self._socket = socket.create_connection((HOST, port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._sending = threading.Lock()
        self._frames: queue.SimpleQueue[Frame | None] = queue.SimpleQueue()
        self._requests, self._finished = 1, 0
        # No optional capability is offered, since each alters some layouts.
        major, minor = map(int, series.split("."))
        body = f"{USER}\0Freeciv-{series}-network\0\0".encode() + struct.pack(">III", major, minor, 0)
        self._socket.sendall(struct.pack(">HB", len(body) + 3, _JOIN) + body)
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, number: int, body: bytes) -> int:
        """Send a request, and return its place among all requests."""
        with self._sending:
            self._socket.sendall(struct.pack(">HH", len(body) + 4, number) + body)
            self._requests += 1
            return self._requests

    def has_finished(self, request: int) -> bool:
        return self._finished >= request

    def receive(self) -> Frame:
        try:
            frame = self._frames.get(timeout=PATIENCE)
        except queue.Empty:
            frame = None
        if frame is None:
            self._frames.put(None)  # So that a later call fails at once, rather than after another wait.
            raise ConnectionError
        if frame[0] == _REQUEST_FINISHED:
            self._finished += 1
        elif frame[0] == _JOIN_REPLY and not frame[1][0]:
            raise ConnectionError(frame[1][1:].partition(b"\0")[0].decode(errors="replace"))
        return frame

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _listen(self) -> None:
        splitter = Splitter()
        try:
            with contextlib.suppress(OSError):
                while received := self._socket.recv(1 << 18):
                    for frame in splitter.feed(received):
                        if frame[0] == _PING:
                            self.send(_PONG, b"")
                        else:
                            self._frames.put(frame)
        finally:
            self._frames.put(None)

"""Puts a stream of events together into the body that the same reply has in one piece.

Events are read as plain JSON. The SDKs would build a typed object for each token, and not notice an early end.
"""

import asyncio
import contextlib
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from typing import Any

from pydantic_core import from_json

from agent_manager.providers.bodies import Json
from agent_manager.providers.completions import MALFORMED

_DRAIN_SECONDS = 1


class BrokenStream(Exception):
    """The events do not add up to a reply."""


async def assembled(api: str, chunks: AsyncIterator[bytes], longest_line: int) -> Json:
    """The whole reply in the bytes of `chunks`, or the error that they end with."""
    stream = _STREAMS[api]()
    rest = b""
    try:
        async for chunk in chunks:
            *lines, rest = (rest + chunk).split(b"\n")
            if len(rest) > longest_line:
                raise BrokenStream(f"an event is over the limit of {longest_line >> 20} MiB")
            for line in lines:
                if line.startswith(b"data:") and (error := stream.take(line[5:].strip())):
                    return error
            if stream.closed:
                await _drain(chunks)
                break
        else:
            if rest.startswith(b"data:") and (error := stream.take(rest[5:].strip())):
                return error
        return stream.body()
    except (*MALFORMED, RecursionError):
        raise BrokenStream("the stream holds an event that cannot be read") from None


async def _drain(chunks: AsyncIterator[bytes]) -> None:
    """A connection is used again only if it is read to its end. The reply is whole, so a failure here loses nothing."""
    with contextlib.suppress(Exception):
        async with asyncio.timeout(_DRAIN_SECONDS):
            async for _ in chunks:
                pass


class _Stream(ABC):
    def __init__(self) -> None:
        self.closed = False
        """The server has said that no more will come."""
        self._body: Json = {}

    def take(self, data: bytes) -> Json | None:
        """Add the data of one event. If it is an error, give that."""
        if data == b"[DONE]":
            self.closed = True
        elif data:
            event: Json = _parsed(data)
            if event.get("error"):
                return event
            if event.get("type") == "error":
                return {"error": event}
            self._add(event)
        return None

    def body(self) -> Json:
        if not self._whole():
            raise BrokenStream("the stream ended before the reply did")
        return self._body

    @abstractmethod
    def _add(self, event: Json) -> None: ...

    def _whole(self) -> bool:
        return self.closed and bool(self._body)


class _ChatStream(_Stream):
    def __init__(self) -> None:
        super().__init__()
        self._choice: Json = {}
        self._pieces: dict[str, list[Any]] = {"content": [], "reasoning_content": [], "reasoning": [], "refusal": []}

    def _add(self, event: Json) -> None:
        for key in ("model", "provider", "usage"):
            if value := event.get(key):
                self._body[key] = value
        for choice in event.get("choices") or ():
            for key, piece in (choice.get("delta") or {}).items():
                if piece is not None and key in self._pieces:
                    self._pieces[key].append(piece)
            for key in ("finish_reason", "error"):
                if value := choice.get(key):
                    self._choice[key] = value

    def _whole(self) -> bool:
        return self.closed or bool(self._choice)

    def body(self) -> Json:
        message = {key: _joined(pieces) for key, pieces in self._pieces.items()}
        return super().body() | {"choices": [{**self._choice, "message": message}]}


class _ResponsesStream(_Stream):
    def _add(self, event: Json) -> None:
        # The last event repeats all that came before it.
        if event.get("type") in ("response.completed", "response.incomplete", "response.failed"):
            self._body, self.closed = event["response"], True


class _MessagesStream(_Stream):
    def __init__(self) -> None:
        super().__init__()
        self._pieces: dict[str, list[str]] = {"thinking": [], "text": []}

    def _add(self, event: Json) -> None:
        match event.get("type"):
            case "message_start":
                self._body = event["message"]
            case "content_block_delta" | "content_block_start":
                part = event.get("delta") or event["content_block"]
                for kind, pieces in self._pieces.items():
                    if kind in part:
                        pieces.append(part[kind])
            case "message_delta":  # Its counts are totals so far, and it may leave some out.
                counts = {name: count for name, count in (event.get("usage") or {}).items() if count}
                self._body |= {**event["delta"], "usage": (self._body.get("usage") or {}) | counts}
            case "message_stop":
                self.closed = True

    def body(self) -> Json:
        blocks = [{"type": kind, kind: _joined(pieces)} for kind, pieces in self._pieces.items()]
        return super().body() | {"content": blocks}


_STREAMS: dict[str, type[_Stream]] = {"chat": _ChatStream, "responses": _ResponsesStream, "messages": _MessagesStream}


def _parsed(data: bytes) -> Any:
    try:
        return from_json(data)
    except ValueError:  # It refuses half of a surrogate pair, whose other half may be in the next event.
        return json.loads(data.decode(errors="replace"))


def _joined(pieces: list[Any]) -> str | list[Json]:
    if all(isinstance(piece, str) for piece in pieces):
        return "".join(pieces)
    # Mistral's reasoning models mix text with lists of typed chunks.
    return [part for p in pieces for part in ([{"type": "text", "text": p}] if isinstance(p, str) else p)]

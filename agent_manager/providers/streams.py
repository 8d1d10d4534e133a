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
        while not stream.closed and (chunk := await _next(chunks, stream)) is not None:
            *lines, rest = (rest + chunk).split(b"\n")
            if len(rest) > longest_line:
                raise BrokenStream(f"an event is over the limit of {longest_line >> 20} MiB")
            for line in lines:
                if error := stream.take(line):
                    return error
        if stream.closed:
            await _drain(chunks)
            return stream.body()
        with contextlib.suppress(ValueError):  # The last event may lack its line's end, or be only half there.
            if error := stream.take(rest):
                return error
        return stream.body()
    except (*MALFORMED, RecursionError):
        raise BrokenStream("the stream holds an event that cannot be read") from None


async def _next(chunks: AsyncIterator[bytes], stream: "_Stream") -> bytes | None:
    """A connection that fails after the reply has ended loses only its counts, and a retry would pay for it again."""
    try:
        return await anext(chunks, None)
    except Exception:
        if stream.ended:
            return None
        raise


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
        self.ended = False
        """The server has said how the reply ended."""
        self._begun = False
        self._body: Json = {}

    def take(self, line: bytes) -> Json | None:
        """Add one line. If it is an error, give that, with `output` to say whether the model had begun to write."""
        data = line[5:].strip() if line.startswith(b"data:") else b""
        if data == b"[DONE]":
            self.closed = True
        elif data:
            event: Json = _parsed(data)
            if event.get("error") or event.get("type") == "error":
                return {"error": event.get("error") or event, "output": self._begun}
            self._add(event)
        return None

    def body(self) -> Json:
        if not (self.ended or (self.closed and self._begun)):
            raise BrokenStream("the stream ended before the reply did")
        return self._body

    @abstractmethod
    def _add(self, event: Json) -> None: ...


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
                if piece and key in self._pieces:
                    self._pieces[key].append(piece)
                    self._begun = True
            for key in ("finish_reason", "error"):
                if value := choice.get(key):
                    self._choice[key], self.ended = value, True

    def body(self) -> Json:
        message = {key: _joined(pieces) for key, pieces in self._pieces.items()}
        return super().body() | {"choices": [{**self._choice, "message": message}]}


class _ResponsesStream(_Stream):
    def _add(self, event: Json) -> None:
        # The last event repeats all that came before it.
        if event.get("type") in ("response.completed", "response.incomplete", "response.failed"):
            self._body = event["response"]
            self.closed = self.ended = True
            if self._body.get("error"):
                self._body["output"] = self._begun
        elif "delta" in event or "item" in event:
            self._begun = True


class _MessagesStream(_Stream):
    def __init__(self) -> None:
        super().__init__()
        self._pieces: dict[str, list[str]] = {"thinking": [], "text": []}

    def _add(self, event: Json) -> None:
        match event.get("type"):
            case "message_start":
                self._body = event["message"]
                (self._body.get("usage") or {}).pop("output_tokens", None)  # It counts only the first token or two.
            case "content_block_delta" | "content_block_start":
                part, self._begun = event.get("delta") or event["content_block"], True
                for kind, pieces in self._pieces.items():
                    if kind in part:
                        pieces.append(part[kind])
            case "message_delta":  # Its counts are totals so far, and it may leave some out.
                counts = {name: count for name, count in (event.get("usage") or {}).items() if count}
                self._body |= {**event["delta"], "usage": (self._body.get("usage") or {}) | counts}
                self.ended = bool(self._body.get("stop_reason"))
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

"""Puts a stream of events together into the body that the same reply has in one piece.

Events are read as plain JSON. The SDKs would build a typed object for each token, and not notice an early end.
"""

import asyncio
import contextlib
import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Any

from pydantic_core import from_json

from agent_manager.providers.bodies import Json
from agent_manager.providers.completions import MALFORMED

_DRAIN_SECONDS = 1
_DELTAS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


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
        self._rest: Json = {}
        """Tool calls and signed reasoning."""

    def _add(self, event: Json) -> None:
        for key in ("model", "provider", "usage"):
            if value := event.get(key):
                self._body[key] = value
        for choice in event.get("choices") or ():
            for key, piece in (choice.get("delta") or {}).items():
                if piece and key in self._pieces:
                    self._pieces[key].append(piece)
                    self._begun = True
                elif piece and key != "role":
                    self._add_other(key, piece)
            for key in ("finish_reason", "error"):
                if value := choice.get(key):
                    self._choice[key], self.ended = value, True

    def _add_other(self, key: str, piece: Any) -> None:
        if key in ("tool_calls", "reasoning_details"):
            self._begun = True
            for part in piece:
                (_add_call if key == "tool_calls" else _add_detail)(self._rest.setdefault(key, []), part)
        elif key == "extra_content":  # Gemini may send the first call's signature in a delta of its own.
            calls = self._rest.get("tool_calls")
            (calls[0] if calls else self._rest).setdefault(key, piece)

    def body(self) -> Json:
        message = {key: _joined(pieces) for key, pieces in self._pieces.items()} | self._rest
        return super().body() | {"choices": [{**self._choice, "message": message}]}


def _add_call(calls: list[Json], part: Json) -> None:
    """Gemini gives its calls no index, or all the same one, so a new id starts a call too."""
    index, call_id, function = part.get("index"), part.get("id"), part.get("function") or {}
    alike = (call for call in reversed(calls) if index in (None, call["index"]) and call_id in (None, "", call["id"]))
    call = next(alike, None)
    if call is None or (index is None and not call_id and function.get("name")):
        calls.append(call := {"index": index, "id": call_id, "function": {"name": "", "arguments": ""}})
    call["function"]["name"] = call["function"]["name"] or function.get("name")
    if arguments := function.get("arguments"):
        call["function"]["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
    if signature := part.get("extra_content"):
        call["extra_content"] = signature


def _add_detail(details: list[Json], part: Json) -> None:
    """OpenRouter sends a block of reasoning in pieces, and its signature last."""
    key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(part.get("type", ""))
    last = details[-1] if details else {}
    if key and not last.get("signature") and all(last.get(name) == part.get(name) for name in ("type", "index")):
        text = (last.get(key) or "") + (part.get(key) or "")
        last |= {name: value for name, value in part.items() if value} | {key: text}
    else:
        details.append(part)


class _ResponsesStream(_Stream):
    def _add(self, event: Json) -> None:
        # The last event repeats all that came before it, with each item's encrypted reasoning whole.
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
        self._blocks: dict[object, tuple[Json, defaultdict[str, list[str]]]] = {}
        """By index, each block as it started and the pieces of its fields."""

    def _add(self, event: Json) -> None:
        match event.get("type"):
            case "message_start":
                self._body = event["message"]
                (self._body.get("usage") or {}).pop("output_tokens", None)  # It counts only the first token or two.
            case "content_block_delta":
                delta, self._begun = event["delta"], True
                if key := _DELTAS.get(delta.get("type")):
                    self._blocks[event.get("index")][1][key].append(delta[key])
            case "content_block_start":
                self._blocks[event.get("index")], self._begun = (event["content_block"], defaultdict(list)), True
            case "message_delta":  # Its counts are totals so far, and it may leave some out.
                counts = {name: count for name, count in (event.get("usage") or {}).items() if count}
                self._body |= {**event["delta"], "usage": (self._body.get("usage") or {}) | counts}
                self.ended = bool(self._body.get("stop_reason"))
            case "message_stop":
                self.closed = True

    def body(self) -> Json:
        for block, pieces in self._blocks.values():
            if arguments := "".join(pieces.pop("partial_json", ())):
                with contextlib.suppress(ValueError):  # They were cut off.
                    block["input"] = _parsed(arguments.encode(errors="replace"))
            block |= {key: (block.get(key) or "") + "".join(parts) for key, parts in pieces.items()}
        return super().body() | {"content": [block for block, _ in self._blocks.values()]}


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

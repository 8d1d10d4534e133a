"""What the loopback server receives and sends, in the shapes of the three APIs."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from agent_manager.calls import Stop
from games._common.text import json_bytes

Json = dict[str, Any]
CHARACTERS_PER_TOKEN = 4
_VERTEX_PATH = re.compile(r"/publishers/anthropic/models/([^/]+):(?:rawPredict|streamRawPredict)$")


def tokens(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN)


@dataclass(frozen=True, slots=True)
class Received:
    path: str
    headers: Mapping[str, str]
    """With names in lower case."""
    body: Json
    number: int
    """Its place in order of arrival, from 0."""

    @property
    def api(self) -> str | None:
        """Its key in `BODIES`. The clouds serve the same APIs under paths of their own."""
        if _VERTEX_PATH.search(self.path):
            return "/v1/messages"
        return next((api for api in BODIES if self.path in (api, f"/openai{api}", f"/anthropic{api}")), None)

    @property
    def model(self) -> str:
        return in_path[1] if (in_path := _VERTEX_PATH.search(self.path)) else str(self.body.get("model"))

    @property
    def system(self) -> str:
        return _text(self.body.get("system") or self.body.get("instructions")) or "\n".join(
            self.said_by("system", "developer")
        )

    @property
    def prompt(self) -> str:
        """All of its text, the system prompt first."""
        return "\n".join([self.system, *self.said_by("user", "assistant")])

    @property
    def schema(self) -> Json | None:
        holder = (
            self.body.get("response_format", {}).get("json_schema")
            or self.body.get("text", {}).get("format")
            or self.body.get("output_config", {}).get("format")
        )
        return holder.get("schema") if holder else None

    @property
    def max_tokens(self) -> int | None:
        names = ("max_tokens", "max_completion_tokens", "max_output_tokens")
        return next((self.body[name] for name in names if name in self.body), None)

    def said_by(self, *roles: str) -> list[str]:
        turns = self.body.get("messages") or self.body.get("input") or []
        return [_text(turn["content"]) for turn in turns if turn["role"] in roles]


def _text(content: str | list[Json] | None) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


@dataclass(frozen=True, slots=True)
class Say:
    """A reply. Token counts left out are worked out from the length of the text."""

    text: str
    stop: Stop = "complete"
    reasoning: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int = 0
    model: str | None = None
    extra: Json = field(default_factory=dict)
    """Further top-level keys of the body, such as OpenRouter's `provider`."""
    cache_write_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Raw:
    """Any HTTP response. A body that is not text or bytes is sent as JSON."""

    status: int
    body: object
    headers: Mapping[str, str] = field(default_factory=dict)

    def encoded(self) -> bytes:
        if isinstance(self.body, bytes):
            return self.body
        return self.body.encode() if isinstance(self.body, str) else json_bytes(self.body)


@dataclass(frozen=True, slots=True)
class Events:
    """A stream. Each event is sent as JSON, unless it is text, and then the connection meets its `end`."""

    events: Sequence[object]
    end: Literal["close", "reset", "hang"] = "close"

    def encoded(self) -> bytes:
        return b"".join(map(_event, self.events))


def _event(data: object) -> bytes:
    name = f"event: {data['type']}\n" if isinstance(data, dict) and "type" in data else ""
    return name.encode() + b"data: " + (data.encode() if isinstance(data, str) else json_bytes(data)) + b"\n\n"


@dataclass(frozen=True, slots=True)
class Silence:
    kind: Literal["reset", "hang"]


def error(status: int, message: str, kind: str = "invalid_request_error", **more: object) -> Raw:
    """An error in the shape that OpenAI and Anthropic share."""
    return Raw(status, {"type": "error", "error": {"type": kind, "message": message, **more}})


def chat_body(say: Say, used: int, made: int) -> Json:
    message: Json = {"role": "assistant", "content": say.text}
    if say.stop == "refused":
        message |= {"content": None, "refusal": say.text}
    if say.reasoning:
        message["reasoning_content"] = say.reasoning
    return {
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if say.stop == "cut_off" else "stop"}],
        "usage": {
            "prompt_tokens": used,
            "completion_tokens": made,
            "total_tokens": used + made,
            "prompt_tokens_details": {"cached_tokens": say.cached_tokens, "cache_write_tokens": say.cache_write_tokens},
            "completion_tokens_details": {"reasoning_tokens": min(tokens(say.reasoning), made)},
        },
    }


def responses_body(say: Say, used: int, made: int) -> Json:
    part: Json = {"type": "output_text", "text": say.text, "annotations": []}
    if say.stop == "refused":
        part = {"type": "refusal", "refusal": say.text}
    thoughts = [{"type": "reasoning", "summary": [{"type": "summary_text", "text": say.reasoning}]}]
    return {
        "object": "response",
        "status": "incomplete" if say.stop == "cut_off" else "completed",
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if say.stop == "cut_off" else None,
        "output": [*(thoughts if say.reasoning else []), {"type": "message", "role": "assistant", "content": [part]}],
        "usage": {
            "input_tokens": used,
            "output_tokens": made,
            "total_tokens": used + made,
            "input_tokens_details": {"cached_tokens": say.cached_tokens, "cache_write_tokens": say.cache_write_tokens},
            "output_tokens_details": {"reasoning_tokens": min(tokens(say.reasoning), made)},
        },
    }


def messages_body(say: Say, used: int, made: int) -> Json:
    thoughts = [{"type": "thinking", "thinking": say.reasoning, "signature": ""}]
    return {
        "type": "message",
        "role": "assistant",
        "content": [*(thoughts if say.reasoning else []), {"type": "text", "text": say.text}],
        "stop_reason": {"complete": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}[say.stop],
        "usage": {
            "input_tokens": used - say.cached_tokens - say.cache_write_tokens,
            "output_tokens": made,
            "cache_read_input_tokens": say.cached_tokens,
            "cache_creation_input_tokens": say.cache_write_tokens,
            "output_tokens_details": {"thinking_tokens": min(tokens(say.reasoning), made)},
        },
    }


BODIES = {"/v1/chat/completions": chat_body, "/v1/responses": responses_body, "/v1/messages": messages_body}

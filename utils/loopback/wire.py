"""What the loopback server receives and sends, in the shapes of the three APIs."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from agent_manager.calls import Stop, ToolCall
from games._common.text import json_bytes
from utils.loopback.signatures import THOUGHT, prefixes, signature

Json = dict[str, Any]
CHARACTERS_PER_TOKEN = 4
_RULES = ("system", "developer")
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
        return "\n".join(
            [self.system, *(text for turn in self.turns if turn.get("role") not in _RULES for text in texts(turn))]
        )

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

    @property
    def turns(self) -> list[Json]:
        """Its messages or, for Responses, its items."""
        return self.body.get("messages") or self.body.get("input") or []

    @property
    def tools(self) -> dict[str, Json]:
        """The schema of each, by name."""
        tools = (tool.get("function", tool) for tool in self.body.get("tools", ()))
        return {tool["name"]: tool.get("parameters") or tool.get("input_schema") for tool in tools}

    @property
    def results(self) -> list[str]:
        """Those of the tool calls since the user last spoke."""
        found: list[str] = []
        for turn in self.turns:
            blocks = turn["content"] if isinstance(turn.get("content"), list) else []
            found += [block["content"] for block in blocks if block["type"] == "tool_result"]
            if turn.get("role") == "tool" or "output" in turn:
                found.append(turn.get("output") or turn["content"])
            elif turn.get("role") == "user" and _text(turn["content"]):
                found = []
        return found

    def said_by(self, *roles: str) -> list[str]:
        return [_text(turn.get("content")) for turn in self.turns if turn.get("role") in roles]


def texts(turn: Json) -> list[str]:
    """A turn's words, tool calls and tool results."""
    content = turn.get("content")
    found = [_text(content), turn.get("arguments"), turn.get("output")]
    found += [call["function"]["arguments"] for call in turn.get("tool_calls", ())]
    for block in content if isinstance(content, list) else ():
        found.append(json.dumps(block["input"]) if "input" in block else block.get("content"))
    return [text for text in found if text]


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
    calls: Sequence[tuple[str, str]] = ()
    """Tool calls: each one's name, and its arguments as text."""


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


def _calls(request: Received, say: Say) -> list[tuple[str, str, str]]:
    """Each with an id, which is the same whenever the request is."""
    ending = THOUGHT if say.reasoning else "x"
    return [(signature(request.prompt, at)[:8] + ending, *call) for at, call in enumerate(say.calls)]


def chat_body(request: Received, say: Say, used: int, made: int) -> Json:
    message: Json = {"role": "assistant", "content": say.text}
    if say.stop == "refused":
        message |= {"content": None, "refusal": say.text}
    if say.reasoning and "/" in request.model:  # As from OpenRouter.
        signed = signature(request.model, prefixes("", request.turns)[-1], say.reasoning)
        details = [{"type": "reasoning.text", "index": 0, "text": say.reasoning, "signature": signed}]
        message |= {"reasoning": say.reasoning, "reasoning_details": details}
    elif say.reasoning:
        message["reasoning_content"] = say.reasoning
    if say.calls:
        calls: list[Json] = [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
            for call_id, name, arguments in _calls(request, say)
        ]
        if request.model.startswith("gemini"):
            calls[0]["extra_content"] = {"google": {"thought_signature": signature(request.model, calls[0]["id"])}}
        message |= {"content": say.text or None, "tool_calls": calls}
    reason = "length" if say.stop == "cut_off" else "tool_calls" if say.calls else "stop"
    return {
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": used,
            "completion_tokens": made,
            "total_tokens": used + made,
            "prompt_tokens_details": {"cached_tokens": say.cached_tokens, "cache_write_tokens": say.cache_write_tokens},
            "completion_tokens_details": {"reasoning_tokens": min(tokens(say.reasoning), made)},
        },
    }


def responses_body(request: Received, say: Say, used: int, made: int) -> Json:
    part: Json = {"type": "output_text", "text": say.text, "annotations": []}
    if say.stop == "refused":
        part = {"type": "refusal", "refusal": say.text}
    output: list[Json] = (
        [{"type": "message", "role": "assistant", "content": [part]}] if say.text or not say.calls else []
    )
    output += [
        {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}
        for call_id, name, arguments in _calls(request, say)
    ]
    if say.reasoning:
        thought_id = f"rs_{signature(request.prompt)[:8]}"
        thought = {"type": "reasoning", "id": thought_id, "encrypted_content": signature(request.model, thought_id)}
        output = [item | {"id": f"item{at}_after_{thought_id}"} for at, item in enumerate(output)]
        output.insert(0, thought | {"summary": [{"type": "summary_text", "text": say.reasoning}]})
    return {
        "object": "response",
        "status": "incomplete" if say.stop == "cut_off" else "completed",
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if say.stop == "cut_off" else None,
        "output": output,
        "usage": {
            "input_tokens": used,
            "output_tokens": made,
            "total_tokens": used + made,
            "input_tokens_details": {"cached_tokens": say.cached_tokens, "cache_write_tokens": say.cache_write_tokens},
            "output_tokens_details": {"reasoning_tokens": min(tokens(say.reasoning), made)},
        },
    }


def messages_body(request: Received, say: Say, used: int, made: int) -> Json:
    blocks: list[Json] = [{"type": "text", "text": say.text}]
    if say.reasoning:
        signed = signature(request.model, prefixes(request.system, request.turns)[-1], say.reasoning)
        blocks.insert(0, {"type": "thinking", "thinking": say.reasoning, "signature": signed})
    for call_id, name, arguments in _calls(request, say):
        blocks.append(
            {"type": "tool_use", "id": call_id, "name": name, "input": ToolCall("", "", arguments).parsed() or {}}
        )
    ended = "tool_use" if say.calls else "end_turn"
    return {
        "type": "message",
        "role": "assistant",
        "content": blocks,
        "stop_reason": {"complete": ended, "cut_off": "max_tokens", "refused": "refusal"}[say.stop],
        "usage": {
            "input_tokens": used - say.cached_tokens - say.cache_write_tokens,
            "output_tokens": made,
            "cache_read_input_tokens": say.cached_tokens,
            "cache_creation_input_tokens": say.cache_write_tokens,
            "output_tokens_details": {"thinking_tokens": min(tokens(say.reasoning), made)},
        },
    }


BODIES = {"/v1/chat/completions": chat_body, "/v1/responses": responses_body, "/v1/messages": messages_body}

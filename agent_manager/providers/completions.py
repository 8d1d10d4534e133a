"""Reads the successful body of each API. One of another shape raises one of `MALFORMED`."""

import json
import math
from dataclasses import dataclass
from typing import Any

from agent_manager.calls import Stop, ToolCall
from agent_manager.providers.bodies import Json
from agent_manager.providers.turns import tool_call

MALFORMED = (ValueError, TypeError, LookupError, AttributeError)
_MAX_TOKEN_COUNT = 10**9
_LONGEST_BARE_ANSWER = 80
_OUTPUT_LIMITS = ("length", "max_tokens", "max_output_tokens")
_STOPS: dict[str, Stop] = {
    **dict.fromkeys(("stop", "end_turn", "stop_sequence", "eos", "eos_token", "tool_calls", "tool_use"), "complete"),
    **dict.fromkeys(("malformed_function_call", "function_call_filter"), "complete"),  # Gemini's model wrote it badly.
    "model_length": "cut_off",
    **dict.fromkeys(_OUTPUT_LIMITS, "cut_off"),
    "model_context_window_exceeded": "cut_off",
    "content_filter": "refused",
    "refusal": "refused",
    "safety": "refused",
}
_BREAKDOWNS = ("error", "abort", "insufficient_system_resource", "schema_enforcement_failed")


@dataclass(frozen=True, slots=True)
class TokenCounts:
    input: int
    output: int
    cached: int
    written: int
    reasoning: int
    cost: float | None = None
    """What the provider says it charged."""


@dataclass(slots=True)
class Completion:
    text: str
    reasoning: str
    stop: Stop
    usage: TokenCounts | None
    tool_calls: tuple[ToolCall, ...] = ()
    turn: object = None
    """The model's part of the body, as it came."""


def read_chat(data: Json, sent: Json) -> Completion:
    if not data.get("choices"):
        raise ValueError("it has no choices")
    choice = data["choices"][0]
    message = choice.get("message") or {}
    stop = _stop(choice.get("finish_reason"))
    content = message.get("content")
    reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
    if isinstance(content, list):
        thoughts = [part for chunk in content if chunk.get("type") == "thinking" for part in chunk["thinking"]]
        content, reasoning = _joined(content, "text"), reasoning or _joined(thoughts, "text")
    if message.get("refusal"):
        content, stop = message["refusal"], "refused"
    if not isinstance(content, str | None):
        raise ValueError("its content is not text")
    text, reasoning = content or "", reasoning if isinstance(reasoning, str) else ""
    # LM Studio holds a reasoning model to the schema from its first token, and files the result as reasoning.
    if "response_format" in sent and not text.strip() and _is_json_object(reasoning):
        text, reasoning = reasoning, ""
    calls: tuple[ToolCall, ...] = ()
    if received := message.get("tool_calls"):
        calls = tuple(
            tool_call(at, call.get("id"), call["function"].get("name"), call["function"].get("arguments"))
            for at, call in enumerate(received)
        )
    return _ended(text, reasoning, stop, _chat_usage(data), calls, message)


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def _chat_usage(data: Json) -> TokenCounts | None:
    if not (prompt := _count(data, "usage", "prompt_tokens")):
        return None
    usage = data["usage"]
    visible = _count(usage, "completion_tokens")
    # Some gateways count thinking in the total alone.
    output = max(visible, _count(usage, "total_tokens") - prompt)
    return TokenCounts(
        prompt,
        output,
        cached=_count(usage, "prompt_tokens_details", "cached_tokens") or _count(usage, "prompt_cache_hit_tokens"),
        written=_count(usage, "prompt_tokens_details", "cache_write_tokens"),
        reasoning=_count(usage, "completion_tokens_details", "reasoning_tokens") or output - visible,
        cost=_charged(usage),
    )


def _charged(usage: Json) -> float | None:
    cost = usage.get("cost")
    # With the user's own vendor key, OpenRouter's `cost` is its fee alone.
    upstream = (usage.get("cost_details") or {}).get("upstream_inference_cost") if usage.get("is_byok") else 0
    if isinstance(cost, int | float) and isinstance(upstream, int | float) and 0 <= cost + upstream < math.inf:
        return float(cost + upstream)
    return None


def read_responses(data: Json, sent: Json) -> Completion:
    status, reason = data.get("status"), (data.get("incomplete_details") or {}).get("reason")
    # Any other reason, such as a deadline, is the provider's own doing.
    if status not in (None, "completed", "incomplete") or reason not in (None, "content_filter", *_OUTPUT_LIMITS):
        raise ValueError(f"it ended with {reason or status}")
    output = data.get("output") or []
    messages = [item for item in output if item.get("type") == "message"]
    # Commentary before the final answer may hold a draft of it.
    answers = [item for item in messages if item.get("phase") != "commentary"] or messages
    parts = [part for item in answers for part in item["content"]]
    thoughts = [
        part.get("text", "")
        for item in output
        if item.get("type") == "reasoning" or (item in messages and item not in answers)
        for part in item.get("content") or item.get("summary") or ()
    ]
    usage = None
    if prompt := _count(data, "usage", "input_tokens"):
        usage = TokenCounts(
            prompt,
            _count(data, "usage", "output_tokens"),
            cached=_count(data, "usage", "input_tokens_details", "cached_tokens"),
            written=_count(data, "usage", "input_tokens_details", "cache_write_tokens"),
            reasoning=_count(data, "usage", "output_tokens_details", "reasoning_tokens"),
        )
    refusal = _joined(parts, "refusal", "refusal")
    stop: Stop | None = "complete" if status else None
    if refusal or reason == "content_filter":
        stop = "refused"
    # llama-server says "completed" even when it ran into the limit.
    elif status == "incomplete" or (usage and usage.output >= sent.get("max_output_tokens", math.inf)):
        stop = "cut_off"
    calls = [
        tool_call(at, item.get("call_id"), item.get("name"), item.get("arguments"))
        for at, item in enumerate(output)
        if item.get("type") == "function_call"
    ]
    return _ended(refusal or _joined(parts, "output_text"), "\n\n".join(thoughts), stop, usage, tuple(calls), output)


def read_messages(data: Json, sent: Json) -> Completion:
    if not data.get("stop_reason"):
        raise ValueError("it has no stop reason")
    blocks = data["content"]
    cached = _count(data, "usage", "cache_read_input_tokens")
    written = _count(data, "usage", "cache_creation_input_tokens")
    usage = None
    prompt = _count(data, "usage", "input_tokens") + cached + written
    if prompt and data["usage"].get("input_tokens") is not None:  # The cached part alone is not the prompt.
        thinking = _count(data, "usage", "output_tokens_details", "thinking_tokens")
        usage = TokenCounts(prompt, _count(data, "usage", "output_tokens"), cached, written, thinking)
    calls = [
        tool_call(at, block["id"], block.get("name"), block.get("input"))
        for at, block in enumerate(blocks)
        if block.get("type") == "tool_use"
    ]
    text, reasoning = _joined(blocks, "text"), _joined(blocks, "thinking", "thinking")
    return _ended(text, reasoning, _stop(data["stop_reason"]), usage, tuple(calls), blocks)


def _ended(
    text: str, reasoning: str, stop: Stop | None, usage: TokenCounts | None, calls: tuple[ToolCall, ...], turn: object
) -> Completion:
    """Refuses a reply that the provider broke off, or that the model never made, since it would be scored."""
    if stop is None and (usage is None or _breaks_off(calls[-1].arguments if calls else text.strip())):
        raise ValueError("it does not say how it ended, and is not whole")
    # A model that ends its turn at once leaves no text, but has still made a token.
    unmade = not (text.strip() or reasoning or calls or (usage and usage.output))
    if unmade and (stop == "complete" or (stop == "cut_off" and usage)):
        raise ValueError("it is empty, and no token was made")
    return Completion(text, reasoning, stop or "complete", usage, calls, turn)


def _breaks_off(text: str) -> bool:
    mid_sentence = len(text) > _LONGEST_BARE_ANSWER and (text[-1].isalpha() or text[-1] in ",:")
    return not text or mid_sentence or text.count("{") > text.count("}")


def _stop(reason: str | None) -> Stop | None:
    """`None` for a reason that is missing or unknown."""
    # Gemini adds its grounds, as in "content_filter: SAFETY".
    name = (reason or "").partition(":")[0].lower()
    if name in _BREAKDOWNS:
        raise ValueError(f"it ended with {name}")
    return _STOPS.get(name)


def _joined(parts: list[Json], kind: str, key: str = "text") -> str:
    return "".join([part[key] for part in parts if part.get("type") == kind])


def _count(data: Any, *path: str) -> int:
    """Any count may be absent or null."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return int(data) if type(data) in (int, float) and 0 <= data <= _MAX_TOKEN_COUNT else 0

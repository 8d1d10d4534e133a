"""Refuses a request whose earlier turns came back wrong, by the rules that vendors document or are reported to apply.

On a chat API the rules for reasoning go by the model's name. Where reports differ, the stricter one is followed.
"""

import json
from collections.abc import Iterator

from utils.loopback.signatures import THOUGHT, prefixes, signature
from utils.loopback.wire import Json, Received

_MOST_CACHE_MARKS = 4


def objection(request: Received) -> str | None:
    if len(request.turns) < 2:
        return None
    checks = {"/v1/chat/completions": _chat, "/v1/responses": _responses, "/v1/messages": _messages}
    return next(checks[str(request.api)](request), None)


def _chat(request: Received) -> Iterator[str]:
    turns, unanswered = request.turns, list[str]()
    for at, turn in enumerate(turns):
        if turn["role"] == "tool":
            if turn.get("tool_call_id") not in unanswered:
                yield f"messages.{at}: a tool's message must answer a call in the assistant's message before it."
            unanswered.remove(turn["tool_call_id"])
            continue
        if unanswered:
            break
        if request.model.startswith("mistral") and turn["role"] == "user" and at and turns[at - 1]["role"] == "tool":
            yield f"messages.{at}: the role user cannot follow the role tool."
        if turn["role"] == "assistant":
            unanswered = [call["id"] for call in turn.get("tool_calls", ())]
            yield from (f"messages.{at}: {problem}" for problem in _chat_turn(request, turn, turns[:at]))
    if unanswered:
        yield f"These tool calls have no result straight after them: {', '.join(unanswered)}."


def _chat_turn(request: Received, turn: Json, before: list[Json]) -> Iterator[str]:
    calls, model = turn.get("tool_calls", ()), request.model
    thought = bool(calls) and calls[0]["id"].endswith(THOUGHT)
    if not (calls or turn.get("content")):
        yield "an assistant's message needs content or tool calls."
    for call in calls:
        try:
            json.loads(call["function"]["arguments"])
        except ValueError:
            yield "a tool call's arguments are not JSON."
    if model.startswith("gemini") and calls:
        returned = calls[0].get("extra_content", {}).get("google", {}).get("thought_signature")
        if returned != signature(model, calls[0]["id"]):
            yield "the first function call lacks its thought_signature."
    if model.startswith("deepseek") and "tools" in request.body:
        returned = turn.get("reasoning_content")
        if returned is None or (thought and not returned):
            yield "reasoning_content must be passed back."
    if "/" in model:
        details = turn.get("reasoning_details", ())
        if thought and not details:
            yield "reasoning_details must be passed back."
        if any(part.get("signature") != signature(model, prefixes("", before)[-1], part["text"]) for part in details):
            yield "a signature in reasoning_details is not valid."


def _responses(request: Received) -> Iterator[str]:
    items, unanswered, last_reasoning = request.turns, list[str](), None
    for item, following in zip(items, [*items[1:], {}], strict=True):
        match item.get("type"):
            case "reasoning":
                last_reasoning = item.get("id")
                if not item.get("encrypted_content"):
                    yield f"Item {last_reasoning} was not found, since nothing is stored."
                if item["encrypted_content"] != signature(request.model, last_reasoning):
                    yield f"The encrypted content of {last_reasoning} cannot be verified."
                if following.get("type") != "function_call" and following.get("role") != "assistant":
                    yield f"Item {last_reasoning} came without the item that followed it."
            case "function_call":
                unanswered.append(item["call_id"])
            case "function_call_output":
                if item["call_id"] not in unanswered:
                    yield f"No tool call was found for the output {item['call_id']}."
                unanswered.remove(item["call_id"])
        _, led, reasoning = item.get("id", "").partition("_after_")
        if led and reasoning != last_reasoning:
            yield f"Item {item['id']} came without the item {reasoning} that led to it."
    if unanswered:
        yield f"No tool output was found for {unanswered[0]}."


def _messages(request: Received) -> Iterator[str]:
    asked: list[str] = []
    marks = sum("cache_control" in block for block in _blocks(request.body.get("system") or ""))
    for at, (turn, before) in enumerate(zip(request.turns, prefixes(request.system, request.turns), strict=False)):
        blocks = _blocks(turn["content"])
        marks += sum("cache_control" in block for block in blocks)
        kinds = [block["type"] for block in blocks]
        answered = [block.get("tool_use_id") for block in blocks[: kinds.count("tool_result")]]
        if sorted(map(str, answered)) != sorted(asked):
            yield f"messages.{at}: it must open with a tool_result for each tool_use before it, and hold no other."
        asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            yield f"messages.{at}: content must not be empty."
        if kinds[-1] == "thinking":
            yield f"messages.{at}: its last block cannot be thinking."
        if asked and asked[0].endswith(THOUGHT) and kinds[0] != "thinking":
            yield f"messages.{at}: it must start with the thinking block that it came with."
        for block in blocks:
            if block["type"] == "thinking" and block.get("signature") != signature(
                request.model, before, block["thinking"]
            ):
                yield f"messages.{at}: the signature does not fit this thinking block and the messages before it."
    if asked:
        yield "The last message's tool_use blocks have no tool_result."
    if marks > _MOST_CACHE_MARKS:
        yield f"At most {_MOST_CACHE_MARKS} blocks may have cache_control."


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content

"""A whole reply as the stream of events that each API would send."""

import json

from utils.loopback.wire import Json

_PIECE = 16


def _pieces(text: str | None) -> list[str]:
    return [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)] if text else []


def chat_events(body: Json, asked: Json) -> list[object]:
    [choice] = body["choices"]
    shared = {key: value for key, value in body.items() if key not in ("choices", "usage")}
    shared["object"] = "chat.completion.chunk"
    message = choice["message"]
    deltas: list[Json] = [{"role": "assistant", "content": ""}]
    for key in ("reasoning_content", "reasoning", "content", "refusal"):
        deltas += [{key: piece} for piece in _pieces(message.get(key))]
    for detail in message.get("reasoning_details", ()):
        parts = [*({"text": piece} for piece in _pieces(detail["text"])), {"signature": detail["signature"]}]
        deltas += [{"reasoning_details": [{"type": detail["type"], "index": 0, **part}]} for part in parts]
    for index, call in enumerate(message.get("tool_calls", ())):
        if asked["model"].startswith("gemini"):  # It sends each call whole, with no index.
            deltas.append({"tool_calls": [call]})
            continue
        function = call["function"]
        deltas.append({"tool_calls": [call | {"index": index, "function": function | {"arguments": ""}}]})
        pieces = _pieces(function["arguments"])
        deltas += [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]} for piece in pieces]
    choices: list[Json] = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]})
    counts = [{**shared, "choices": [], "usage": body["usage"]}]
    wanted = asked.get("stream_options", {}).get("include_usage")
    return [*({**shared, "choices": [part]} for part in choices), *(counts if wanted else ()), "[DONE]"]


def responses_events(body: Json, asked: Json) -> list[object]:
    parts = [part for item in body["output"] for part in item.get("content", ())]
    deltas = [piece for part in parts for piece in _pieces(part.get("text"))]
    return [
        {"type": "response.created", "response": body | {"status": "in_progress", "output": [], "usage": None}},
        *({"type": "response.output_text.delta", "delta": piece} for piece in deltas),
        {"type": f"response.{body['status']}", "response": body},
    ]


def messages_events(body: Json, asked: Json) -> list[object]:
    output = {name: count for name, count in body["usage"].items() if name.startswith("output")}
    prompt = {name: count for name, count in body["usage"].items() if name not in output}
    opening: Json = body | {"content": [], "stop_reason": None, "usage": prompt | {"output_tokens": 0}}
    events: list[object] = [{"type": "message_start", "message": opening}, {"type": "ping"}]
    for index, block in enumerate(body["content"]):
        if (kind := block["type"]) == "tool_use":
            blank: Json = {"input": {}}
            deltas = [
                {"type": "input_json_delta", "partial_json": piece} for piece in _pieces(json.dumps(block["input"]))
            ]
        else:
            blank = {kind: ""}
            deltas = [{"type": f"{kind}_delta", kind: piece} for piece in _pieces(block[kind])]
        if kind == "thinking":
            blank["signature"] = ""
            deltas.append({"type": "signature_delta", "signature": block["signature"]})
        events.append({"type": "content_block_start", "index": index, "content_block": block | blank})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    ending = {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}, "usage": output}
    return [*events, ending, {"type": "message_stop"}]


EVENTS = {"/v1/chat/completions": chat_events, "/v1/responses": responses_events, "/v1/messages": messages_events}

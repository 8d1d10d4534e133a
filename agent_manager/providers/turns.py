"""A request's messages and tools as each of the three APIs wants them.

A model's own turn goes back as it came, since vendors sign its reasoning. Another model gets just its words and calls.
"""

import base64
import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import from_json

from agent_manager.calls import Message, Request, Tool, ToolCall
from agent_manager.providers import schemas
from agent_manager.providers.catalog import PROVIDERS
from agent_manager.providers.config import ModelConfig
from games._common.text import json_bytes

Json = dict[str, Any]

_CHAT_STATE = ("content", "reasoning_content", "reasoning", "reasoning_details", "extra_content")
"""Reasoning is in the content at Mistral, and then under the names of DeepSeek, vLLM, OpenRouter and Gemini."""


def reasoning_state(config: ModelConfig, turn: object) -> str:
    """A `turn` as its API gave it, under the name of the model that may have it back."""
    return json_bytes([_owner(config), turn]).decode()


def _owner(config: ModelConfig) -> str:
    return f"{config.provider_name}/{config.model_name}"


def _own_turn(config: ModelConfig, message: Message) -> Any:
    if not message.reasoning_state:
        return None
    owner, turn = from_json(message.reasoning_state)
    return turn if owner == _owner(config) else None


def _marked(request: Request, mark: Json) -> Sequence[int]:
    """Where a conversation is cached: as far as its last question, which finds what the one before it wrote."""
    if not (mark and request.ongoing):
        return ()
    return [at for at, message in enumerate(request.messages) if message.role == "user"][-2:]


def _base64(png: bytes) -> str:
    return base64.b64encode(png).decode()


def _data_url(png: bytes) -> str:
    return f"data:image/png;base64,{_base64(png)}"


def _arguments(call: ToolCall) -> str:
    """A local server cannot put broken arguments into its chat template, and would refuse every later request."""
    return "{}" if call.parsed() is None else call.arguments


def for_chat(config: ModelConfig, request: Request, mark: Json) -> list[Json]:
    marked, messages = _marked(request, mark), list[Json]()
    for at, message in enumerate(request.messages):
        if message.role == "assistant":
            messages.append(_chat_turn(config, message, with_tools=bool(request.tools)))
        elif message.role == "tool":
            messages.append({"role": "tool", "tool_call_id": message.call_id, "content": message.text})
        else:
            if messages and messages[-1]["role"] == "tool" and config.provider_name == "mistral":
                messages.append({"role": "assistant", "content": "Noted."})  # It takes no user straight after a tool.
            content: object = message.text
            if message.png is not None or at in marked:
                images = [{"type": "image_url", "image_url": {"url": _data_url(message.png)}}] if message.png else []
                content = [*images, {"type": "text", "text": message.text, **(mark if at in marked else {})}]
            messages.append({"role": message.role, "content": content})
    return messages


def _chat_turn(config: ModelConfig, message: Message, *, with_tools: bool) -> Json:
    own = _own_turn(config, message) or {}
    turn: Json = {"role": "assistant", "content": message.text}
    if with_tools and config.provider_name == "deepseek":  # It wants the key in every turn, even one without thought.
        turn["reasoning_content"] = ""
    turn |= {key: own[key] for key in _CHAT_STATE if own.get(key)}
    if message.tool_calls:
        calls: list[Json] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": _arguments(call)}}
            for call in message.tool_calls
        ]
        for call, received in zip(calls, own.get("tool_calls") or (), strict=False):
            if signature := received.get("extra_content"):
                call["extra_content"] = signature
        turn |= {"content": turn["content"] or None, "tool_calls": calls}
    return turn


def for_responses(config: ModelConfig, request: Request, mark: Json) -> list[Json]:
    marked, items = _marked(request, mark), list[Json]()
    for at, message in enumerate(request.messages):
        if message.role == "assistant":
            items += _responses_turn(config, message)
        elif message.role == "tool":
            items.append({"type": "function_call_output", "call_id": message.call_id, "output": message.text})
        else:
            content: object = message.text
            if message.png is not None or at in marked:
                png = message.png
                images = [{"type": "input_image", "image_url": _data_url(png), "detail": "auto"}] if png else []
                content = [*images, {"type": "input_text", "text": message.text, **(mark if at in marked else {})}]
            items.append({"type": "message", "role": message.role, "content": content})
    return items


def _responses_turn(config: ModelConfig, message: Message) -> list[Json]:
    calls = [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": _arguments(call)}
        for call in message.tool_calls
    ]
    if own := _own_turn(config, message):
        while own and own[-1].get("type") == "reasoning":  # One that leads to no item is refused.
            own.pop()
        for item, call in zip((item for item in own if item.get("type") == "function_call"), calls, strict=False):
            item |= call
        return list(own)
    said = [{"type": "message", "role": "assistant", "content": message.text}]
    return [*(said if message.text or not calls else ()), *calls]


def for_anthropic(config: ModelConfig, request: Request, mark: Json) -> list[Json]:
    marked, messages = _marked(request, mark), list[Json]()
    after_tool = False
    for at, message in enumerate(request.messages):
        # A blank turn is refused, and one arises whenever an empty reply is shown back to the model.
        text = message.text if message.text.strip() else "(empty)"
        content: str | list[Json] = text
        if message.role == "assistant":
            content = _anthropic_turn(config, message) or text
        elif message.role == "tool":
            content = [{"type": "tool_result", "tool_use_id": message.call_id, "content": text}]
        elif message.png is not None or at in marked or after_tool:
            content = [{"type": "text", "text": text, **(mark if at in marked else {})}]
            if message.png is not None:
                source = {"type": "base64", "media_type": "image/png", "data": _base64(message.png)}
                content.insert(0, {"type": "image", "source": source})
        if after_tool and message.role != "assistant":  # All the results must open the one message after their calls.
            messages[-1]["content"] += content
        else:
            messages.append({"role": "assistant" if message.role == "assistant" else "user", "content": content})
        after_tool = message.role == "tool"
    return messages


def _anthropic_turn(config: ModelConfig, message: Message) -> list[Json]:
    blocks: list[Json] | None = _own_turn(config, message)
    if blocks is None:
        if not message.tool_calls:
            return []
        blocks = [{"type": "text", "text": message.text}]
        blocks += [
            {"type": "tool_use", "id": call.id, "name": call.name, "input": call.parsed() or {}}
            for call in message.tool_calls
        ]
    return [block for block in blocks if block.get("type") != "text" or block["text"].strip()]


def tools(config: ModelConfig, request: Request) -> list[Json]:
    """The request's tools. If it still has its schema, the first of them is held to that."""
    provider = PROVIDERS[config.provider_name]
    fit = schemas.for_anthropic if provider.api == "messages" else dict if provider.local else schemas.for_hosted
    first, *others = request.tools
    exact = fit(request.schema) if request.schema else None
    return [_tool(provider.api, first, exact), *(_tool(provider.api, tool, None) for tool in others)]


def _tool(api: str, tool: Tool, exact: Mapping[str, Any] | None) -> Json:
    named: Json = {"name": tool.name, "description": tool.description} | ({"strict": True} if exact else {})
    if api == "messages":
        return named | {"input_schema": exact or tool.parameters}
    named["parameters"] = exact or tool.parameters
    if api == "responses":  # It takes a tool for strict unless it is told otherwise.
        return {"type": "function", "strict": False, **named}
    return {"type": "function", "function": named}


def tool_call(position: int, call_id: object, name: object, arguments: object) -> ToolCall:
    """One that was received. Some servers give it no id, or its arguments as an object."""
    if not isinstance(name, str) or not name:
        raise ValueError("a tool call has no name")
    text = arguments if isinstance(arguments, str) else json.dumps(arguments or {}, ensure_ascii=False)
    return ToolCall(call_id if call_id and isinstance(call_id, str) else f"call{position:05}", name, text or "{}")

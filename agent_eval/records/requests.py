"""Whole requests, from calls that each store only what they add to a conversation."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from agent_eval.records.trajectory import Call, SavedMessage, Trajectory
from agent_manager.calls import Tool, ToolCall


class SavedRequest(NamedTuple):
    """A call, with all that it sent."""

    step: int
    """An index into the trajectory's `steps`."""
    call: Call
    system: str
    messages: list[SavedMessage]
    tools: tuple[Tool, ...]


def requests(trajectory: Trajectory) -> Iterator[SavedRequest]:
    """Each call in the steps of `trajectory`, in order, with its system prompt, all its messages and its tools."""
    last: dict[tuple[int, int], tuple[list[SavedMessage], tuple[Tool, ...]]] = {}
    for number, step in enumerate(trajectory.steps):
        for call in step.calls:
            messages, tools = last.get((step.seat, call.system), ([], ()))
            messages, tools = messages[: call.earlier] + call.messages, tools if call.tools is None else call.tools
            last[step.seat, call.system] = messages, tools
            yield SavedRequest(number, call, trajectory.system_prompts[call.system], messages, tools)


def chat_message(message: SavedMessage) -> dict[str, Any]:
    """In the form of OpenAI's chat API, without its image."""
    plain: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.tool_calls:
        plain["tool_calls"] = list(map(chat_tool_call, message.tool_calls))
    return plain | {"tool_call_id": message.call_id} if message.call_id else plain


def chat_tool_call(call: ToolCall) -> dict[str, Any]:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}

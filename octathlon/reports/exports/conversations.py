"""A model's calls as they were made: a row for each chat, with its retries, tool calls and their results."""

import json
from collections.abc import Collection, Iterator
from dataclasses import asdict

from agent_eval.records.requests import SavedRequest, chat_message, requests
from agent_eval.records.trajectory import SavedMessage, Trajectory
from octathlon.reports.exports.rows import Row, about
from octathlon.reports.exports.turns import reply_of

CONVERSATIONS = "conversations"


def conversations(trajectory: Trajectory, seats: Collection[int], reasoning: bool) -> Iterator[Row]:
    """A call belongs to the chat of the one before it if it starts with all that one's messages, and adds to them."""
    chats: list[list[SavedRequest]] = []
    latest: dict[tuple[int, str], list[SavedRequest]] = {}
    for sent in requests(trajectory):
        if (seat := trajectory.steps[sent.step].seat) in seats:
            chat = latest.get((seat, sent.system))
            if chat is None or sent.messages[:-1][: len(chat[-1].messages)] != chat[-1].messages:
                chats.append(chat := [])
                latest[seat, sent.system] = chat
            chat.append(sent)
    return (_row(trajectory, chat, reasoning) for chat in chats)


def _row(trajectory: Trajectory, chat: list[SavedRequest], reasoning: bool) -> Row:
    """Messages and tools are JSON text, since their shapes vary and a column's must not."""
    first, last = chat[0], chat[-1]
    said = reply_of(last.call, reasoning) if last.call.stop == "complete" else ""
    reply = SavedMessage(role="assistant", text=said, tool_calls=last.call.tool_calls)
    return {
        "messages": json.dumps(
            [{"role": "system", "content": last.system}, *map(chat_message, [*last.messages, reply])]
        ),
        "tools": json.dumps([{"type": "function", "function": asdict(tool)} for tool in last.tools]),
        "calls": len(chat),
        "invalid_replies": sum(bool(sent.call.fault) for sent in chat),
    } | about(trajectory.summary, first.step, trajectory.steps[first.step])

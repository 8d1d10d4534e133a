"""A seat's running chat. It only grows at its end, until the model sums it up and it starts again."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace

from agent_manager.calls import Message, Request
from agent_manager.prompts import dialogue

SUMMARY = "summary"
"""The purpose of the call that shortens a conversation."""
_CHARACTERS_PER_IMAGE = 4_000


def length(messages: Iterable[Message]) -> int:
    """In characters. A turn's reasoning state holds its words and calls too."""
    return sum(
        (len(message.reasoning_state) or len(message.text) + sum(len(call.arguments) for call in message.tool_calls))
        + _CHARACTERS_PER_IMAGE * bool(message.png)
        for message in messages
    )


class Conversation:
    """No turn is ever cut out or edited: vendors refuse signed reasoning once anything before it has changed."""

    def __init__(self, limit: int) -> None:
        self.messages: tuple[Message, ...] = ()
        self.remark = ""
        """It will open the next question."""
        self.lock = asyncio.Lock()
        """Calls that an agent makes at once take turns."""
        self._limit = limit
        self._summary = ""

    async def joined_by(self, request: Request, ask: Callable[[Request, str], Awaitable[str]]) -> Request:
        """`request` after all that has been said. `ask` gets the text of a reply, should a summary be needed."""
        first, *later = request.messages
        remark, self.remark, restart = self.remark, "", ""
        if self.messages and length((*self.messages, *request.messages)) > self._limit:
            question = dialogue.prefaced(Message("user", dialogue.SUM_UP), remark)
            asked = replace(request, messages=(*self.messages, question), schema=None, ongoing=True)
            self._summary = dialogue.bounded_summary(await ask(asked, SUMMARY)) or self._summary
            self.messages, remark, restart = (), "", dialogue.restart(self._summary)
        first = dialogue.prefaced(first, restart, remark)
        return replace(request, messages=(*self.messages, first, *later), ongoing=True)

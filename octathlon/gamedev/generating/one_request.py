"""The `api` harness: the three documents go to a model, and its reply holds the page."""

import asyncio
import dataclasses
import itertools
import json
import re
from dataclasses import dataclass
from pathlib import Path

from agent_manager.calls import Message, ProviderFault, Reply, Request
from agent_manager.config import LLMConfig
from agent_manager.providers import connect
from octathlon.gamedev.files import Record
from octathlon.gamedev.generating.harness import AttemptResult
from octathlon.gamedev.pack import DOCUMENTS, BuildTask

_INSTRUCTIONS = (
    "You build browser games. You have no tools and no files here: the task and the two documents that it mentions are "
    "all in the message. Where the task says to write index.html, reply with that whole file instead, in one fenced "
    "html code block."
)
_OPENING = re.compile(r"^[ \t]*(?:```\w*[ \t]*)?(<!doctype html|<html[\s>])", re.IGNORECASE | re.MULTILINE)
_CLOSING = re.compile(r"</html\s*>", re.IGNORECASE)
_FENCE = re.compile(r"^[ \t]*```+[ \t]*\r?$", re.MULTILINE)
_MAX_WAIT_SECONDS = 60


def page_in(reply: str) -> str:
    """The last whole document in a reply or, with none, the start of one."""
    whole = started = ""
    position = 0
    while opening := _OPENING.search(reply, position):
        started = reply[opening.start(1) :]
        if not (closing := _CLOSING.search(reply, opening.end())):
            break
        # The page's own scripts may hold `</html>`, so it ends with the last one in its code block.
        fence = _FENCE.search(reply, closing.end())
        *_, last = _CLOSING.finditer(reply, closing.start(), fence.start() if fence else len(reply))
        whole, position = reply[opening.start(1) : last.end()] + "\n", last.end()
    return whole or started


@dataclass
class OneRequest:
    model: str | None
    config: LLMConfig
    name: str = "api"
    isolation: str = "no tools"

    def settings(self) -> Record:
        return self.config.identity()

    async def prepare(self) -> str | None:
        return None

    def cost(self, usage: Record) -> float | None:
        return usage.get("provider_cost_usd")

    async def attempt(self, task: BuildTask, records: Path) -> AttemptResult:
        prompt = "\n\n".join(f'<document name="{name}">\n{task.document(name)}\n</document>' for name in DOCUMENTS)
        reply = await self._ask(Request(_INSTRUCTIONS, (Message("user", prompt),)))
        trace = [{"type": "request", "system": _INSTRUCTIONS, "prompt": prompt}, {"type": "reply"}]
        trace[1] |= dataclasses.asdict(reply)
        (records / "trace.jsonl").write_text("".join(f"{json.dumps(event)}\n" for event in trace), encoding="utf-8")
        page = page_in(reply.text).encode(errors="replace")
        complaint = "the reply was cut off; raise `max_tokens` in an LLM config" if reply.stop == "cut_off" else ""
        return AttemptResult(
            page, None if page else "no_index_html", None, _usage(reply), {"stop": reply.stop}, complaint
        )

    async def _ask(self, request: Request) -> Reply:
        """A provider's fault is retried here, so that it never uses up one of the model's attempts."""
        client = connect(self.config)
        faults = itertools.count()
        try:
            while True:
                try:
                    return await client.complete(request)
                except ProviderFault as fault:
                    if (count := next(faults)) >= self.config.max_retries:
                        raise
                    await asyncio.sleep(fault.retry_after or min(self.config.retry_delay * 2**count, _MAX_WAIT_SECONDS))
        finally:
            await client.aclose()


def _usage(reply: Reply) -> Record | None:
    if not (reply.input_tokens or reply.output_tokens):
        return None
    return {
        "input": reply.input_tokens - reply.cached_tokens,
        "cached_input": reply.cached_tokens,
        "cache_write": 0,
        "output": reply.output_tokens,
        "reasoning_output": reply.reasoning_tokens,
    } | ({} if reply.cost_usd is None else {"provider_cost_usd": reply.cost_usd})

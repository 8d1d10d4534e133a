"""The `api` harness: the three documents go to a model, and its reply holds the page."""

import asyncio
import dataclasses
import itertools
import json
import re
from dataclasses import dataclass
from pathlib import Path

from agent_manager.calls import Message, ProviderFault, Reply, Request, SetupFault
from agent_manager.config import LLMConfig
from agent_manager.providers import PROVIDERS, connect
from octathlon.gamedev.files import Record
from octathlon.gamedev.generating.harness import AttemptResult
from octathlon.gamedev.pack import DOCUMENTS, BuildTask
from octathlon.gamedev.spending import AttemptAccount
from octathlon.match.replies import FRAMING_TOKENS
from octathlon.runner.budget import require_bounded_cost
from octathlon.runner.estimate import CHARACTERS_PER_TOKEN

ASSUMED_PAGE_TOKENS = 10_000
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

    def most_cost(self, task: BuildTask) -> float | None:
        # No tokenizer makes more than one token of a byte.
        most_input = len(f"{_INSTRUCTIONS}{_prompt(task)}".encode()) + FRAMING_TOKENS
        if self.config.max_tokens is None and self.config.cost(0, 1):
            return None
        return self.config.cost(most_input, self.config.max_tokens or 0)

    def assumed_cost(self, task: BuildTask) -> float | None:
        output = min(ASSUMED_PAGE_TOKENS, self.config.max_tokens or ASSUMED_PAGE_TOKENS)
        return self.config.cost(round(len(_INSTRUCTIONS + _prompt(task)) / CHARACTERS_PER_TOKEN), output)

    def check_cappable(self) -> str | None:
        require_bounded_cost(str(self.model), self.config)
        if PROVIDERS[self.config.provider_name].bounds_reasoning:
            return None
        return f"{self.model}: its provider does not limit reasoning by `max_tokens`, so it may pass the budget."

    async def attempt(self, task: BuildTask, records: Path, account: AttemptAccount) -> AttemptResult:
        prompt = _prompt(task)
        trace = records / "trace.jsonl"
        asked = json.dumps({"type": "request", "system": _INSTRUCTIONS, "prompt": prompt})
        trace.write_text(f"{asked}\n", encoding="utf-8")
        request = Request(_INSTRUCTIONS, (Message("user", prompt),))
        reply = account.replies[0] if account.replies else await self._ask(request, account)
        trace.write_text(f"{asked}\n{json.dumps({'type': 'reply', **dataclasses.asdict(reply)})}\n", encoding="utf-8")
        page = page_in(reply.text).encode(errors="replace")
        complaint = "the reply was cut off; raise `max_tokens` in an LLM config" if reply.stop == "cut_off" else ""
        return AttemptResult(
            page, None if page else "no_index_html", None, _usage(reply), {"stop": reply.stop}, complaint
        )

    async def _ask(self, request: Request, account: AttemptAccount) -> Reply:
        """A provider's fault is retried here, so that it never uses up one of the model's attempts."""
        client = connect(self.config)
        faults = itertools.count()
        try:
            while True:
                account.open()
                try:
                    account.settle(reply := await client.complete(request))
                except SetupFault:
                    account.fail(maybe_billed=False)
                    raise
                except ProviderFault as fault:
                    account.fail(maybe_billed=fault.maybe_billed)
                    count = next(faults)
                    if count >= self.config.max_retries or (fault.maybe_billed and not account.may_call_again):
                        raise
                    await asyncio.sleep(fault.retry_after or min(self.config.retry_delay * 2**count, _MAX_WAIT_SECONDS))
                else:
                    return reply
        finally:
            await client.aclose()


def _prompt(task: BuildTask) -> str:
    return "\n\n".join(f'<document name="{name}">\n{task.document(name)}\n</document>' for name in DOCUMENTS)


def _usage(reply: Reply) -> Record | None:
    if not (reply.input_tokens or reply.output_tokens):
        return None
    return {
        "input": max(0, reply.input_tokens - reply.cached_tokens - reply.cache_write_tokens),
        "cached_input": reply.cached_tokens,
        "cache_write": reply.cache_write_tokens,
        "output": reply.output_tokens,
        "reasoning_output": reply.reasoning_tokens,
    } | ({} if reply.cost_usd is None else {"provider_cost_usd": reply.cost_usd})

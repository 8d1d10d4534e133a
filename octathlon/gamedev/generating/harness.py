"""A harness turns a task's documents into a page. This runs its attempts at one game, and records them."""

import asyncio
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from octathlon.files import replace_file
from octathlon.gamedev.files import Record, write_json
from octathlon.gamedev.pack import BuildTask
from octathlon.gamedev.usage import total_usage

_MAX_COMPLAINT = 300


@dataclass
class AttemptResult:
    """The end of one attempt. A page may still turn out to be incomplete."""

    page: bytes = b""
    failure: str | None = None
    exit_code: int | None = None
    usage: Record | None = None
    facts: Record = field(default_factory=dict)
    """More for the attempt's record."""
    complaint: str = ""
    """Why it failed, if that is known."""


class Harness(Protocol):
    name: str
    model: str | None
    isolation: str
    """`bubblewrap`, `none`, or `no tools` for a model that can run nothing."""

    def settings(self) -> Record:
        """What else shapes its results. One experiment has one set."""

    async def prepare(self) -> str | None:
        """Check that it can work, at no cost, and return its version."""

    async def attempt(self, task: BuildTask, records: Path) -> AttemptResult:
        """Try once from scratch, saving traces in `records`. Raises `SetupFault` if no task can succeed."""

    def cost(self, usage: Record) -> float | None: ...


async def generate(task: BuildTask, harness: Harness, folder: Path, max_attempts: int, retry_delay: float) -> Record:
    """Has `harness` try `task` up to `max_attempts` times, `retry_delay` seconds apart.

    Writes the attempts, `generation.json` and any page in `folder`. Returns generation's part of `summary.json`.
    """
    details: list[Record] = []
    began = time.monotonic()
    for number in range(1, max_attempts + 1):
        await asyncio.sleep(retry_delay if details else 0)
        records = folder / "generation-attempts" / f"attempt-{number}"
        records.mkdir(parents=True)
        started = time.monotonic()
        result = await harness.attempt(task, records)
        details.append(_detail(number, result, time.monotonic() - started, folder, records))
        write_json(records / "attempt.json", details[-1])
        if not details[-1]["failure_reason"]:
            # Shells make agents write `\!` for `!`. GameASG-Bench undoes that, so we do.
            replace_file(folder / "index.html", result.page.replace(b"\\!", b"!"), durable=True)
            break
        if result.page:
            (records / "rejected.html").write_bytes(result.page)
    failure = details[-1]["failure_reason"]
    usages = [detail["token_usage"] for detail in details if detail["usage_available"]]
    usage, complete = total_usage(usages), len(usages) == len(details)
    generation = {
        "policy": "fresh_retry",
        "continuation_enabled": False,
        "max_attempts": max_attempts,
        "attempts": len(details),
        "successful_attempt": None if failure else len(details),
        "usage_complete": complete,
        "attempts_with_usage": len(usages),
        "token_usage": usage,
        "attempt_details": details,
    }
    write_json(folder / "generation.json", generation)
    seconds = round(time.monotonic() - began, 1)
    return {
        "status": "GEN_FAIL" if failure else "OK",
        **({key: details[-1][key] for key in ("failure_reason", "failure_detail")} if failure else {}),
        "file_size": None if failure else (folder / "index.html").stat().st_size,
        "gen_time": seconds,
        "total_time": seconds,
        "attempts": len(details),
        "max_attempts": max_attempts,
        "max_retries": max_attempts,
        "role": "target",
        "generation": generation,
        **usage,
        "cost_usd": harness.cost(usage) if complete else None,
        "evaluation_status": "not_run" if failure else "pending",
    }


def _detail(number: int, result: AttemptResult, seconds: float, folder: Path, records: Path) -> Record:
    complete = bool(re.search(rb"</html\s*>", result.page, re.IGNORECASE))
    failure = result.failure or (None if complete else "incomplete_index_html")
    facts = {"auth_mode": None, "auth_fallback_used": False, "trace_file": records / "trace.jsonl"} | result.facts
    return {
        "attempt": number,
        "status": "failed" if failure else "success",
        "failure_reason": failure,
        "failure_detail": (failure and result.complaint[:_MAX_COMPLAINT]) or None,
        "harness_exit_code": result.exit_code,
        "elapsed_seconds": round(seconds, 1),
        "artifact": {"exists": bool(result.page), "complete": complete, "size": len(result.page)},
        "usage_available": result.usage is not None,
        "token_usage": result.usage or {},
        **{key: fact.relative_to(folder).as_posix() if isinstance(fact, Path) else fact for key, fact in facts.items()},
    }


def entrant_of(harness: Harness) -> Record:
    """What `summary.json` says of `harness`. All games of an experiment agree on it."""
    return {"harness": harness.name, "model": harness.model, "settings": harness.settings()}

"""A harness turns a task's documents into a page. This runs its attempts at one game, and records them."""

import asyncio
import itertools
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from octathlon.files import replace_file
from octathlon.gamedev.experiment import blamed_wrongly, set_aside
from octathlon.gamedev.files import Record, read_if_there, sha256_of, write_json
from octathlon.gamedev.pack import BuildTask
from octathlon.gamedev.spending import ATTEMPTS, AttemptAccount, run_spend
from octathlon.gamedev.usage import total_usage
from octathlon.runner.budget import Budget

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

    async def attempt(self, task: BuildTask, records: Path, account: AttemptAccount) -> AttemptResult:
        """Try once from scratch, saving traces in `records`. A `ProviderFault` or `SetupFault` uses no attempt."""

    def most_cost(self, task: BuildTask) -> float | None:
        """What to set aside for one attempt, if there is a bound."""

    def assumed_cost(self, task: BuildTask) -> float | None:
        """A guess at one attempt, until there are real ones to go by."""

    def check_cappable(self) -> str | None:
        """Raises `InputError` if no budget can hold it. Returns a warning if one holds it only loosely."""


def entrant_of(harness: Harness) -> Record:
    """What `summary.json` says of `harness`. All games of an experiment agree on it."""
    return {"harness": harness.name, "model": harness.model, "settings": harness.settings()}


def begin(task: BuildTask, harness: Harness, folder: Path, facts: Record, *, redo: bool) -> Record:
    """Marks the game in `folder` as unfinished, and returns the start of its summary, with `facts`.

    Earlier attempts stay and count, unless they had another entrant or other documents, or `redo` is set.
    """
    saved = read_if_there(folder / "summary.json")
    terms = entrant_of(harness) | {"documents_sha256": task.documents_sha256()}
    alike = all(saved.get(key, value) == value for key, value in terms.items())
    goes_on = "status" in saved and alike and not (redo or blamed_wrongly(saved))
    earlier = saved.get("earlier_runs", 0) if goes_on else set_aside(folder)
    summary = {"game": task.name, **terms, **facts, "isolation": harness.isolation, "earlier_runs": earlier}
    write_json(folder / "summary.json", summary | {"status": "UNFINISHED"})
    return summary


async def generate(
    task: BuildTask, harness: Harness, folder: Path, summary: Record, budget: Budget, max_attempts: int, delay: float
) -> Record:
    """Has `harness` try `task` until it has had `max_attempts`, `delay` seconds apart, paying from `budget`.

    Writes the attempts, `generation.json` and any page in `folder`. Returns `summary`, completed and saved.
    """
    details: list[Record] = []
    pause = 0.0
    for number in itertools.count(1):
        records = folder / ATTEMPTS / f"attempt-{number}"
        if not (detail := read_if_there(records / "attempt.json")):
            if number > max_attempts:
                break
            await asyncio.sleep(pause)
            detail, pause = await _attempt(number, task, harness, folder, budget), delay
        details.append(detail)
        if not detail["failure_reason"]:
            break
    failure = details[-1]["failure_reason"]
    usages = [detail["token_usage"] for detail in details if detail["usage_available"]]
    usage, max_attempts = total_usage(usages), max(max_attempts, len(details))
    generation = {
        "policy": "fresh_retry",
        "continuation_enabled": False,
        "max_attempts": max_attempts,
        "attempts": len(details),
        "successful_attempt": None if failure else len(details),
        "usage_complete": len(usages) == len(details),
        "attempts_with_usage": len(usages),
        "token_usage": usage,
        "attempt_details": details,
    }
    write_json(folder / "generation.json", generation)
    seconds = round(sum(detail["elapsed_seconds"] for detail in details), 1)
    summary = summary | {
        "status": "GEN_FAIL" if failure else "OK",
        **{key: details[-1][key] for key in (("failure_reason", "failure_detail") if failure else ("page_sha256",))},
        "file_size": None if failure else (folder / "index.html").stat().st_size,
        "gen_time": seconds,
        "total_time": seconds,
        "attempts": len(details),
        "max_attempts": max_attempts,
        "max_retries": max_attempts,
        "interruptions": len(list(folder.glob(f"{ATTEMPTS}/*/interrupted-*.jsonl"))),
        "role": "target",
        "generation": generation,
        **usage,
        "evaluation_status": "not_run" if failure else "pending",
    }
    summary |= run_spend(folder, summary)._asdict()
    write_json(folder / "summary.json", summary)
    return summary


async def _attempt(number: int, task: BuildTask, harness: Harness, folder: Path, budget: Budget) -> Record:
    records, started = folder / ATTEMPTS / f"attempt-{number}", time.monotonic()
    records.mkdir(parents=True, exist_ok=True)
    if (records / "trace.jsonl").exists():
        (records / "trace.jsonl").rename(records / f"interrupted-{len(list(records.glob('interrupted-*'))) + 1}.jsonl")
    with AttemptAccount(records, budget, harness.most_cost(task) or 0.0) as account:
        result = await harness.attempt(task, records, account)
    detail = _detail(number, result, time.monotonic() - started, folder, records)
    if not detail["failure_reason"]:
        # Shells make agents write `\!` for `!`. GameASG-Bench undoes that, so we do.
        replace_file(folder / "index.html", result.page.replace(b"\\!", b"!"), durable=True)
        detail["page_sha256"] = sha256_of(folder / "index.html")
    elif result.page:
        (records / "rejected.html").write_bytes(result.page)
    write_json(records / "attempt.json", detail)
    return detail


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

"""Token counts from the agent CLIs' traces, and what they cost."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeGuard

from agent_manager.providers import prices
from octathlon.gamedev.files import Record, within

INPUT_FIELDS = ("input", "cached_input", "cache_write")
TOKEN_FIELDS = (*INPUT_FIELDS, "output")
"""`input` leaves out the two kinds of cached token."""
_OF_MAIN_AGENT = (
    "input_tokens",
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
    "output_tokens",
    "total_cost_usd",
)
_OF_MODEL = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens", "costUSD")


def is_amount(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


def events(trace: Path) -> Iterator[Record]:
    with trace.open("rb") as lines:
        for line in lines:
            try:
                event = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(event, dict):
                yield event


def trace_usage(trace: Path, model: str | None) -> dict[str, Record]:
    """By model, from Claude Code's last `result` or Codex's last `turn.completed`. Each holds a running total."""
    usages: dict[str, Record] = {}
    for event in events(trace):
        counts = _amounts(event.get("usage"))
        counted = {"input_tokens", "output_tokens"} <= counts.keys()
        if event.get("type") == "turn.completed" and counted:
            usages = {model or "": _codex(counts)}
        elif event.get("type") == "result":
            own = {model or "": _claude(counts | _amounts(event), _OF_MAIN_AGENT)} if counted else {}
            # `usage` leaves out subagents and compaction, and `modelUsage` does not.
            each = {name: _claude(_amounts(used), _OF_MODEL) for name, used in within(event, "modelUsage").items()}
            usages = each or own or usages
    return usages


def _amounts(counts: object) -> Record:
    return {name: count for name, count in counts.items() if is_amount(count)} if isinstance(counts, dict) else {}


def _claude(counts: Record, names: Sequence[str]) -> Record:
    *tokens, cost = names
    usage = {field: counts.get(name, 0) for field, name in zip(TOKEN_FIELDS, tokens, strict=True)}
    return usage | ({"provider_cost_usd": counts[cost]} if cost in counts else {})


def _codex(counts: Record) -> Record:
    cached, written = counts.get("cached_input_tokens", 0), counts.get("cache_write_input_tokens", 0)
    return {
        "input": max(0, counts["input_tokens"] - cached - written),
        "cached_input": cached,
        "cache_write": written,
        "output": counts["output_tokens"],
        "reasoning_output": counts.get("reasoning_output_tokens", 0),
    }


def total_usage(usages: Sequence[Record]) -> Record:
    fields = dict.fromkeys(field for usage in usages for field in usage)
    return dict.fromkeys(TOKEN_FIELDS) | {field: sum(usage.get(field, 0) for usage in usages) for field in fields}


def listed_cost(model: str | None, usage: Record) -> float | None:
    """At the short-prompt rates, since a trace does not say how long each prompt was."""
    if not model or not all(is_amount(usage.get(field)) for field in TOKEN_FIELDS):
        return None
    if not (tariff := prices.listed(model.removesuffix("[1m]"), None, None)):
        return None
    fresh, cached, written, output = (usage[field] for field in TOKEN_FIELDS)
    return tariff.now(0).charge(fresh + cached + written, output, cached, written)

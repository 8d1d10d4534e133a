"""Stand-ins for vendors' signatures. They are hashes, so a server that was started afresh can check them too."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

_CACHE_MARKS = ("cache_control", "prompt_cache_breakpoint")
THOUGHT = "t"
"""Ends the id of a tool call that came with reasoning, so that its loss can be noticed."""


def signature(model: str, *signed: object) -> str:
    return hashlib.sha256(json.dumps([model, *signed], sort_keys=True).encode()).hexdigest()[:32]


def prefixes(system: str, turns: Sequence[dict[str, Any]]) -> list[str]:
    """For each place among the `turns`, a hash of all before it. Cache marks may move without changing it."""
    hashes = [signature(system)]
    for turn in turns:
        content = turn.get("content") or ""
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
        unmarked = [{key: value for key, value in part.items() if key not in _CACHE_MARKS} for part in parts]
        hashes.append(signature(hashes[-1], turn | {"content": unmarked}))
    return hashes

"""Whose fault it was that an agent CLI gave up, by its own last words. Only the model's counts against the model."""

import re
from collections import deque
from pathlib import Path
from typing import Literal

from octathlon.gamedev.files import within
from octathlon.gamedev.usage import events

OutsideFault = Literal["key", "credit", "model name", "start", "provider"]

_STATUS = r"\b(?:API Error:?|status:?|HTTP) "
_PATTERNS: dict[OutsideFault, str] = {
    "credit": rf"{_STATUS}402\b|credit balance|insufficient_quota|quota exceeded|out of credits|spend cap"
    r"|hit your (?:\w+ )?limit|API usage limits|upgrade to Plus|is not enabled for this operation",
    "key": rf"{_STATUS}40[13]\b|authentication_error|invalid api key|not logged in|organization has been disabled",
    "model name": rf"{_STATUS}404\b|model_not_found|issue with the selected model",
    "provider": rf"{_STATUS}(?:408|429|5\d\d)\b|overloaded|at capacity|high demand|exceeded retry limit"
    r"|temporarily limiting|request rejected \(429\)|request timed out|stream disconnected|unable to connect"
    r"|connection (?:failed|error)|error while reading the server response",
}


def outside_fault(complaint: str) -> OutsideFault | None:
    """`None` if nothing in `complaint` excuses the model."""
    return next((fault for fault, pattern in _PATTERNS.items() if re.search(pattern, complaint, re.IGNORECASE)), None)


def last_words(trace: Path) -> str:
    """The error that ends `trace`, if one does. One that the CLI got over, or that the model only quotes, is none."""
    for event in deque((event for event in events(trace) if event.get("type") != "system"), maxlen=1):
        if event.get("type") in ("error", "turn.failed") or (event.get("type") == "result" and event.get("is_error")):
            said = [within(event, "error").get("message"), *map(event.get, ("result", "message", "errors", "subtype"))]
            return str(next(filter(None, said), "it gave up"))
    return ""


def model_answered(trace: Path) -> bool:
    return any(event.get("type") in ("assistant", "item.started", "item.completed") for event in events(trace))

"""Finds words in the prompts, reasoning, replies and speech of saved matches. It holds one match at a time."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from agent_eval.records.trajectory import Call, Trajectory
from agent_manager.parsing.reasoning import without_reasoning
from games import InputError
from octathlon.reports.transcript import reasoning_of

_AROUND = 60


class Passage(NamedTuple):
    seat: int
    step: int | None
    """`None` after the match, in the call for notes."""
    where: str
    text: str


def pattern_for(text: str, *, regex: bool) -> re.Pattern[str]:
    """Case is ignored. In plain text, any gap between words fits any other."""
    if not text.strip():
        raise InputError("TEXT: is empty. Give the words to look for.")
    try:
        return re.compile(text if regex else r"\s+".join(map(re.escape, text.split())), re.IGNORECASE)
    except re.error as error:
        raise InputError(f"--regex: {text!r} is no regular expression: {error}.") from None


def hits(
    trajectory: Trajectory, seats: Collection[int], pattern: re.Pattern[str], parts: Collection[str]
) -> Iterator[Passage]:
    """At most one for each part of a decision, cut down to the words around what was found."""
    found = set()
    for seat, step, where, text in passages(trajectory, seats, parts):
        if (seat, step, where) not in found and (match := pattern.search(text)):
            found.add((seat, step, where))
            yield Passage(seat, step, where, _excerpt(text, match))


def passages(trajectory: Trajectory, seats: Collection[int], parts: Collection[str]) -> Iterator[Passage]:
    """All that a search looks through. A system prompt counts where it was first sent."""
    sent: set[int] = set()
    steps = [
        (step.seat, number, step.calls, step.answer)
        for number, step in enumerate(trajectory.steps)
        if step.source != "forced"
    ]
    for seat, number, calls, answer in [
        *steps,
        *((seat, None, [call], {}) for seat, call in trajectory.note_calls.items()),
    ]:
        if seat not in seats:
            continue
        texts = [text for call in calls for text in _texts(trajectory, call, sent)]
        for name, value in answer.items():
            texts += [("answers", name, value if isinstance(value, str) else ", ".join(value))] * (
                not isinstance(value, dict)
            )
        yield from (Passage(seat, number, where, text) for part, where, text in texts if part in parts)


def _texts(trajectory: Trajectory, call: Call, sent: set[int]) -> Iterator[tuple[str, str, str]]:
    if call.system not in sent:
        sent.add(call.system)
        yield "prompts", "system prompt", trajectory.system_prompts[call.system]
    yield from (("prompts", "prompt", message.text) for message in call.messages if message.role != "assistant")
    yield "reasoning", "reasoning", reasoning_of(call)
    yield "reasoning", "explanation", call.explanation
    if call.fault or call.purpose != "move":  # An accepted move is its explanation and its answer.
        yield "answers", "rejected reply" if call.fault else call.purpose, without_reasoning(call.text)


def _excerpt(text: str, match: re.Match[str]) -> str:
    start, end = max(match.start() - _AROUND, 0), min(match.end(), match.start() + 4 * _AROUND) + _AROUND
    return "..." * (start > 0) + " ".join(text[start:end].split()) + "..." * (end < len(text))

"""Replies that an earlier version of the reader has read. That reader is gone, so its readings come from the record."""

import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from agent_eval.records.trajectory import Step
from agent_manager.calls import Reply, Request
from agent_manager.parsing.reasoning import spoken
from games import Decision, IllegalMove, form_text
from octathlon.match.messages import CallFailure, CallId, Halted

MAX_TRIES = 60
"""Readings that are tried at each point where a match departs from its journal."""
_PIECE = re.compile(r"\{(?:[^{}]|\{[^{}]*+\})++\}|(?<!\w)[0-9]{1,4}(?!\w)")

Readings = Mapping[str, str | None]
"""By a reply's key, the part of it that was taken for the answer; or `None` if it was refused."""


@dataclass
class Rehearsal:
    """Stands in for the scheduler while a match is played from its journal alone."""

    unanswered: int = 0

    async def admit(self, call: CallId, most_input_tokens: int) -> None:
        self.unanswered += 1
        raise Halted("interrupted", "the journal does not hold this request")

    async def send(self, request: Request) -> Reply:
        raise AssertionError("no call was admitted")

    async def settle(self, call: CallId, reply: Reply) -> float:
        raise AssertionError("no call was admitted")

    async def fail(self, call: CallId, failure: CallFailure) -> float:
        raise AssertionError("no call was admitted")


async def recovered(
    replies: Mapping[str, Reply], rehearse: Callable[[Readings], Awaitable[tuple[list[str], int]]]
) -> Readings:
    """The readings under which a match asks for most of these `replies`.

    `rehearse` plays it without calls, and gives the keys that it used and the number of requests left unanswered.
    A reading is kept only once it has led to another saved reply.
    """
    readings: Readings = {}
    kept = readings
    used, unanswered = await rehearse(readings)
    while len(used) < len(replies):
        for key, reading in islice(_guesses(replies, [key for key in used if key not in readings]), MAX_TRIES):
            now_used, now_unanswered = await rehearse(tried := {**readings, key: reading})
            # Seats that are asked together must all be put right before the match moves on.
            if (len(now_used), -now_unanswered) > (len(used), -unanswered):
                kept = tried if len(now_used) > len(used) else kept
                readings, used, unanswered = tried, now_used, now_unanswered
                break
        else:
            break
    return kept


def _guesses(replies: Mapping[str, Reply], keys: list[str]) -> Iterator[tuple[str, str | None]]:
    """The latest reply first: that it was refused, or that one of its last objects, numbers or lines was read."""
    for key in reversed(keys):
        text = replies[key].text.strip()
        if next_try(key, replies):
            yield key, None
        lines = [part for part in re.split(r"\n|(?<=[.!?]) ", text[-2000:]) if 0 < len(part) < 80 and "{" not in part]
        pieces = dict.fromkeys([*_PIECE.findall(text)[:-7:-1], *lines[:-4:-1], *lines[:1]])
        if not (text.startswith("{") and text in pieces):
            yield from ((key, piece) for piece in sorted(pieces, key=lambda piece: not piece.startswith("{")))


def next_try(key: str, replies: Mapping[str, Reply]) -> str | None:
    """The key of the reply saved after this one for the same seat and decision."""
    decision = key.rsplit("/", 2)[0] + "/"
    keys = [other for other in replies if other.startswith(decision)]
    return next(iter(keys[keys.index(key) + 1 :]), None)


def read_alike(decision: Decision, step: Step) -> bool:
    """Whether every version of the reader agrees on this step, its replies being legal answers and nothing else."""
    with suppress(IllegalMove):
        return all(
            call.text.startswith("{") and spoken(call.text) == call.text and form_text.parse(decision, call.text)
            for call in step.calls
        ) and not any(call.fault for call in step.calls)
    return False

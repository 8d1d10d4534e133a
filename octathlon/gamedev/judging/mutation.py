"""Mutation testing: small automatic edits of a reference game, which the checks should notice if they matter."""

import hashlib
import json
import re
import subprocess
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from games import InputError
from octathlon.gamedev.files import Record
from octathlon.gamedev.judging.behaviour import suite_run
from octathlon.gamedev.judging.chromium import Chromium
from octathlon.gamedev.judging.node import BARE_ENVIRONMENT, SCRIPTS, node
from octathlon.gamedev.judging.suite import BrowserSuite, read_suite

_USUAL_KEYS = ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "Enter")
_NAMED_KEY = re.compile(r"\b(?:Key[A-Z]|Digit\d|Escape|Tab|Backspace|ShiftLeft)\b")
_GRACE_MS = 15_000
_SLOWDOWN = 10
"""A mutant's trace counts as endless once it takes this many times as long as the reference's, and the grace too."""


@dataclass(frozen=True)
class Mutant:
    """One edit of `source`. The offsets are in UTF-16 units, as JavaScript counts."""

    source: bytes
    start: int
    end: int
    new: str

    def _text(self, start: int | None, end: int | None) -> str:
        return self.source[start and 2 * start : end and 2 * end].decode("utf-16-le")

    @property
    def html(self) -> str:
        return self._text(None, self.start) + self.new + self._text(self.end, None)

    @property
    def edit(self) -> str:
        """Such as `if (x [< → <=] 6) bounce();`."""
        before = self._text(None, self.start).rpartition("\n")[2].lstrip()[-40:]
        after = self._text(self.end, None).partition("\n")[0][:20]
        old, new = (" ".join(text.split())[:40] for text in (self._text(self.start, self.end), self.new))
        return f"{before}[{old} → {new}]{after}"

    def __str__(self) -> str:
        line = self._text(None, self.start).count("\n") + 1
        return f"line {line}: {self.edit}"


@dataclass(frozen=True)
class MutantOutcome:
    mutant: Mutant
    change: Literal["state", "errors", "text", "picture", "look", "endless"] | None
    """What differs from the reference under seeded input, if anything."""
    caught_by: str | None = None

    @property
    def changes_behaviour(self) -> bool:
        return self.change not in ("look", "endless", None)


def mutants_of(page: Path) -> list[Mutant]:
    """Every mutant of the game in `page`, in a shuffled order that edits elsewhere do not upset."""
    html = page.read_text(encoding="utf-8", errors="replace")
    command = [node(), "--expose-internals", str(SCRIPTS / "mutate.cjs")]
    ran = subprocess.run(command, input=html.encode(), env=BARE_ENVIRONMENT, capture_output=True)
    if ran.returncode:
        raise InputError(f"{page}: has a script that does not parse, so it cannot be mutated. Correct it.")
    source = html.encode("utf-16-le")
    mutants = [Mutant(source, *edit) for edit in json.loads(ran.stdout)]
    return sorted(mutants, key=lambda mutant: hashlib.sha256(mutant.edit.encode()).digest())


async def try_mutants(
    page: Path, mutants: Sequence[Mutant], suite: BrowserSuite, chromium: Chromium
) -> AsyncIterator[MutantOutcome]:
    """Traces each of the `mutants` of `page` in `chromium`, and puts those that behave otherwise through `suite`."""
    html = page.read_text(encoding="utf-8", errors="replace")
    tracing = await read_suite(SCRIPTS / "trace.cjs")
    async with suite_run(tracing, chromium) as tracer, suite_run(suite, chromium) as judge:
        (expected,) = await tracer.judge(_traced(page, html, html, None))
        if expected["status"] != "PASS":
            raise InputError(
                f"{page}: cannot be played with seeded input, so nor can its mutants: {expected['detail']}"
            )
        (again,) = await tracer.judge(_traced(page, html, html, expected))
        if again.get("differs", "time"):
            raise InputError(
                f"{page}: plays differently each time, even on a simulated clock, so it cannot be mutated."
            )
        tracing.checks[0].timeoutMs = _GRACE_MS + _SLOWDOWN * again["elapsed_ms"]
        for mutant in mutants:
            (trace,) = await tracer.judge(_traced(page, html, mutant.html, expected))
            outcome = MutantOutcome(mutant, trace.get("differs", "endless"))
            if outcome.change not in ("endless", None):
                last = (await judge.judge(mutant.html.encode(), until_failure=True))[-1]
                outcome = MutantOutcome(mutant, outcome.change, last["id"] if last["status"] == "FAIL" else None)
            yield outcome


def _traced(page: Path, reference: str, html: str, expected: Record | None) -> bytes:
    """`html` with what trace.cjs needs. A `play.js` beside the reference adds input of its own."""
    keys = [*_USUAL_KEYS, *sorted(set(_NAMED_KEY.findall(reference)))]
    script = page.with_name("play.js")
    play = script.read_text(encoding="utf-8-sig", errors="replace") if script.is_file() else "const play = null;"
    given = f"keys: {json.dumps(keys)}, expected: {json.dumps(expected)}"
    return f"{html}<script>window.__traced = (() => {{\n{play}\nreturn {{ play, {given} }}; }})();</script>".encode()

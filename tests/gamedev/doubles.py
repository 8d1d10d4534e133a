"""Test doubles for the agent CLIs and for the browser. Run as a module, it is `octathlon` with that browser."""

import contextlib
import json
import re
import shlex
import sys

import pytest

from octathlon.cli import main

KEY = "stand-in-key-0123456789"
DELIVER = "echo '<html>ready \\!</html>' > index.html"
RUN = "gamedev run --pack pack --exp-id x --cooldown 0 --retry-delay 0 --base-url http://127.0.0.1:9/v1"
CHECKS = {"loads": "P0", "moves": "P1", "scores": "P1", "ends": "P1"}
_SUITES, _SCANS = {}, {}


def says(**event):
    """A shell command that prints one event of a trace."""
    return f"printf '%s\\n' {shlex.quote(json.dumps(event))}"


def saved(octathlon, name="summary.json", game="toy"):
    text = (octathlon.folder / "output/x" / game / name).read_text(encoding="utf-8")
    return json.loads(text) if name.endswith(".json") else text


def trace(octathlon):
    return saved(octathlon, "generation-attempts/attempt-1/trace.jsonl")


def replace_browser(monkeypatch):
    """A page passes each of CHECKS, such as `moves`, unless it holds `never-moves`. No Chromium starts.

    Suites are really read and pages really scanned, but each text only once, since that takes a process.
    """
    from octathlon.gamedev.judging.static import _scan
    from octathlon.gamedev.judging.suite import read_suite

    async def read_once(path, case_seed=0):
        if (text := path.read_text()) not in _SUITES:
            _SUITES[text] = await read_suite(path)
        return _SUITES[text].model_copy(update={"path": path, "case_seed": case_seed})

    def scan_once(job):
        if (key := json.dumps(job)) not in _SCANS:
            _SCANS[key] = _scan(job)
        return _SCANS[key]

    async def judge_behaviour(page, suite, *_):
        text = page.read_text()
        checks = [
            {"id": name, "level": level, "status": "FAIL" if f"never-{name}" in text else "PASS", "detail": "<b>no</b>"}
            for name, level in CHECKS.items()
        ]
        if "graded" not in text:
            return {"checks": checks}, None
        cases = [check | {"cases_sha256": str(suite.case_seed)} for check in checks]
        score = int(given[1]) / 100 if (given := re.search(r"graded (\d+)", text)) else 0.4
        return {"checks": cases, "summary": {"graded_score": score, "case_seed": suite.case_seed}}, None

    async def nothing(_):
        pass

    monkeypatch.setattr("octathlon.gamedev.judging.judge.read_suite", read_once)
    monkeypatch.setattr("octathlon.gamedev.judging.static._scan", scan_once)
    monkeypatch.setattr("octathlon.gamedev.judging.judge.judge_behaviour", judge_behaviour)
    monkeypatch.setattr("octathlon.gamedev.judging.chromium.Chromium.start", nothing)
    monkeypatch.setattr("octathlon.gamedev.batch.async_playwright", contextlib.nullcontext)


if __name__ == "__main__":
    replace_browser(pytest.MonkeyPatch())
    sys.exit(main())

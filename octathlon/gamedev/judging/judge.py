"""Judges the page in one game's folder, and keeps its reports and summaries in step."""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path

from games import InputError
from octathlon.files import replace_file
from octathlon.gamedev.files import (
    MAX_PAGE_BYTES,
    Record,
    applicable,
    passes,
    read_if_there,
    static_results,
    write_json,
)
from octathlon.gamedev.judging.behaviour import judge_behaviour
from octathlon.gamedev.judging.chromium import Chromium
from octathlon.gamedev.judging.static import judge_source
from octathlon.gamedev.judging.static_checks import StaticCheck, read_static_checks
from octathlon.gamedev.judging.suite import BrowserSuite, read_suite
from octathlon.gamedev.pack import BuildTask


@dataclass(frozen=True)
class TaskChecks:
    """A task with its checks loaded. A layer that is left out is `None`."""

    task: BuildTask
    static: list[StaticCheck] | None
    suite: BrowserSuite | None

    @classmethod
    async def read(cls, task: BuildTask, *, l1: bool = True, l2: bool = True) -> "TaskChecks":
        """Loads the layers `l1` and `l2` of `task`, so that a faulty check is found before anything is paid for."""
        task.require_files()
        static = read_static_checks(task.static_checks) if l1 else None
        return cls(task, static, await read_suite(task.suite, task.case_seed) if l2 else None)


async def judge(checks: TaskChecks, folder: Path, chromium: Chromium) -> Record:
    """Puts the page in `folder` through `checks`, in `chromium`. Returns the new `summary.json`."""
    page, began = folder / "index.html", time.monotonic()
    if page.stat().st_size > MAX_PAGE_BYTES:
        raise InputError(f"{page}: is over the limit of {MAX_PAGE_BYTES >> 20} MiB.")
    summary = read_if_there(folder / "summary.json")
    if checks.static:
        write_json(folder / "report-l1.json", await asyncio.to_thread(judge_source, page, checks.static))
    if checks.suite:
        report, screenshot = await judge_behaviour(page, checks.suite, chromium)
        write_json(folder / "report-l2.json", report)
        (folder / "screenshot.png").unlink(missing_ok=True)
        if screenshot:
            replace_file(folder / "screenshot.png", screenshot)
    static = static_results(read_if_there(folder / "report-l1.json"))
    behaviour = read_if_there(folder / "report-l2.json").get("checks", [])
    l1, l2 = _l1_counts(static), _l2_counts(behaviour)
    shared = {"game": checks.task.name, "role": "target", "evaluation_time": round(time.monotonic() - began, 1)}
    phase = {"mode": "test-only", "test_phase": "l2" if not checks.static else "all" if checks.suite else "l1"}
    layers = {
        "l1": l1 | {"status": "OK" if checks.static else "SKIPPED"},
        "l2": l2 | {"status": "OK" if checks.suite else "SKIPPED"},
    }
    write_json(folder / "summary-test.json", shared | phase | layers)
    summary |= shared | {"file_size": page.stat().st_size, "l1": l1, "l2": l2}
    summary["evaluation_status"] = "completed" if static and behaviour else "pending"
    summary["total_time"] = round((summary.get("gen_time") or 0) + summary["evaluation_time"], 1)
    write_json(folder / "summary.json", summary)
    return summary


def _l1_counts(results: list[Record]) -> Record:
    """Of a layer that was never judged, each count is `None`."""
    counts = {"passed": passes(results), "total": len(results)}
    return counts if results else dict.fromkeys(counts)


def _l2_counts(results: list[Record]) -> Record:
    counted = len(applicable(results))
    counts = {
        "passed": passes(results),
        "total": counted,
        "not_applicable": len(results) - counted,
        "configured_total": len(results),
    }
    return counts if results else dict.fromkeys(counts)

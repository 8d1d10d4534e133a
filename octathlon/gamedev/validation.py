"""Checks a pack's checks: each reference game must pass them all, and each broken version fail the one aimed at it."""

import asyncio
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import async_playwright

from games import InputError, Settings
from games._common.errors import brief, unknown
from games._common.wording import counted
from octathlon.events import Notice
from octathlon.gamedev import FailureNotice, NoticeListener
from octathlon.gamedev.files import Record, read_if_there, static_results
from octathlon.gamedev.judging.behaviour import judge_behaviour
from octathlon.gamedev.judging.chromium import Chromium, read_hosts
from octathlon.gamedev.judging.judge import TaskChecks
from octathlon.gamedev.judging.static import judge_source
from octathlon.gamedev.pack import BuildTask


class Breakage(Settings):
    """One edit to the reference game."""

    fault: str
    check: str
    old: str
    new: str


class _Breakages(Settings):
    broken: tuple[Breakage, ...] = ()


@dataclass(frozen=True)
class _Version:
    checks: TaskChecks
    html: str
    breakage: Breakage | None = None


async def validate(
    tasks: Sequence[BuildTask], allowed_hosts: Sequence[str], graphics: str, repeats: int, listener: NoticeListener
) -> bool:
    """Whether each version of `tasks` is judged rightly, `repeats` times over. `listener` is told of each.

    `allowed_hosts` and `graphics` set up the browser.
    """
    hosts = read_hosts(allowed_hosts)
    versions = [version for task in tasks for version in _versions(await TaskChecks.read(task))]
    wrong = 0
    async with async_playwright() as playwright:
        chromium = Chromium(playwright, hosts, graphics)
        try:
            for version in versions:
                rounds = [await _verdicts(version, chromium) for _ in range(repeats)]
                wanted = "FAIL" if version.breakage else "PASS"
                surprises = [result for results in rounds for result in results if result["status"] != wanted]
                wrong += bool(surprises)
                message = f"{version.checks.task.name}: {_outcome(version, rounds[0], surprises)}"
                listener((FailureNotice if surprises else Notice)(message, "note"))
        finally:
            await chromium.close()
    right = f"{len(versions) - wrong} of {len(versions)}"
    listener(Notice(f"{right} versions were judged rightly, in {counted(repeats, 'round')}.", "note"))
    return not wrong


def _versions(checks: TaskChecks) -> list[_Version]:
    assert checks.static and checks.suite
    page = checks.task.root / "reference" / checks.task.name / "index.html"
    if not page.is_file():
        raise InputError(f"{page} is missing. `validate` needs a reference game.")
    html, source = page.read_text(encoding="utf-8", errors="replace"), page.with_name("broken.json")
    known = [check.id for check in checks.static] + [check.id for check in checks.suite.checks]
    versions = [_Version(checks, html)]
    for breakage in _Breakages.read(read_if_there(source), str(source)).broken:
        if breakage.check not in known:
            raise InputError(f"{source}: {unknown('check', breakage.check, known)}")
        if html.count(breakage.old) != 1:
            raise InputError(f"{source}: old: {brief(breakage.old)} should occur exactly once in index.html.")
        versions.append(_Version(checks, html.replace(breakage.old, breakage.new), breakage))
    return versions


async def _verdicts(version: _Version, chromium: Chromium) -> list[Record]:
    checks, only = version.checks, [version.breakage.check] if version.breakage else []
    assert checks.static and checks.suite
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "index.html")
        page.write_text(version.html, encoding="utf-8")
        static = [check for check in checks.static if not only or check.id in only]
        results = static_results(await asyncio.to_thread(judge_source, page, static)) if static else []
        if not (only and results):
            results += (await judge_behaviour(page, checks.suite, chromium, only, picture=False))[0]["checks"]
    return results


def _outcome(version: _Version, results: Sequence[Record], surprises: Sequence[Record]) -> str:
    if breakage := version.breakage:
        why = results[0].get("detail") or results[0].get("info") or results[0].get("fix_hint")
        return f"{breakage.fault}: " + (
            f"MISSED by {breakage.check}" if surprises else f"caught by {breakage.check} ({why})"
        )
    failures = "; ".join(f"{result['id']} ({result.get('detail') or result.get('info')})" for result in surprises)
    return f"the reference FAILS {failures}" if surprises else f"the reference passes all {len(results)} checks"

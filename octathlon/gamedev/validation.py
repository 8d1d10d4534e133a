"""Checks a pack's checks on its reference games, their broken and allowed versions, and their automatic mutants."""

import asyncio
import tempfile
from collections import Counter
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
from octathlon.gamedev.judging.behaviour import SuiteRun, suite_run
from octathlon.gamedev.judging.chromium import Chromium, read_hosts
from octathlon.gamedev.judging.judge import TaskChecks
from octathlon.gamedev.judging.mutation import MutantOutcome, mutants_of, try_mutants
from octathlon.gamedev.judging.static import judge_source
from octathlon.gamedev.pack import BuildTask


class Edit(Settings):
    old: str
    new: str


class Breakage(Edit):
    """An edit to the reference game, with any others that the fault needs."""

    fault: str
    check: str
    also: tuple[Edit, ...] = ()


class Variation(Edit):
    """An edit that the task allows. The game must still pass `check` or, if none is named, every check."""

    change: str
    check: str | None = None
    also: tuple[Edit, ...] = ()


class _Edits(Settings):
    broken: tuple[Breakage, ...] = ()
    allowed: tuple[Variation, ...] = ()


@dataclass(frozen=True)
class _Version:
    checks: TaskChecks
    html: str
    edit: Breakage | Variation | None = None


async def validate(
    tasks: Sequence[BuildTask],
    allowed_hosts: Sequence[str],
    graphics: str,
    repeats: int,
    listener: NoticeListener,
    mutants: int = 0,
) -> bool:
    """Whether each version of `tasks` is judged rightly, `repeats` times over. `listener` is told of each.

    `allowed_hosts` and `graphics` set up the browser. It also tries that many `mutants` of each reference.
    A missed one may be a game that the task allows, so it is reported and fails nothing.
    """
    hosts = read_hosts(allowed_hosts)
    every_task = [_versions(await TaskChecks.read(task)) for task in tasks]
    right: list[bool] = []
    async with async_playwright() as playwright:
        chromium = Chromium(playwright, hosts, graphics)
        try:
            for versions in every_task:
                checks = versions[0].checks
                assert checks.suite
                async with suite_run(checks.suite, chromium) as run:
                    verdicts = [await _try_version(version, run, repeats, listener) for version in versions]
                right += verdicts
                if mutants and verdicts[0]:  # Checks that fail the reference would seem to catch every mutant.
                    await _try_mutants(checks, mutants, chromium, listener)
        finally:
            await chromium.close()
    listener(
        Notice(f"{sum(right)} of {len(right)} versions were judged rightly, in {counted(repeats, 'round')}.", "note")
    )
    return all(right)


def mutation_summary(outcomes: Sequence[MutantOutcome]) -> str:
    changed = [outcome for outcome in outcomes if outcome.changes_behaviour]
    caught, kinds = sum(bool(outcome.caught_by) for outcome in changed), Counter(outcome.change for outcome in outcomes)
    looks = sum(bool(outcome.caught_by) for outcome in outcomes) - caught
    return (
        f"caught {caught} of {counted(len(changed), 'mutant')} whose behaviour changed. Of the others, "
        f"{kinds['look']} changed only in look ({looks} caught), {kinds[None]} showed no change "
        f"and {kinds['endless']} did not finish"
    )


def reference_page(task: BuildTask) -> Path:
    page = task.root / "reference" / task.name / "index.html"
    if not page.is_file():
        raise InputError(f"{page} is missing. `validate` needs a reference game.")
    return page


async def _try_version(version: _Version, run: SuiteRun, repeats: int, listener: NoticeListener) -> bool:
    rounds = [await _verdicts(version, run) for _ in range(repeats)]
    wanted = "FAIL" if isinstance(version.edit, Breakage) else "PASS"
    surprises = [result for results in rounds for result in results if result["status"] != wanted]
    message = f"{version.checks.task.name}: {_outcome(version, rounds[0], surprises)}"
    listener((FailureNotice if surprises else Notice)(message, "note"))
    return not surprises


async def _try_mutants(checks: TaskChecks, count: int, chromium: Chromium, listener: NoticeListener) -> None:
    assert checks.suite
    name, page, outcomes = checks.task.name, reference_page(checks.task), []
    mutants = await asyncio.to_thread(mutants_of, page)
    listener(Notice(f"{name}: trying {len(mutants[:count])} of its {counted(len(mutants), 'mutant')}", "note"))
    async for outcome in try_mutants(page, mutants[:count], checks.suite, chromium):
        outcomes.append(outcome)
        if outcome.changes_behaviour and not outcome.caught_by:
            listener(FailureNotice(f"{name}: MISSED a change of {outcome.change}, at {outcome.mutant}", "note"))
    listener(Notice(f"{name}: {mutation_summary(outcomes)}.", "note"))


def _versions(checks: TaskChecks) -> list[_Version]:
    assert checks.static and checks.suite
    page = reference_page(checks.task)
    html, source = page.read_text(encoding="utf-8", errors="replace"), page.with_name("broken.json")
    known = [check.id for check in checks.static] + [check.id for check in checks.suite.checks]
    versions = [_Version(checks, html)]
    edits = _Edits.read(read_if_there(source), str(source))
    entries: list[Breakage | Variation] = [*edits.broken, *edits.allowed]
    for entry in entries:
        if entry.check is not None and entry.check not in known:
            raise InputError(f"{source}: {unknown('check', entry.check, known)}")
        edited = html
        for edit in (entry, *entry.also):
            if edited.count(edit.old) != 1:
                raise InputError(f"{source}: old: {brief(edit.old)} should occur exactly once in index.html.")
            edited = edited.replace(edit.old, edit.new)
        versions.append(_Version(checks, edited, entry))
    return versions


async def _verdicts(version: _Version, run: SuiteRun) -> list[Record]:
    checks, only = version.checks, [version.edit.check] if version.edit and version.edit.check else []
    assert checks.static and checks.suite
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "index.html")
        page.write_text(version.html, encoding="utf-8")
        static = [check for check in checks.static if not only or check.id in only]
        results = static_results(await asyncio.to_thread(judge_source, page, static)) if static else []
    if not (only and results):
        results += await run.judge(version.html.encode(), only)
    return results


def _outcome(version: _Version, results: Sequence[Record], surprises: Sequence[Record]) -> str:
    if isinstance(breakage := version.edit, Breakage):
        why = results[0].get("detail") or results[0].get("info") or results[0].get("fix_hint")
        return f"{breakage.fault}: " + (
            f"MISSED by {breakage.check}" if surprises else f"caught by {breakage.check} ({why})"
        )
    failures = "; ".join(f"{result['id']} ({result.get('detail') or result.get('info')})" for result in surprises)
    subject = f"{version.edit.change}: it" if isinstance(version.edit, Variation) else "the reference"
    passed = f"all {len(results)} checks" if len(results) > 1 else results[0]["id"]
    return f"{subject} FAILS {failures}" if surprises else f"{subject} passes {passed}"

"""L2: a suite of checks against a page in Chromium."""

import asyncio
import base64
import contextlib
import hashlib
import json
import time
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from playwright.async_api import BrowserContext, Error

from octathlon.gamedev.files import LEVELS, Record, applicable, passes
from octathlon.gamedev.judging.chromium import VIEWPORT, Chromium, PageServer
from octathlon.gamedev.judging.node import node_version
from octathlon.gamedev.judging.suite import BrowserSuite
from octathlon.gamedev.judging.tab import Tab, failure
from octathlon.gamedev.oracle import cases_for

_CLOSE_SECONDS = 30
_ERRORS_SHOWN = 20
_TAKE_FRAME_ERRORS = {
    "expression": "((seen) => [Number(seen._rafErrCount) || 0, (seen._rafErrCount = 0)][0])(window.__l2 ?? {})",
    "returnByValue": True,
}


async def judge_behaviour(page: Path, suite: BrowserSuite, chromium: Chromium) -> tuple[Record, bytes | None]:
    """Runs `suite` on the file `page` in `chromium`.

    Returns the contents of `report-l2.json`, and a screenshot if the page ever allowed one.
    """
    async with suite_run(suite, chromium, picture=True) as run:
        await run.judge(page.read_bytes())
        return run.report(), run.screenshot


@contextlib.asynccontextmanager
async def suite_run(suite: BrowserSuite, chromium: Chromium, *, picture: bool = False) -> AsyncIterator["SuiteRun"]:
    """Something that puts pages through `suite` in `chromium`. With `picture`, it also keeps a screenshot."""
    async with PageServer(b"") as server:
        run = SuiteRun(suite, chromium, server, picture)
        try:
            yield run
        finally:
            await run.close()


@dataclass
class SuiteRun:
    """The checks of one game share a profile, so localStorage carries over between them."""

    suite: BrowserSuite
    chromium: Chromium
    server: PageServer
    wants_picture: bool
    profile: BrowserContext | None = None
    tab: Tab | None = None
    results: list[Record] = field(default_factory=list)
    exceptions: list[Record] = field(default_factory=list)
    console_errors: list[Record] = field(default_factory=list)
    silent: list[str] = field(default_factory=list)
    frame_errors: int = 0
    screenshot: bytes | None = None
    shows_play: bool = False

    async def judge(self, page: bytes, only: Collection[str] = (), *, until_failure: bool = False) -> list[Record]:
        """The results of `page` in each check, or `only` those with these ids; `until_failure` stops at the first."""
        await self._forget_last_page()
        self.server.page, self.results = page, []
        for index, check in enumerate(self.suite.checks):
            if not only or check.id in only:
                await self._run_check(index)
                if until_failure and self.results[-1]["status"] == "FAIL":
                    break
        return self.results

    async def _forget_last_page(self) -> None:
        stored = {"origin": self.server.origin, "storageTypes": "all"}
        if not (self.tab and await self.tab.ask("Storage.clearDataForOrigin", stored, _CLOSE_SECONDS) is not None):
            await self.close()

    async def _run_check(self, index: int) -> None:
        check, began = self.suite.checks[index], time.monotonic()
        self.profile = self.profile or await self.chromium.profile(self.server.proxy)
        args = {"url": self.server.url, "cdpPort": None, "duration": 30, "output": None, "jsonOnly": False}
        context: Record = {"args": args | {"role": "target", "checks": str(self.suite.path)}, "results": self.results}
        if self.suite.oracle:
            context["cases"] = await asyncio.to_thread(cases_for, self.suite.oracle, check.id, self.suite.case_seed)
        started = False
        load = not (self.tab and self.results and self.results[-1]["status"] == "PASS")
        mode = "reload" if self.tab and load else "same-page" if self.tab else "new-page"
        try:
            tab = self.tab or await self._open_tab(self.profile)
            verdict = await tab.run(self.suite, index, context, self.chromium, load=load)
            started = tab.started
            await self._inspect(tab, check.id, playing=check.level != "P0" and verdict["status"] == "PASS")
        except Error as error:
            verdict = failure(f"the browser failed: {error.message[:200]}")
            await self._restart()
        if not (self.suite.page.reused and self.tab and self.tab.sound):
            await self._close_tabs()
        facts: Record = {"id": check.id, "level": check.level, "name": check.name}
        timing = {
            "auto_reset": {"ok": started, "mode": mode},
            "elapsed_ms": int(1e3 * (time.monotonic() - began)),
        }
        if self.suite.oracle:  # A check that the page brought down has no score of its own.
            digest = hashlib.sha256(json.dumps(context["cases"]).encode()).hexdigest()
            facts |= {"score": verdict.get("score", float(verdict["status"] == "PASS")), "cases_sha256": digest}
            facts["weight"] = check.weight
        self.results.append(verdict | facts | timing)

    async def close(self) -> None:
        await self._drop_tab()
        profile, self.profile = self.profile, None
        if profile:
            with contextlib.suppress(Error):
                await profile.close()

    def report(self) -> Record:
        summary: Record = {}
        for level in LEVELS:
            if group := [result for result in self.results if result["level"] == level]:
                counts = {"pass": passes(group), "total": len(applicable(group)), "configured_total": len(group)}
                counts["not_applicable"] = len(group) - counts["total"]
                summary |= {f"{level.lower()}_{name}": count for name, count in counts.items()}
        counted = len(applicable(self.results))
        summary |= {
            "configured_total": len(self.results),
            "applicable_total": counted,
            "not_applicable": len(self.results) - counted,
            "console_errors": len(self.console_errors),
            "exceptions": len(self.exceptions),
            "raf_errors": self.frame_errors,
            "failed_requests": len(self.server.failed),
            "checks_pass": passes(self.results) == counted,
            "runtime_probe_error": f"no answer from the page after {', '.join(self.silent)}" if self.silent else None,
            "runtime_pass": not (self.exceptions or self.frame_errors or self.silent),
        }
        if self.suite.oracle:
            graded = fmean([one["score"] for one in self.results], [one["weight"] for one in self.results])
            summary |= {"graded_score": round(graded, 4), "case_seed": self.suite.case_seed}
        runner = {
            "source": "octathlon",
            "checks_file": self.suite.path.name,
            "auto_reset": True,
            "reset_mode": "same-page" if self.suite.page.reused else "new-page",
            "clock": "simulated" if self.suite.page.simulatedClock else "real",
            "chromium": self.chromium.version,
            "chromium_sandbox": self.chromium.sandboxed,
            "node": node_version(),
            "viewport": VIEWPORT,
            "graphics": self.chromium.graphics,
            "allowed_hosts": list(self.chromium.allowed_hosts),
            "timing": self.suite.timing.model_dump(),
        }
        return {
            "url": self.server.url,
            "duration_seconds": 30,
            "role": "target",
            "runner": runner,
            "checks": self.results,
            "summary": summary,
            "console_errors": self.console_errors[:_ERRORS_SHOWN],
            "exceptions": self.exceptions[:_ERRORS_SHOWN],
            "failed_requests": [{"url": url, "reason": reason} for url, reason in self.server.failed.items()],
            "pass": summary["checks_pass"] and summary["runtime_pass"],
        }

    async def _open_tab(self, profile: BrowserContext) -> Tab:
        page = await profile.new_page()
        self.tab = Tab(page, await profile.new_cdp_session(page), self._request_failed)
        await self.tab.open(self.suite)
        return self.tab

    async def _drop_tab(self) -> None:
        tab, self.tab = self.tab, None
        if tab:
            await tab.end_process()

    async def _inspect(self, tab: Tab, check: str, *, playing: bool) -> None:
        seconds = self.suite.timing.commandMs / 1e3
        answer = await tab.ask("Runtime.evaluate", _TAKE_FRAME_ERRORS, seconds)
        if answer and isinstance(count := answer["result"].get("value"), int):
            self.frame_errors += count
        else:
            self.silent.append(check)
        self.exceptions += tab.logs["exceptions"]
        self.console_errors += tab.logs["consoleErrors"]
        wanted = self.wants_picture and (self.screenshot is None or (playing and not self.shows_play))
        if wanted and (picture := await tab.ask("Page.captureScreenshot", {"optimizeForSpeed": True}, seconds)):
            self.screenshot, self.shows_play = base64.b64decode(picture["data"]), playing

    def _request_failed(self, url: str, reason: str) -> None:
        """The server knows of all that it refused. This adds failures at the allowed hosts."""
        host = url.partition("://")[2].partition("/")[0].partition(":")[0]
        if host in self.chromium.allowed_hosts and not url.startswith(f"{self.server.origin}/"):
            self.server.note(url, reason)

    async def _close_tabs(self) -> None:
        """Pop-ups too. A tab that will not close costs the browser, lest it slow the next check."""
        await self._drop_tab()
        try:
            async with asyncio.timeout(_CLOSE_SECONDS):
                while self.profile and self.profile.pages:
                    await self.profile.pages[-1].close()
        except (Error, TimeoutError):
            await self._restart()
        if self.profile and not (self.profile.browser and self.profile.browser.is_connected()):
            await self._restart()

    async def _restart(self) -> None:
        await self._drop_tab()
        self.profile = None
        await self.chromium.close()

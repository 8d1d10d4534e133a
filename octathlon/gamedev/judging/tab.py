"""A tab and the process that runs checks in it: DevTools calls go in, and what the page does wrong comes out."""

import asyncio
import contextlib
import functools
import time
from collections.abc import Callable, Coroutine
from typing import Any

from playwright.async_api import CDPSession, Dialog, Error, Page

from octathlon.gamedev.files import STATUSES, Record
from octathlon.gamedev.judging.chromium import Chromium
from octathlon.gamedev.judging.node import SCRIPTS
from octathlon.gamedev.judging.suite import LOAD_SECONDS, BrowserSuite, SuiteProcess, SuiteProcessEnded, suite_process

MAX_LOGGED = 1000
MAX_TEXT = 2000
_SECONDS_AFTER_A_TIMEOUT = 2
"""The page may be stuck for good, and its verdict is already in."""


def failure(detail: str) -> Record:
    return {"status": "FAIL", "detail": detail}


class Tab:
    def __init__(self, page: Page, session: CDPSession, request_failed: Callable[[str, str], None]) -> None:
        self.logs: dict[str, list[Record]] = {"exceptions": [], "consoleErrors": []}
        self.started = False
        """Whether the page loaded far enough for the check to begin."""
        self._session = session
        self._process: SuiteProcess | None = None
        self._verdict: asyncio.Future[Record] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()
        self._exits = contextlib.AsyncExitStack()
        self._dead = self._overran = self._spent = False
        session.on("Runtime.exceptionThrown", self._on_exception)
        session.on("Runtime.consoleAPICalled", self._on_console)
        page.on("dialog", self._on_dialog)
        page.on("crash", lambda _: self._fail_page("the page crashed"))
        page.on("close", lambda _: self._fail_page("the page or the browser closed"))
        page.on("requestfailed", lambda request: request_failed(request.url, request.failure or "failed"))
        page.on(
            "response", lambda reply: request_failed(reply.url, f"HTTP {reply.status}") if reply.status >= 400 else None
        )

    async def open(self, suite: BrowserSuite) -> None:
        for domain in ("Page", "Runtime", "Network"):
            await self._session.send(f"{domain}.enable")
        for name in ["clock.js"] * suite.page.simulatedClock + ["hook.js"]:
            source = (SCRIPTS / name).read_text(encoding="utf-8")
            await self._session.send("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        self._process = await self._exits.enter_async_context(suite_process(suite.path))

    async def run(self, suite: BrowserSuite, index: int, context: Record, chromium: Chromium, *, load: bool) -> Record:
        """The verdict of one check. Without `load`, it gets the page as it stands."""
        assert self._process
        self.logs, self.started, self._spent = {name: [] for name in self.logs}, False, True
        if not self._dead:
            self._verdict = asyncio.get_running_loop().create_future()
        self._process.send({"run": index, "timing": suite.timing.model_dump(), "load": load, **context})
        self._spawn(self._serve(self._process, suite, index))
        self._spawn(self._watch_memory(chromium))
        try:
            return await self._verdict
        finally:
            for task in self._tasks:
                task.cancel()

    @property
    def sound(self) -> bool:
        """Whether both the page and the suite's process could take another check."""
        return not (self._dead or self._spent)

    async def end_process(self) -> None:
        await self._exits.aclose()

    async def ask(self, method: str, params: Record, seconds: float) -> Record | None:
        """A DevTools call of our own, or `None` if the page is past answering."""
        if not self._dead:
            with contextlib.suppress(Error, TimeoutError):
                timeout = min(seconds, _SECONDS_AFTER_A_TIMEOUT) if self._overran else seconds
                return await asyncio.wait_for(self._session.send(method, params), timeout)
        self._dead = True
        return None

    async def _serve(self, process: SuiteProcess, suite: BrowserSuite, index: int) -> None:
        timing = suite.timing
        try:
            async with asyncio.timeout(
                LOAD_SECONDS + (timing.commandMs + timing.loadMs + timing.settleMs) / 1e3
            ) as limit:
                while "verdict" not in (message := await process.receive()):
                    if "call" in message:
                        self._spawn(self._relay(process, message))
                    elif "listen" in message:
                        self._session.on(message["listen"], functools.partial(_forward, process, message["listen"]))
                    elif "started" in message:
                        self.started = True
                        limit.reschedule(asyncio.get_running_loop().time() + suite.checks[index].timeoutMs / 1e3)
            verdict, self._spent = message["verdict"], "spent" in message
            known = isinstance(verdict, dict) and verdict.get("status") in STATUSES
            self._settle(verdict if known else failure(f"the check gave no status of {', '.join(STATUSES)}"))
        except TimeoutError:
            self._overran = True
            self._settle(failure("exception: check timeout"))
        except SuiteProcessEnded as error:
            self._settle(failure(f"exception: {error}"))

    async def _relay(self, process: SuiteProcess, message: Record) -> None:
        try:
            process.send(
                {"call": message["call"], "value": await self._session.send(message["method"], message["params"])}
            )
        except Error as error:
            process.send({"call": message["call"], "error": error.message})

    async def _watch_memory(self, chromium: Chromium) -> None:
        await chromium.until_out_of_memory()
        self._fail_page("the page used too much memory")

    async def _on_dialog(self, dialog: Dialog) -> None:
        self._fail_page(f"the page opened a dialog ({dialog.type}): {dialog.message[:200]}")
        with contextlib.suppress(Error):
            await dialog.dismiss()

    def _on_exception(self, event: Record) -> None:
        details = event["exceptionDetails"]
        description = details.get("exception", {}).get("description", "")
        self._log("exceptions", {"text": details.get("text", "")[:MAX_TEXT], "description": description[:MAX_TEXT]})

    def _on_console(self, event: Record) -> None:
        if event["type"] in ("error", "warning"):
            text = " ".join(str(arg.get("value", arg.get("description", ""))) for arg in event["args"])
            self._log("consoleErrors", {"type": event["type"], "text": text[:MAX_TEXT]})

    def _log(self, name: str, entry: Record) -> None:
        if len(self.logs[name]) < MAX_LOGGED:
            self.logs[name].append(entry | {"ts": int(time.time() * 1000)})
            if self._process:
                self._process.send({"list": name, "entry": self.logs[name][-1]})

    def _spawn(self, job: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(self._tasks.discard)

    def _fail_page(self, why: str) -> None:
        self._dead = True
        self._settle(failure(why))

    def _settle(self, verdict: Record) -> None:
        if not self._verdict.done():
            self._verdict.set_result(verdict)


def _forward(process: SuiteProcess, event: str, params: Record | None = None) -> None:
    process.send({"event": event, "params": params or {}})

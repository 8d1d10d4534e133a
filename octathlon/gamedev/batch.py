"""Generates and judges the games of one experiment. One game's trouble never stops the others."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from playwright.async_api import async_playwright

from agent_manager.calls import ProviderFault, SetupFault
from games import InputError
from octathlon.events import Notice
from octathlon.gamedev import FailureNotice, NoticeListener
from octathlon.gamedev.experiment import next_step, set_aside
from octathlon.gamedev.files import write_json
from octathlon.gamedev.generating.harness import Harness, entrant_of, generate
from octathlon.gamedev.judging.chromium import Chromium
from octathlon.gamedev.judging.judge import TaskChecks, judge


@dataclass(frozen=True, kw_only=True)
class GenerationOptions:
    redo: bool
    """Generate finished games again."""
    attempts: int
    retry_delay: float
    cooldown: float
    """Seconds between the starts of two games."""


@dataclass
class Batch:
    """Works on `jobs` games of `experiment` at once, each job with its own browser."""

    experiment: Path
    jobs: int
    allowed_hosts: Sequence[str]
    graphics: str
    listener: NoticeListener
    unfinished: list[str] = field(default_factory=list)
    _stopped: bool = False
    _next_launch: float = 0

    async def test(self, all_checks: Sequence[TaskChecks]) -> None:
        """Judges the pages that are there, by `all_checks`."""
        await self._work(all_checks, self._judge)

    async def run(self, all_checks: Sequence[TaskChecks], harness: Harness, options: GenerationOptions) -> None:
        """Has `harness` write the pages that `all_checks` still need, as `options` say, and judges each."""
        version = await harness.prepare()

        async def build(checks: TaskChecks, chromium: Chromium) -> None:
            name = checks.task.name
            folder = self.experiment / name
            if next_step(folder, redo=options.redo) == "generate":
                await self._wait_for_cooldown(options.cooldown)
                self.listener(Notice(f"{name}: generating", "note"))
                earlier = set_aside(folder)
                summary = {"game": name, **entrant_of(harness), "harness_version": version}
                summary |= {"isolation": harness.isolation, "earlier_runs": earlier}
                summary |= await generate(checks.task, harness, folder, options.attempts, options.retry_delay)
                write_json(folder / "summary.json", summary)
                if summary["status"] != "OK":
                    self.unfinished.append(name)
                    why = ": ".join(filter(None, [summary["failure_reason"], summary["failure_detail"]]))
                    records = folder / "generation-attempts"
                    self.listener(FailureNotice(f"{name}: no game ({why}); see {records}", "note"))
                    return
            await self._judge(checks, chromium)

        await self._work(all_checks, build)

    async def _work(
        self, all_checks: Sequence[TaskChecks], step: Callable[[TaskChecks, Chromium], Awaitable[None]]
    ) -> None:
        waiting = iter(all_checks)

        async def worker(chromium: Chromium) -> None:
            for checks in waiting:
                if self._stopped:
                    self.unfinished.append(checks.task.name)
                    continue
                try:
                    await step(checks, chromium)
                except (InputError, OSError, ProviderFault, SetupFault) as error:
                    self.unfinished.append(checks.task.name)
                    if not self._stopped:
                        self.listener(Notice(f"{checks.task.name}: {error}", "error"))
                    self._stopped |= isinstance(error, SetupFault)

        async with async_playwright() as playwright, contextlib.AsyncExitStack() as stack:
            browsers = [Chromium(playwright, self.allowed_hosts, self.graphics) for _ in all_checks[: self.jobs]]
            for chromium in browsers:
                stack.push_async_callback(chromium.close)
            if any(checks.suite for checks in all_checks):
                await browsers[0].start()  # A browser that cannot start should say so before anything is paid for.
            async with asyncio.TaskGroup() as workers:
                for chromium in browsers:
                    workers.create_task(worker(chromium))

    async def _judge(self, checks: TaskChecks, chromium: Chromium) -> None:
        summary = await judge(checks, self.experiment / checks.task.name, chromium)
        counts = ((layer.upper(), summary[layer]) for layer in ("l1", "l2"))
        shown = [f"{layer} {count['passed']}/{count['total']}" for layer, count in counts if count["total"] is not None]
        self.listener(Notice(f"{checks.task.name}: {', '.join(shown)}", "note"))

    async def _wait_for_cooldown(self, cooldown: float) -> None:
        turn = max(self._next_launch, time.monotonic())
        self._next_launch = turn + cooldown
        await asyncio.sleep(turn - time.monotonic())

"""Generates and judges games. One game's trouble never stops the others, unless that would leave a model behind."""

import asyncio
import contextlib
import functools
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from playwright.async_api import async_playwright

from agent_manager.calls import ProviderFault, SetupFault
from games import InputError
from octathlon.events import Notice
from octathlon.gamedev import FailureNotice, NoticeListener
from octathlon.gamedev.files import LAYERS, Record
from octathlon.gamedev.generating.harness import begin, generate
from octathlon.gamedev.judging.chromium import Chromium
from octathlon.gamedev.judging.judge import TaskChecks, judge
from octathlon.gamedev.pack import BuildTask
from octathlon.gamedev.plan import BuildPlan, GenerationOptions, PlannedGame, Rounds
from octathlon.gamedev.provenance import tying_verdicts
from octathlon.gamedev.reporting.scores import BuildResult
from octathlon.gamedev.spending import ATTEMPTS
from octathlon.runner.budget import Budget

_Job = Callable[[Chromium], Awaitable[None]]


@dataclass
class Batch:
    """Works on `jobs` games at once, each job with its own browser."""

    checks: Mapping[BuildTask, TaskChecks]
    jobs: int
    allowed_hosts: Sequence[str]
    graphics: str
    listener: NoticeListener
    done: set[Path] = field(default_factory=set)
    """The folders of the games that came to a result."""
    _stopped: bool = False
    _next_launch: float = 0

    async def test(self, games: Sequence[tuple[BuildTask, Path, str]]) -> None:
        """Judges the page of each task, folder and label in `games`."""

        async def jobs() -> AsyncIterator[_Job]:
            for task, folder, label in games:
                yield functools.partial(self._judge, task, folder, label)

        await self._work(jobs())

    async def run(self, plan: BuildPlan, rounds: Rounds, pack_name: str, options: GenerationOptions) -> None:
        """Judges the pages of `plan` that need it. Then builds and judges what `rounds` pays for, as `options` say."""
        facts = {id(one): {"pack": pack_name, "harness_version": await one.prepare()} for one in plan.harnesses}

        async def build(game: PlannedGame, chromium: Chromium) -> None:
            summary: Record = {}
            with self._reporting(game.label):
                summary = await self._generate(game, facts[id(game.harness)], rounds.budget, options)
            rounds.settle(game, summary)
            if summary.get("status") == "OK":
                await self._judge(game.task, game.folder, game.label, chromium)

        async def jobs() -> AsyncIterator[_Job]:
            for game in plan.games:
                if game.step == "judge":
                    yield functools.partial(self._judge, game.task, game.folder, game.label)
            async for game in rounds.affordable():
                yield functools.partial(build, game)

        await self._work(jobs())

    async def _generate(self, game: PlannedGame, facts: Record, budget: Budget, options: GenerationOptions) -> Record:
        """The game's summary, which is empty if the batch has stopped."""
        if not self._stopped:
            await self._wait_for_cooldown(options.cooldown)
        if self._stopped:
            return {}
        self.listener(Notice(f"{game.label}: generating", "note"))
        entry = game.task, game.harness, game.folder
        summary = begin(*entry, facts, redo=options.redo)
        summary = await generate(*entry, summary, budget, options.attempts, options.retry_delay)
        if summary["status"] != "OK":
            self.done.add(game.folder)
            why = ": ".join(filter(None, [summary["failure_reason"], summary["failure_detail"]]))
            self.listener(FailureNotice(f"{game.label}: no game ({why}); see {game.folder / ATTEMPTS}", "note"))
        return summary

    async def _work(self, jobs: AsyncIterator[_Job]) -> None:
        turn = asyncio.Lock()

        async def worker(chromium: Chromium) -> None:
            while True:
                async with turn:
                    job = await anext(jobs, None)
                if job is None:
                    return
                await job(chromium)

        async with async_playwright() as playwright, contextlib.AsyncExitStack() as stack:
            browsers = [Chromium(playwright, self.allowed_hosts, self.graphics) for _ in range(self.jobs)]
            for chromium in browsers:
                stack.push_async_callback(chromium.close)
            if any(checks.suite for checks in self.checks.values()):
                await browsers[0].start()  # A browser that cannot start should say so before anything is paid for.
            async with asyncio.TaskGroup() as workers:
                for chromium in browsers:
                    workers.create_task(worker(chromium))

    async def _judge(self, task: BuildTask, folder: Path, label: str, chromium: Chromium) -> None:
        checks = self.checks[task]
        layers = [layer for layer, given in zip(LAYERS, (checks.static, checks.suite), strict=True) if given]
        with self._reporting(label):
            with tying_verdicts(task, folder, layers):
                summary = await judge(checks, folder, chromium)
            self.done.add(folder)
            counts = ((layer.upper(), summary[layer]) for layer in LAYERS)
            shown = [
                f"{name} {count['passed']}/{count['total']}" for name, count in counts if count["total"] is not None
            ]
            if (graded := BuildResult.read(folder).graded) is not None:
                shown.append(f"graded {100 * graded:.1f}")
            self.listener(Notice(f"{label}: {', '.join(shown)}", "note"))

    @contextlib.contextmanager
    def _reporting(self, label: str) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError, ProviderFault, SetupFault) as error:
            if not self._stopped:
                self.listener(Notice(f"{label}: {error}", "error"))
            self._stopped |= isinstance(error, SetupFault)

    async def _wait_for_cooldown(self, cooldown: float) -> None:
        turn = max(self._next_launch, time.monotonic())
        self._next_launch = turn + cooldown
        await asyncio.sleep(turn - time.monotonic())

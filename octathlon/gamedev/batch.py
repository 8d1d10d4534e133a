"""Generates and judges the games of one experiment. One game's trouble never stops the others."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from playwright.async_api import async_playwright

from agent_manager.calls import ProviderFault, SetupFault
from games import InputError
from games._common.errors import brief
from octathlon.cli.console import fail, say
from octathlon.gamedev.chromium import Chromium
from octathlon.gamedev.files import Record, read_if_there, write_json
from octathlon.gamedev.generation import generate
from octathlon.gamedev.harness import Harness
from octathlon.gamedev.judging import Exam, judge

_REPLACED = ".replaced"


def next_step(folder: Path, *, redo: bool = False) -> str:
    if redo or not (folder / "index.html").is_file():
        return "generate"
    return "skip" if read_if_there(folder / "summary.json").get("evaluation_status") == "completed" else "judge"


def identity(harness: Harness) -> Record:
    return {"harness": harness.name, "model": harness.model, "settings": harness.settings()}


def require_same_entrant(experiment: Path, harness: Harness, replacing: Sequence[str]) -> None:
    for path in sorted(experiment.glob("*/summary.json")):
        summary = {} if path.parent.name in replacing else read_if_there(path)
        for key, value in identity(harness).items():
            if summary.get(key) not in (None, value):
                raise InputError(
                    f"{path}: was made with the {key} {brief(summary[key], 200)}, not {brief(value, 200)}. "
                    "Use another --exp-id."
                )


@dataclass
class Batch:
    experiment: Path
    jobs: int
    allowed_hosts: Sequence[str]
    graphics: str
    unfinished: list[str] = field(default_factory=list)
    _stopped: bool = False
    _next_launch: float = 0

    async def test(self, exams: Sequence[Exam]) -> None:
        await self._work(exams, self._judge)

    async def run(
        self, exams: Sequence[Exam], harness: Harness, *, redo: bool, attempts: int, retry_delay: float, cooldown: float
    ) -> None:
        version = await harness.prepare()

        async def build(exam: Exam, chromium: Chromium) -> None:
            name = exam.task.name
            folder = self.experiment / name
            if next_step(folder, redo=redo) == "generate":
                await self._take_turn(cooldown)
                say(f"{name}: generating")
                earlier = _set_aside(folder)
                summary = {"game": name, **identity(harness), "harness_version": version}
                summary |= {"isolation": harness.isolation, "earlier_runs": earlier}
                summary |= await generate(exam.task, harness, folder, attempts, retry_delay)
                write_json(folder / "summary.json", summary)
                if summary["status"] != "OK":
                    self.unfinished.append(name)
                    why = ": ".join(filter(None, [summary["failure_reason"], summary["failure_detail"]]))
                    say(f"{name}: no game ({why}); see {folder / 'generation-attempts'}", "red")
                    return
            await self._judge(exam, chromium)

        await self._work(exams, build)

    async def _work(self, exams: Sequence[Exam], step: Callable[[Exam, Chromium], Awaitable[None]]) -> None:
        waiting = iter(exams)

        async def worker(chromium: Chromium) -> None:
            for exam in waiting:
                if self._stopped:
                    self.unfinished.append(exam.task.name)
                    continue
                try:
                    await step(exam, chromium)
                except (InputError, OSError, ProviderFault, SetupFault) as error:
                    self.unfinished.append(exam.task.name)
                    if not self._stopped:
                        fail(f"{exam.task.name}: {error}")
                    self._stopped |= isinstance(error, SetupFault)

        async with async_playwright() as playwright, contextlib.AsyncExitStack() as stack:
            browsers = [Chromium(playwright, self.allowed_hosts, self.graphics) for _ in exams[: self.jobs]]
            for chromium in browsers:
                stack.push_async_callback(chromium.close)
            if any(exam.suite for exam in exams):
                await browsers[0].start()  # A browser that cannot start should say so before anything is paid for.
            async with asyncio.TaskGroup() as workers:
                for chromium in browsers:
                    workers.create_task(worker(chromium))

    async def _judge(self, exam: Exam, chromium: Chromium) -> None:
        summary = await judge(exam, self.experiment / exam.task.name, chromium)
        counts = ((layer.upper(), summary[layer]) for layer in ("l1", "l2"))
        shown = [f"{layer} {count['passed']}/{count['total']}" for layer, count in counts if count["total"] is not None]
        say(f"{exam.task.name}: {', '.join(shown)}")

    async def _take_turn(self, cooldown: float) -> None:
        turn = max(self._next_launch, time.monotonic())
        self._next_launch = turn + cooldown
        await asyncio.sleep(turn - time.monotonic())


def _set_aside(folder: Path) -> int:
    """What was paid for is kept. Returns how many earlier runs of this game came to a result."""
    shelf = folder.parent / _REPLACED / folder.name
    if folder.exists():
        shelf.mkdir(parents=True, exist_ok=True)
        folder.rename(next(shelf / str(n) for n in itertools.count(1) if not (shelf / str(n)).exists()))
    return len(list(shelf.glob("*/generation.json")))

"""Grades saved matches on the runner's workers. Grades are saved match by match, so a second run does the rest."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent_eval.grading.players import GradedSeat, graded_seats
from agent_eval.grading.saved import SUFFIX, MatchGrades, read_grades
from agent_eval.records.conditions import Identity, identity, names_in
from agent_eval.records.files import read_trajectory
from agent_eval.records.trajectory import Summary, Trajectory
from games import InputError
from games._common.errors import unknown
from games._common.settings import fold
from games._common.wording import counted
from octathlon.events import PROGRESS_SECONDS, Listener, Progress
from octathlon.files import replace_file
from octathlon.grading.one_match import grade_seats, method_for
from octathlon.match.expert_seat import Compute
from octathlon.match.messages import Halted
from octathlon.match.repeating import NotReplayable
from octathlon.processes import default_workers
from octathlon.reports.transcript import transcript
from octathlon.runner import ray_cluster
from octathlon.runner.compute import computed
from octathlon.runner.link import LinkLost
from octathlon.runner.workers import ChildProcess, RemoteWorkers


@dataclass(frozen=True)
class GradeOptions:
    players: Sequence[str] = ()
    """With none, the models and people in each match, or else its evaluated players."""
    games: Sequence[str] = ()
    effort: float = 1.0
    workers: int | None = None
    ray_address: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.effort, int | float) or not 1 <= self.effort <= 100:
            raise InputError(f"--effort: needs a number from 1 to 100, not {self.effort!r}.")
        if self.workers is not None and (not isinstance(self.workers, int) or not 1 <= self.workers <= 256):
            raise InputError(f"--workers: needs a whole number from 1 to 256, not {self.workers!r}.")


@dataclass
class GradingReport:
    wanted: dict[str, list[int]]
    """The seats asked for, by match id."""
    grades: dict[str, MatchGrades]
    """All that is saved, by match id."""
    fresh: int = 0
    """Matches graded in this run."""
    left_out: Counter[str] = field(default_factory=Counter)
    """Matches that cannot be graded, by the reason."""
    failures: list[str] = field(default_factory=list)
    seats: list[GradedSeat] = field(default_factory=list)
    """Those asked for that have grades."""

    @property
    def notes(self) -> list[str]:
        return [f"left out {counted(n, 'match')}: {why.removesuffix('.')}." for why, n in self.left_out.items()]


async def grade(
    summaries: Sequence[Summary], paths: Mapping[str, Path], options: GradeOptions, listener: Listener
) -> GradingReport:
    """`paths` holds each match's trajectory by its id."""
    saved = {summary.match_id: read_grades(paths[summary.match_id], summary) for summary in summaries}
    report = GradingReport(_wanted(summaries, options), saved)
    if missing := _missing(summaries, report, options.effort):
        await _grade_all(
            [(paths[match_id], saved[match_id], seats) for match_id, seats in missing], options, report, listener
        )
    seats = graded_seats(summaries, report.grades)
    report.seats = [one for one in seats if one.seat in report.wanted.get(one.summary.match_id, ())]
    return report


async def _grade_all(
    jobs: Sequence[tuple[Path, MatchGrades, list[int]]],
    options: GradeOptions,
    report: GradingReport,
    listener: Listener,
) -> None:
    total, started, waiting = len(report.wanted) - report.left_out.total(), time.monotonic(), iter(jobs)
    done = total - len(jobs)

    async def work(call: Compute) -> None:
        nonlocal done
        for path, grades, seats in waiting:
            await _grade_one(call, path, grades, seats, options.effort, report)
            done += 1

    async with _workers(options, len(jobs)) as (call, size):
        tasks = [asyncio.create_task(work(call)) for _ in range(size)]
        busy = set(tasks)
        try:
            while busy:
                listener(Progress(done, total, len(busy), time.monotonic() - started, 0.0, None, 0, ()))
                ended, busy = await asyncio.wait(busy, timeout=PROGRESS_SECONDS)
                await asyncio.gather(*ended)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            listener(Progress(done, total, 0, time.monotonic() - started, 0.0, None, 0, (), ended=True))


def _wanted(summaries: Sequence[Summary], options: GradeOptions) -> dict[str, list[int]]:
    """A label names every set-up of that label."""
    names, _ = names_in(summaries)
    labels = {*names.values(), *(label for label, _ in names)}
    for noun, given, known in (
        ("player", options.players, labels),
        ("game", options.games, {s.game for s in summaries}),
    ):
        for name in given:
            if fold(name) not in map(fold, known):
                raise unknown(noun, name, sorted(known))
    players, wanted = set(map(fold, options.players)), {}
    for summary in summaries:
        seats = _named(summary, players, names) if players else _usual(summary)
        if seats and (not options.games or fold(summary.game) in map(fold, options.games)):
            wanted[summary.match_id] = seats
    return wanted


def _named(summary: Summary, players: set[str], names: Mapping[Identity, str]) -> list[int]:
    entrants = [seat.entrant for seat in summary.seats]
    return [n for n, one in enumerate(entrants) if players & {fold(one.label), fold(names[identity(one)])}]


def _usual(summary: Summary) -> list[int]:
    unscripted = [n for n, seat in enumerate(summary.seats) if seat.entrant.kind != "scripted"]
    return unscripted or [n for n, seat in enumerate(summary.seats) if seat.evaluated]


def _missing(summaries: Sequence[Summary], report: GradingReport, effort: float) -> list[tuple[str, list[int]]]:
    """The seats that have no grades yet, or older or rougher ones."""
    found = []
    for summary in summaries:
        saved, wanted = report.grades[summary.match_id].seats, report.wanted.get(summary.match_id, [])
        try:
            method = method_for(summary) if wanted else None
        except NotReplayable as reason:
            report.left_out.update([str(reason)] * (not saved.keys() >= {*wanted}))
            continue
        if seats := [s for s in wanted if s not in saved or saved[s].method != method or saved[s].effort < effort]:
            found.append((summary.match_id, seats))
    return found


async def _grade_one(
    call: Compute, path: Path, grades: MatchGrades, seats: list[int], effort: float, report: GradingReport
) -> None:
    try:
        trajectory = read_trajectory(path)
        found = await call(grade_seats, _moves_only(trajectory), seats, effort)
    except InputError as error:
        report.left_out[str(error)] += 1
    except Halted as halt:
        if halt.cause == "setup":
            raise InputError(f"{halt.message}.") from None
        report.failures.append(f"{path}: {halt.message}\n{halt.detail}".strip())
    except LinkLost:
        report.failures.append(f"{path}: the worker that was grading it died.")
    else:
        if isinstance(found, NotReplayable):
            report.left_out[str(found)] += 1
            return
        grades.seats |= found
        if (log := path.with_suffix(".log")).exists():
            replace_file(log, "\n".join([*transcript(trajectory, prompts=True, grades=grades), ""]).encode())
        replace_file(path.with_suffix(SUFFIX), grades.model_dump_json().encode())
        report.fresh += 1


def _moves_only(trajectory: Trajectory) -> Trajectory:
    steps = [step.model_copy(update={"calls": []}) for step in trajectory.steps]
    return Trajectory(summary=trajectory.summary, system_prompts=[], steps=steps, frames=[])


@contextlib.asynccontextmanager
async def _workers(options: GradeOptions, matches: int) -> AsyncIterator[tuple[Compute, int]]:
    """A way to call a function on a worker, and how many there are. A single local one is this process."""
    with contextlib.ExitStack() as stack:
        cores = default_workers()
        if options.ray_address:
            cores = stack.enter_context(ray_cluster.connected(options.ray_address))
        size = min(options.workers or cores, matches)
        if size == 1 and not options.ray_address:
            yield computed, size
            return
        workers = RemoteWorkers(None, size, ray_cluster.RayActor if options.ray_address else ChildProcess)
        try:
            yield workers.compute, size
        finally:
            await workers.close()

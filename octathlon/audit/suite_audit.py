"""Audits the scenes that a suite has for some games, and tabulates each."""

import contextlib
import os
import time
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field

from agent_eval.intervals import Interval
from agent_eval.scores.rubric import Rubric
from games import InputError
from games.game import AnyGame
from octathlon.audit.policies import Policy
from octathlon.audit.scene_audit import AuditRow, SceneAudit
from octathlon.audit.scene_play import ScenePlay
from octathlon.events import Listener, Progress
from octathlon.reports.tables import Cell, DataTable
from octathlon.runner.compute import ComputePool
from octathlon.tasks.suites import Suite, SuiteScene
from octathlon.tasks.task import Overrides, Task, require_known

DEFAULT_BUDGET = 2_000
EXTERNAL_BUDGET = 100
"""Matches on an outside engine take seconds each."""
_MOST_WORKERS_BY_DEFAULT = 8


@dataclass(frozen=True)
class AuditOptions:
    budget: int | None = None
    """Matches for each scene's search."""
    seeds: int = 20
    """Fresh seeds on which the finds are measured."""
    seed: int = 0
    opponent: str = "bot"
    latency: float | None = None
    workers: int | None = None
    overrides: Overrides = field(default_factory=Overrides)


@dataclass(frozen=True)
class SceneReport:
    task: Task
    latency: float | None
    searched: int
    seeds: int
    rows: list[AuditRow]

    @property
    def winners(self) -> list[AuditRow]:
        """The cheap policies that take clearly more than half from `bot`."""
        return [row for row in self.rows if row.name not in ("bot", "expert") and row.against_bot.low > 0.5]


async def audit(
    chosen: Sequence[type[AnyGame]], suite: Suite, rubric: Rubric, options: AuditOptions, listener: Listener
) -> AsyncGenerator[SceneReport]:
    """A game that the suite lacks, such as a plug-in, is played on its default settings."""
    require_known(options.overrides.settings, chosen)
    scenes = [scene for game in chosen for scene in _scenes(suite, game, options.latency)]
    pool = ComputePool(options.workers or min(os.cpu_count() or 1, _MOST_WORKERS_BY_DEFAULT))
    started, done, total = time.monotonic(), 0, 0

    def count() -> None:
        nonlocal done
        done += 1
        listener(Progress(done, max(done, total), 0, time.monotonic() - started, 0.0, None, 0, ()))

    plays = [ScenePlay(suite, scene, options.overrides, pool.call, count) for scene in scenes]
    for play in plays:
        play.scene.game_type.require_engine(play.example.settings)
        if not play.player(options.opponent).script:
            raise InputError(f"--opponent: an audit calls no model. Name a scripted player, not {options.opponent}.")
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(pool.close)
        for play in plays:
            stack.push_async_callback(play.close)
            done, total = 0, options.budget or (EXTERNAL_BUDGET if play.example.table.external else DEFAULT_BUDGET)
            scene_audit = SceneAudit(play, rubric, options.opponent, options.seed)
            finds = await scene_audit.search(total)
            searched, rows = play.played, await scene_audit.measure(finds, options.seeds)
            listener(Progress(done, done, 0, time.monotonic() - started, 0.0, None, 0, (), ended=True))
            yield SceneReport(play.example, play.example.players[0].latency, searched, options.seeds, rows)


def report_table(report: SceneReport) -> DataTable:
    table = report.task.table
    one_seat = len(table.positions) == 1
    rows: list[list[Cell]] = []
    for row in report.rows:
        results = [*_percent(row.against_bot), *_percent(row.against_expert), *[f"{row.outcomes:.0%}"] * one_seat]
        rows.append([row.name, *results, *_cells(row.score, "")])
    columns = ["Player", "From bot", "95%", "From expert", "95%", *["Wins"] * one_seat, "Score", "95%"]
    notes = [f"{row.name}: {row.who}." for row in report.rows if isinstance(row.who, Policy) and "best" in row.name]
    notes.append(f"The search played {report.searched:,} matches. These figures are from {report.seeds} other seeds.")
    if one_seat:
        notes.append("Each plays a seed alone, and the higher game score takes the point.")
    names = ", ".join(row.name for row in report.winners)
    notes.append(f"Clearly beats bot: {names}." if names else "No cheap policy clearly beats bot.")
    details = [report.task.game + " (simulator)" * table.simulated, table.scene]
    details += [] if report.latency is None else [f"{report.latency:g} s latency"]
    return DataTable(", ".join(details), columns, rows, notes)


def _scenes(suite: Suite, game: type[AnyGame], latency: float | None) -> list[SuiteScene]:
    scenes = [scene for scene in suite.scenes if scene.game_type is game] or [SuiteScene(game=game.name, seeds=1)]
    return scenes if latency is None else [scene.model_copy(update={"latency": latency}) for scene in scenes]


def _percent(points: Interval | None) -> list[str]:
    return _cells(points and Interval(*(100 * end for end in points)), "%")


def _cells(found: Interval | None, unit: str) -> list[str]:
    return ["-", "-"] if found is None else [f"{found.mean:.0f}{unit}", f"{found.low:.0f} to {found.high:.0f}"]

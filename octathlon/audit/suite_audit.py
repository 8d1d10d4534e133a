"""Audits the scenes that a suite has for some games, and tabulates each."""

import contextlib
import math
import time
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from agent_eval.intervals import Interval, in_percent
from agent_eval.scores.rubric import Rubric
from agent_eval.social.gains import MEASURES
from games import InputError
from games.game import AnyGame
from games.players import EXPERT, scripted_name
from octathlon.audit.policies import Policy
from octathlon.audit.scene_audit import AuditRow, SceneAudit
from octathlon.audit.scene_play import ScenePlay
from octathlon.audit.seat_audit import ScaledMeasure, SeatAudit, SeatAuditRow
from octathlon.events import Listener, Progress
from octathlon.processes import default_workers
from octathlon.reports.tables import Cell, DataTable, interval_cells
from octathlon.runner.compute import ComputePool
from octathlon.tasks.suites import Suite, SuiteScene, is_scene_of, load_rubric
from octathlon.tasks.task import Overrides, Task, require_known

DEFAULT_BUDGET = 2_000
EXTERNAL_BUDGET = 100
"""Matches on an outside engine take seconds each."""
SAFE_GAP = 20
"""A cheap policy should stay so many points below `bot`, from `random` at 0 to `expert` at 100."""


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
    rows: Sequence[AuditRow | SeatAuditRow]
    rubric: str

    @property
    def winners(self) -> list[AuditRow | SeatAuditRow]:
        """The cheap policies that take clearly more than half from `bot` or, in one seat, pass it on any measure."""
        return [row for row in self.rows if row.name not in ("bot", "expert") and row.beats_bot]


async def audit(
    chosen: Sequence[type[AnyGame]], suite: Suite, rubric: Rubric, options: AuditOptions, listener: Listener
) -> AsyncGenerator[SceneReport]:
    """A game that the suite lacks, such as a plug-in, is played on its default settings."""
    require_known(options.overrides.settings, chosen)
    scenes = [scene for game in chosen for scene in _scenes(suite, game, options.latency)]
    pool = ComputePool(options.workers or default_workers())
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
        for name in [play.scene.among] if play.scene.among else play.opponents:
            if not scripted_name(play.scene.game_type, name.partition("@")[0]):
                raise InputError(f"{suite.name}: an audit calls no model. Seat a scripted player in place of {name}.")
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(pool.close)
        for play in plays:
            stack.push_async_callback(play.close)
            done, total = 0, options.budget or (EXTERNAL_BUDGET if play.example.table.external else DEFAULT_BUDGET)
            fitting = _rubric_that_scores(play, rubric, options.overrides)
            scene_audit = (
                SeatAudit(play, options.seed)
                if play.scene.among
                else SceneAudit(play, fitting, options.opponent, options.seed)
            )
            finds = await scene_audit.search(total)
            searched, rows = play.played, await scene_audit.measure(finds, options.seeds)
            listener(Progress(done, done, 0, time.monotonic() - started, 0.0, None, 0, (), ended=True))
            yield SceneReport(
                play.example, play.example.players[0].latency, searched, options.seeds, rows, fitting.name
            )


def _rubric_that_scores(play: ScenePlay, rubric: Rubric, overrides: Overrides) -> Rubric:
    """`v1` needs no anchors, so it serves a plug-in or a changed scene."""
    task = next(play.suite.tasks(play.scene, play.player("bot"), overrides))
    return load_rubric("v1") if rubric.scenes and not any(is_scene_of(s, task) for s in rubric.scenes) else rubric


def report_tables(report: SceneReport) -> list[DataTable]:
    if not report.task.filler:
        return [report_table(report)]
    rows = [row for row in report.rows if isinstance(row, SeatAuditRow)]
    *others, last = (_measure_table(report, rows, m) for m in MEASURES if m in rows[0].measures)
    return [*others, replace(last, notes=[*last.notes, *_notes(report)])]


def _measure_table(report: SceneReport, rows: Sequence[SeatAuditRow], name: str) -> DataTable:
    found = {row.name: row.measures[name] for row in rows}
    top = EXPERT if EXPERT in found else "bot"
    cells: list[list[Cell]] = [
        [player, f"{one.mean:z.3f}", *interval_cells(one.scaled, "z.0f"), *interval_cells(one.from_bot, "z.0f")]
        for player, one in found.items()
    ]
    title = f"{_title(report)}: {name}, with random at 0 and {top} at 100"
    return DataTable(title, ["Player", "Mean", "Scaled", "95%", "From bot", "95%"], cells, [_verdict(found, top)])


def _verdict(found: Mapping[str, ScaledMeasure], top: str) -> str:
    gaps = {player: one.from_bot for player, one in found.items() if one.from_bot and player not in ("bot", EXPERT)}
    if not gaps or math.isinf(gaps["random"].low):
        return f"On these seeds {top} is not clearly above random, so the scale is unsure. Ask for more --seeds."
    if near := [player for player, gap in gaps.items() if gap.mean > -SAFE_GAP]:
        return f"Less than {SAFE_GAP} below bot: {', '.join(near)}."
    unsure = [player for player, gap in gaps.items() if gap.high > -SAFE_GAP]
    doubt = f", but not beyond doubt for {', '.join(unsure)}" if unsure else ""
    return f"All cheap policies are at least {SAFE_GAP} below bot{doubt}."


def report_table(report: SceneReport) -> DataTable:
    one_seat = len(report.task.table.positions) == 1
    rows: list[list[Cell]] = []
    for row in (row for row in report.rows if isinstance(row, AuditRow)):
        results = [*_percent(row.against_bot), *_percent(row.against_expert), *[f"{row.outcomes:.0%}"] * one_seat]
        rows.append([row.name, *results, *interval_cells(row.score, "z.0f")])
    columns = [
        "Player",
        "From bot",
        "95%",
        "From expert",
        "95%",
        *["Wins"] * one_seat,
        f"Score ({report.rubric})",
        "95%",
    ]
    return DataTable(_title(report), columns, rows, _notes(report))


def _notes(report: SceneReport) -> list[str]:
    notes = [f"{row.name}: {row.who}." for row in report.rows if isinstance(row.who, Policy) and "best" in row.name]
    notes.append(f"The search played {report.searched:,} matches. These figures are from {report.seeds} other seeds.")
    if len(report.task.table.positions) == 1:
        notes.append("Each plays a seed alone, and the higher game score takes the point.")
    names = ", ".join(row.name for row in report.winners)
    notes.append(f"Clearly beats bot: {names}." if names else "No cheap policy clearly beats bot.")
    return notes


def _title(report: SceneReport) -> str:
    table, filler = report.task.table, report.task.filler
    details = [report.task.game + " (simulator)" * table.simulated, table.scene]
    details += [] if report.latency is None else [f"{report.latency:g} s latency"]
    return ", ".join(details + ([f"among {filler.label}"] if filler else []))


def _scenes(suite: Suite, game: type[AnyGame], latency: float | None) -> list[SuiteScene]:
    scenes = [scene for scene in suite.scenes if scene.game_type is game] or [SuiteScene(game=game.name, seeds=1)]
    return scenes if latency is None else [scene.model_copy(update={"latency": latency}) for scene in scenes]


def _percent(points: Interval | None) -> list[str]:
    return interval_cells(points and in_percent(points), "z.0f", "%")

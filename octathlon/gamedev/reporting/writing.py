"""Writes the reports on one or more experiments."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from octathlon.files import replace_file
from octathlon.gamedev.experiment import SUMMARIES, experiments_having
from octathlon.gamedev.pack import BuildTask, Pack
from octathlon.gamedev.reporting.comparison import comparisons
from octathlon.gamedev.reporting.report import ExperimentReport
from octathlon.gamedev.reporting.scores import BuildResult
from octathlon.reports.tables import DataTable


@dataclass(frozen=True)
class BuildReport:
    path: Path
    tables: Sequence[DataTable]
    """The chief ones."""


def write_reports(pack: Pack, tasks: Sequence[BuildTask], root: Path, experiments: Sequence[Path]) -> BuildReport:
    """On `tasks` of `pack`, in each of `experiments`. If there are several, their comparison goes in `root`."""
    reports = [ExperimentReport(pack, tasks, experiment) for experiment in experiments]
    for report in reports:
        report.write()
    if len(reports) == 1:
        tables = [report.each_game(), report.performance(), report.resources(), report.requests()]
        return BuildReport(report.path, [table for table in tables if table.rows])
    games = (BuildResult.read(experiment / task.name) for experiment in experiments for task in tasks)
    tables = [comparison.table() for comparison in comparisons(game for game in games if game.summary)]
    path = root / report.path.name.replace("report", "comparison")
    replace_file(path, "\n".join(table.markdown() for table in tables).encode(errors="replace"))
    return BuildReport(path, tables)


def report_games(pack: Pack, tasks: Sequence[BuildTask], root: Path) -> BuildReport:
    """On `tasks` of `pack`, in every experiment in or below `root`. It is an error if there is no result."""
    return write_reports(pack, tasks, root, list(experiments_having(SUMMARIES, tasks, root)))

"""GameASG-Bench's scores, from an experiment's saved files alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from octathlon.gamedev.files import LEVELS, STATUSES, Record, applicable, passes, read_if_there
from octathlon.gamedev.pack import BuildTask
from octathlon.gamedev.usage import is_amount, listed_cost


@dataclass(frozen=True)
class BuildResult:
    """What was saved for one task."""

    task: BuildTask
    folder: Path
    summary: Record
    behaviour: Record

    @classmethod
    def read(cls, task: BuildTask, experiment: Path) -> "BuildResult":
        folder = experiment / task.name
        summary = read_if_there(folder / "summary.json") or read_if_there(folder / "summary-test.json")
        return cls(task, folder, summary, read_if_there(folder / "report-l2.json"))

    @property
    def status(self) -> str:
        return str(self.summary.get("status", "TEST_ONLY")) if self.summary else "MISSING"

    @property
    def delivered(self) -> bool:
        return self.status in ("OK", "TEST_ONLY")

    def counts(self, layer: str) -> tuple[int, int] | None:
        given = self.summary.get(layer)
        if not isinstance(given, dict) or not (is_amount(given.get("passed")) and is_amount(given.get("total"))):
            return None
        return (given["passed"], given["total"]) if given["passed"] <= given["total"] else None

    def checks(self, *levels: str) -> list[Record]:
        """The L2 checks that apply; none if any verdict is malformed."""
        results = self.behaviour.get("checks")
        if not isinstance(results, list) or not all(map(_is_verdict, results)):
            return []
        return [result for result in applicable(results) if result["level"] in (levels or LEVELS)]

    @property
    def l1(self) -> float | None:
        passed, total = self.counts("l1") or (0, 0)
        return 100 * passed / total if total else None

    @property
    def evaluated(self) -> bool:
        finished = self.delivered and self.summary.get("evaluation_status") in (None, "completed")
        return finished and self.l1 is not None and self.counts("l2") is not None and bool(self.checks())

    @property
    def strict_success(self) -> bool:
        required = [self.checks("P0"), self.checks("P1")]
        met = all(checks and passes(checks) == len(checks) for checks in required)
        return self.evaluated and self.status == "OK" and self.l1 == 100 and met

    @property
    def kilobytes(self) -> float | None:
        page = self.folder / "index.html"
        size = self.summary.get("file_size", page.stat().st_size if page.is_file() else None)
        return size / 1024 if self.delivered and is_amount(size) else None

    def kilotokens(self, *fields: str) -> float | None:
        counts = [self.summary.get(field, -1) for field in fields]
        return sum(counts) / 1000 if self._usage_complete and all(map(is_amount, counts)) else None

    @property
    def cost(self) -> float | None:
        if not self._usage_complete:
            return None
        if is_amount(self.summary.get("cost_usd")):
            return float(self.summary["cost_usd"])
        return listed_cost(str(self.summary.get("model") or ""), self.summary)

    @property
    def _usage_complete(self) -> bool:
        generation = self.summary.get("generation")
        return not (isinstance(generation, dict) and generation.get("usage_complete") is False)


def _is_verdict(result: object) -> bool:
    return isinstance(result, dict) and result.get("level") in LEVELS and result.get("status") in STATUSES


def mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def pass_rates(games: Sequence[BuildResult]) -> list[float | None]:
    """L1 and L2 as means over the evaluated games, then each L2 level pooled across them."""
    evaluated = [game for game in games if game.evaluated]
    pooled = [[check for game in evaluated for check in game.checks(level)] for level in LEVELS]
    means = [mean([game.l1 for game in evaluated]), mean([_rate(game.checks()) for game in evaluated])]
    return [*means, *map(_rate, pooled)]


def _rate(checks: Sequence[Record]) -> float | None:
    return 100 * passes(checks) / len(checks) if checks else None

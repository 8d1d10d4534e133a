"""GameASG-Bench's scores, from an experiment's saved files alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agent_eval.intervals import known_mean
from agent_eval.records.trajectory import digest
from octathlon.gamedev.experiment import blamed_wrongly, game_spend, runs_of
from octathlon.gamedev.files import LEVELS, STATUSES, Record, applicable, passes, read_if_there, static_results, within
from octathlon.gamedev.provenance import Provenance
from octathlon.gamedev.usage import is_amount
from octathlon.store.spending import Spend

_ENDED = ("OK", "GEN_FAIL")


@dataclass(frozen=True)
class BuildResult:
    """What was saved for one task."""

    folder: Path
    summary: Record
    behaviour: Record
    provenance: Provenance

    @classmethod
    def read(cls, folder: Path) -> "BuildResult":
        summary = read_if_there(folder / "summary.json") or read_if_there(folder / "summary-test.json")
        return cls(folder, summary, read_if_there(folder / "report-l2.json"), Provenance.of(summary, folder))

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def status(self) -> str:
        if self.provenance.edited:
            return "EDITED"
        if self.summary.get("status") == "GEN_FAIL" and blamed_wrongly(self.summary):
            return "UNFINISHED"
        return str(self.summary.get("status", "TEST_ONLY")) if self.summary else "MISSING"

    @property
    def delivered(self) -> bool:
        return self.status in ("OK", "TEST_ONLY", "EDITED")

    @property
    def judged(self) -> bool:
        """It has a verdict, and on the page that is there now."""
        completed = self.summary.get("evaluation_status") in (None, "completed")
        return self.delivered and completed and not self.provenance.outdated

    @property
    def finished(self) -> bool:
        return self.judged or self.status in ("GEN_FAIL", "EDITED")

    @cached_property
    def version(self) -> dict[str, str]:
        """The hashes of its task's documents, checks and cases. Results pool only where these agree."""
        cases = [check["cases_sha256"] for check in self.checks() if "cases_sha256" in check]
        found = self.provenance.version | ({"cases": digest(cases, 64)} if cases else {})
        return {part: sha256 for part, sha256 in found.items() if self.judged or part == "documents"}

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
        return self.judged and self.l1 is not None and self.counts("l2") is not None and bool(self.checks())

    @property
    def graded(self) -> float | None:
        """The share of its oracle's cases that the page got right, if its task has an oracle."""
        return _share(within(self.behaviour, "summary").get("graded_score")) if self.evaluated else None

    @property
    def score(self) -> float:
        """From 0 to 1: the graded score, or else L2's pass rate. A game that the model did not deliver has 0."""
        if not self.evaluated or self.status == "EDITED":
            return 0.0
        return passes(self.checks()) / len(self.checks()) if self.graded is None else self.graded

    def verdicts(self) -> list[Record]:
        """Every check of both layers, each with its `layer`, its `why`, and its `score` if it is graded."""
        static = static_results(read_if_there(self.folder / "report-l1.json"))
        layers = (("L1", static), ("L2", self.checks())) if self.delivered else ()
        return [
            check | {"layer": layer, "why": _why(check), "score": _share(check.get("score"))}
            for layer, checks in layers
            for check in checks
        ]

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

    def tokens(self, *fields: str) -> float | None:
        """In every run that came to a result, replaced ones too."""
        runs = [run for _, run in runs_of(self.folder, self.summary.get("model")) if run.get("status") in _ENDED]
        counts = [run.get(field, -1) for run in runs for field in fields]
        complete = all(within(run, "generation").get("usage_complete") is not False for run in runs)
        return sum(counts) if runs and complete and all(map(is_amount, counts)) else None

    @cached_property
    def spend(self) -> Spend:
        """Of every run, replaced and unfinished ones too."""
        return game_spend(self.folder, self.summary.get("model"))

    @property
    def cost(self) -> float | None:
        return self.spend.cost_usd if self.summary.get("status") in _ENDED else None


def _share(value: object) -> float | None:
    return min(value, 1) if is_amount(value) else None


def _why(check: Record) -> str:
    hint = check.get("fix_hint") if check.get("status") == "FAIL" else ""
    return str(check.get("detail") or check.get("info") or hint or "")


def _is_verdict(result: object) -> bool:
    return isinstance(result, dict) and result.get("level") in LEVELS and result.get("status") in STATUSES


def pass_rates(games: Sequence[BuildResult]) -> list[float | None]:
    """L1 and L2 as means over the evaluated games, then each L2 level pooled across them."""
    evaluated = [game for game in games if game.evaluated]
    pooled = [[check for game in evaluated for check in game.checks(level)] for level in LEVELS]
    means = [known_mean([game.l1 for game in evaluated]), known_mean([_rate(game.checks()) for game in evaluated])]
    return [*means, *map(_rate, pooled)]


def _rate(checks: Sequence[Record]) -> float | None:
    return 100 * passes(checks) / len(checks) if checks else None

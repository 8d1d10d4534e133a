"""An experiment's tables, and `report.md`."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from agent_eval.intervals import known_mean
from games import InputError
from games._common.wording import counted
from octathlon.files import replace_file
from octathlon.gamedev.files import within
from octathlon.gamedev.pack import SHIPPED, BuildTask, Pack
from octathlon.gamedev.reporting.cautions import cautions, spending_note
from octathlon.gamedev.reporting.scores import BuildResult, pass_rates
from octathlon.gamedev.usage import INPUT_FIELDS
from octathlon.reports.tables import DataTable

_SCORES = ("Strict task success", "L1", "L2 Mean", "L2 P0", "L2 P1", "L2 P2")
_NONE = "—"


class ExperimentReport:
    """The saved results of `tasks` of `pack`, in the folder `experiment`."""

    def __init__(self, pack: Pack, tasks: Sequence[BuildTask], experiment: Path) -> None:
        self._pack, self._experiment = pack, experiment
        self._tasks = {task.name: task for task in tasks}
        self._games = [BuildResult.read(experiment / task.name) for task in tasks]
        self._graded = any(game.graded is not None for game in self._games)
        self._entrant = [self._only("model"), self._only("harness")]
        self.path = experiment / ("report.md" if len(tasks) == len(pack.tasks) else "report-selection.md")
        """A report on some of the games gets another name, so that it cannot pass for the whole."""

    def write(self) -> None:
        groups = [self._by("Genre", lambda task: task.genre), self._by("Dimension", lambda task: task.dimension)]
        tables = [self.performance(), self.resources(), *groups, self.each_game(), self.faults(), self.requests()]
        parts = [f"# Results: {self._experiment.name}\n", *(table.markdown() for table in tables if table.rows)]
        if pictured := [game.name for game in self._games if (game.folder / "screenshot.png").is_file()]:
            parts += ["### Screenshots\n", *(f"`{name}`\n\n![{name}]({name}/screenshot.png)\n" for name in pictured)]
        replace_file(self.path, "\n".join(parts).encode())

    def performance(self) -> DataTable:
        graded = [_figure(known_mean([100 * game.score for game in self._games]), 1)] * self._graded
        columns = ("Model", "Harness", *_SCORES, *["Graded"] * self._graded)
        row = [*self._entrant, *_scores(self._games), *graded]
        return DataTable("Task Performance", columns, [row], self._conditions(), 2)

    def resources(self) -> DataTable:
        measures = {
            "File size (KB)": (2, [game.kilobytes for game in self._games]),
            "Input tokens (k)": (1, [_thousands(game.tokens(*INPUT_FIELDS)) for game in self._games]),
            "Output tokens (k)": (1, [_thousands(game.tokens("output")) for game in self._games]),
            "Cost (USD)": (4, [game.cost for game in self._games]),
        }
        row = [_figure(known_mean(values), decimals) for decimals, values in measures.values()]
        known = ", ".join(str(len(values) - values.count(None)) for _, values in measures.values())
        note = f"Means over the games with a figure, by column: {known} of {len(self._games)}. Failures count."
        notes = [note, spending_note(self._games)]
        return DataTable("Resource Use", ("Model", "Harness", *measures), [self._entrant + row], notes, 2)

    def each_game(self) -> DataTable:
        rows = []
        for game in self._games:
            counts = (None if game.provenance.outdated else game.counts(layer) for layer in ("l1", "l2"))
            shown = [f"{count[0]}/{count[1]}" if count else _NONE for count in counts]
            shown += [_figure(game.graded and 100 * game.graded, 1)] * self._graded
            status = game.summary.get("failure_reason") if game.status == "GEN_FAIL" else None
            rows.append([game.name, status or game.status, *shown, "yes" if game.strict_success else "no"])
        columns = ("Game", "Status", "L1", "L2", *["Graded"] * self._graded, "Strict")
        return DataTable("Games", columns, rows, text_columns=2)

    def faults(self) -> DataTable:
        rows = [
            [game.name, check["layer"], check.get("level"), check.get("id"), check["why"][:200]]
            for game in self._games
            for check in game.verdicts()
            if check.get("status") == "FAIL"
        ]
        return DataTable("Failed Checks", ("Game", "Layer", "Level", "Check", "Why"), rows, text_columns=5)

    def requests(self) -> DataTable:
        rows = [
            [game.name, request["url"], request["reason"]]
            for game in self._games
            for request in game.behaviour.get("failed_requests", [])
        ]
        note = (
            "A game whose library did not load fails for that reason alone. To let it through, test again with "
            "--allow-host HOST."
        )
        return DataTable("Failed Network Requests", ("Game", "Request", "Why"), rows, [note], 3)

    def _by(self, heading: str, key: Callable[[BuildTask], str]) -> DataTable:
        names = sorted({key(self._tasks[game.name]) for game in self._games})
        rows = [
            [name, *_scores([game for game in self._games if key(self._tasks[game.name]) == name])] for name in names
        ]
        return DataTable(f"By {heading}", (heading, *_SCORES), rows)

    def _conditions(self) -> list[str]:
        games = self._games
        generated, evaluated = sum(game.status == "OK" for game in games), sum(game.evaluated for game in games)
        ours = " (not GameASG-Bench's 47 tasks)" if self._pack.root in SHIPPED.values() else ""
        notes = [
            f"{self._pack.name}{ours}: {len(games)} of {counted(len(self._pack.tasks), 'task')}; "
            f"{generated} generated, {evaluated} evaluated. "
            "Pass rates are percentages over evaluated games; strict success is over all."
            + " So is the graded score, with 0 for a game that has none."
            * self._graded
        ]
        facts = {
            "Harness version": (game.summary.get("harness_version") for game in games),
            "Isolation": (game.summary.get("isolation") for game in games),
            "Chromium": (within(game.behaviour, "runner").get("chromium") for game in games),
            "Case seed": (within(game.behaviour, "summary").get("case_seed") for game in games),
        }
        listed = [f"{name}: {', '.join(found)}." for name, values in facts.items() if (found := _distinct(values))]
        notes += [" ".join(listed)] if listed else []
        changes = {game.name: game.provenance.unlike(self._tasks[game.name]) for game in games}
        if names := [name for name, parts in changes.items() if "documents" in parts]:
            notes.append(f"BUILT FROM OTHER DOCUMENTS than the pack now has: {', '.join(names)}.")
        if names := [name for name, parts in changes.items() if parts - {"documents"}]:
            notes.append(f"JUDGED BY OTHER CHECKS than the pack now has: {', '.join(names)}. Run `gamedev test`.")
        return notes + cautions(games)

    def _only(self, key: str) -> str:
        values = _distinct(game.summary.get(key) for game in self._games if game.finished) or _distinct(
            [game.summary.get(key) for game in self._games if game.summary][:1]
        )
        if len(values) > 1:
            raise InputError(f"{self._experiment}: mixes the {key} {' with '.join(values)}. Give each its own folder.")
        return values[0] if values else _NONE


def _distinct(values: Iterable[object]) -> list[str]:
    return sorted({str(value) for value in values if value not in (None, "")})


def _scores(games: Sequence[BuildResult]) -> list[str]:
    strict = sum(game.strict_success for game in games)
    return [f"{strict}/{len(games)} ({100 * strict / len(games):.1f})", *(_figure(r, 1) for r in pass_rates(games))]


def _figure(value: float | None, decimals: int) -> str:
    return _NONE if value is None else f"{value:,.{decimals}f}"


def _thousands(count: float | None) -> float | None:
    return count and count / 1000

"""The games that `gamedev run` is asked for, in the order that keeps the models level, and what they may cost."""

import itertools
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from agent_eval.records.trajectory import total_cost
from games import InputError
from games._common.wording import counted, dollars
from octathlon.files import safe_name
from octathlon.gamedev.experiment import Step, experiment_folder, game_spend, next_step, repeat_folder
from octathlon.gamedev.files import Record, read_if_there
from octathlon.gamedev.generating.harness import Harness
from octathlon.gamedev.generating.one_request import ASSUMED_PAGE_TOKENS
from octathlon.gamedev.pack import BuildTask
from octathlon.gamedev.usage import is_amount
from octathlon.match.messages import Halted
from octathlon.reports.tables import Cell, DataTable
from octathlon.runner.budget import Budget
from octathlon.store.spending import total

_SEVERAL_MODELS = "comparison"
_NOTES = {
    "measured": "measured: the mean of this model's finished games here.",
    "assumed": f"assumed: {ASSUMED_PAGE_TOKENS:,} output tokens a game, reasoning included, which is only a guess.",
    "unknown": "unknown: build one game into this folder first, with a model that has a price.",
}


@dataclass(frozen=True, kw_only=True)
class GenerationOptions:
    redo: bool
    """Generate finished games again."""
    attempts: int
    retry_delay: float
    cooldown: float
    """Seconds between the starts of two games."""
    repeats: int
    side_by_side: bool
    """Each model gets an experiment of its own, inside the one that is named."""
    budget_usd: float | None


@dataclass(frozen=True)
class PlannedGame:
    task: BuildTask
    harness: Harness
    folder: Path
    label: str
    step: Step
    most_usd: float | None
    """If every attempt is used."""


@dataclass(frozen=True)
class BuildPlan:
    root: Path
    harnesses: Sequence[Harness]
    rounds: Sequence[Sequence[PlannedGame]]
    """Each holds every model's game for one task and repeat. A budget pays for a whole round or for none of it."""

    @classmethod
    def of(
        cls,
        tasks: Sequence[BuildTask],
        harnesses: Sequence[Harness],
        output: Path,
        exp_id: str | None,
        options: GenerationOptions,
    ) -> "BuildPlan":
        """For each of `harnesses` to build `tasks` as `options` say, in the experiment `exp_id` of `output`."""
        side_by_side, repeats, attempts = options.side_by_side, options.repeats, options.attempts
        names = [re.sub(r"[^A-Za-z0-9._-]+", "-", safe_name(f"{one.name}-{one.model or ''}")) for one in harnesses]
        for name in names:
            if [other.casefold() for other in names].count(name.casefold()) > 1:
                raise InputError(f"--models: two of them would share the folder {name}. Name each model once.")
        root = experiment_folder(output, exp_id or (_SEVERAL_MODELS if side_by_side else names[0]))

        def planned(task: BuildTask, repeat: int, harness: Harness, name: str) -> PlannedGame:
            folder = repeat_folder(root / name if side_by_side else root, repeat) / task.name
            label = folder.relative_to(root).as_posix()
            step: Step = "generate" if options.redo else next_step(task, folder, attempts)
            most = harness.most_cost(task) if step == "generate" else 0.0
            return PlannedGame(task, harness, folder, label, step, most and most * attempts)

        rounds = [
            [planned(task, repeat, *entrant) for entrant in zip(harnesses, names, strict=True)]
            for repeat in range(1, repeats + 1)
            for task in tasks
        ]
        return cls(root, harnesses, rounds)

    @property
    def games(self) -> list[PlannedGame]:
        return [game for games in self.rounds for game in games]

    @property
    def experiments(self) -> dict[Path, Harness]:
        return {game.folder.parent: game.harness for game in self.games}

    def spent_usd(self) -> float:
        """The most that these games have cost so far."""
        return _spent(self.games)

    def estimate(self, budget_usd: float | None) -> DataTable:
        by_model = [[game for game in self.games if game.harness is harness] for harness in self.harnesses]
        expected = [_expected(games) for games in by_model]
        rows = [
            [f"{harness.name} {harness.model or ''}".strip(), *_figures(games, cost), basis]
            for harness, games, (cost, basis) in zip(self.harnesses, by_model, expected, strict=True)
        ]
        if len(rows) > 1:
            rows.append(["all", *_figures(self.games, total_cost(cost for cost, _ in expected)), ""])
        notes = [note for name, note in _NOTES.items() if any(basis == name for _, basis in expected)]
        if budget_usd is not None:
            costs = (sum(game.most_usd or 0.0 for game in games) for games in self.rounds)
            needed, left = list(itertools.accumulate(filter(None, costs))), budget_usd - self.spent_usd()
            covered = sum(usd <= left for usd in needed)
            notes.append(
                f"At what is set aside, {dollars(budget_usd)} pays for {covered} of the "
                f"{counted(len(needed), 'round')} left. A round is one task, once, for every model."
            )
        columns = ("model", "to build", "spent", "expected", "set aside", "basis")
        return DataTable("Dry run: nothing was called", columns, rows, notes)


class Rounds:
    """Hands out the games of `plan` to build, setting aside the worst case of a whole round before any of it starts."""

    def __init__(self, plan: BuildPlan, budget_usd: float | None) -> None:
        self.budget = Budget(budget_usd, plan.spent_usd())
        self.refused_usd: float | None = None
        """What the round needed for which the budget had no room."""
        self._plan = plan
        self._open: dict[Path, tuple[float, set[Path]]] = {}
        self._overruns: dict[int, float] = defaultdict(float)
        self._behind = False

    async def affordable(self) -> AsyncIterator[PlannedGame]:
        for games in self._plan.rounds:
            to_build = [game for game in games if game.step == "generate"]
            usd = sum((game.most_usd or 0.0) + self._overruns[id(game.harness)] for game in to_build)
            try:
                await self.budget.reserve(usd, 0)
            except Halted:
                self.refused_usd = None if self._behind else usd
                return
            if self._behind:
                return
            unsettled = {game.folder for game in to_build}
            self._open |= dict.fromkeys(unsettled, (usd, unsettled))
            for game in to_build:
                yield game

    def settle(self, game: PlannedGame, summary: Record) -> None:
        """With no `summary`, its model is a game behind, and the others must not spend the budget without it."""
        self._behind |= not summary and self.budget.cap is not None
        overrun = (summary.get("cost_usd") or 0.0) - (game.most_usd or 0.0)
        self._overruns[id(game.harness)] = max(self._overruns[id(game.harness)], overrun)
        usd, unsettled = self._open.pop(game.folder)
        unsettled.remove(game.folder)
        if not unsettled:
            self.budget.settle(usd, 0.0)  # Each call has been counted as it ended.


def _spent(games: Iterable[PlannedGame]) -> float:
    return total(game_spend(game.folder, game.harness.model) for game in games)


def _expected(games: Sequence[PlannedGame]) -> tuple[float | None, str]:
    """What one model's games still to build may cost, and what that rests on."""
    if not (to_build := [game for game in games if game.step == "generate"]):
        return 0.0, ""
    summaries = (read_if_there(game.folder / "summary.json") for game in games)
    own = (summary.get("cost_usd") for summary in summaries if summary.get("model") == games[0].harness.model)
    if measured := [cost for cost in own if is_amount(cost)]:
        return fmean(measured) * len(to_build), "measured"
    assumed = total_cost(game.harness.assumed_cost(game.task) for game in to_build)
    return assumed, "unknown" if assumed is None else "assumed"


def _figures(games: Sequence[PlannedGame], expected: float | None) -> list[Cell]:
    most = total_cost(game.most_usd for game in games)
    to_build = sum(game.step == "generate" for game in games)
    return [to_build, dollars(_spent(games)), dollars(expected), "no limit" if most is None else dollars(most)]

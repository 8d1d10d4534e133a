"""The games that models have built, as data frames."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from agent_eval.intervals import in_percent
from games import InputError
from games._common.text import encodable, printable
from games._common.wording import counted, listed
from octathlon.api.arguments import StrPath, paths_in
from octathlon.gamedev.experiment import saved_games
from octathlon.gamedev.files import Record
from octathlon.gamedev.reporting.comparison import MEASURES, BuildComparison, comparisons
from octathlon.gamedev.reporting.scores import BuildResult
from octathlon.gamedev.usage import INPUT_FIELDS
from octathlon.paths import DEFAULT_OUTPUT

if TYPE_CHECKING:
    import pandas as pd

_GAME = ["pack", "model", "task", "repeat"]


def load_builds(*folders: StrPath | Iterable[StrPath]) -> "Builds":
    """The games that `octathlon gamedev` saved in or below these `folders`. The default is `output`."""
    roots = [path for given in folders or [DEFAULT_OUTPUT] for path in paths_in(given, "folders")]
    games, damaged = read_builds(saved_games(roots))
    if damaged or not games:
        where = listed(map(str, roots)) or "no folder"
        raise InputError(damaged[0] if damaged else f"no built game in {where}. Name the output of `gamedev run`.")
    return Builds(comparisons(games))


def read_builds(folders: Sequence[Path]) -> tuple[list[BuildResult], list[str]]:
    """The games in `folders`, and why any cannot be read. Other programs' `summary.json` files are passed over."""
    games, damaged = [], []
    for folder in folders:
        try:
            game = BuildResult.read(folder)
            if {"game", "l1"} & game.summary.keys():
                _ = game.verdicts(), game.spend
                games.append(game)
        except (InputError, OSError) as error:
            damaged.append(str(error))
    return games, damaged


def numbered(comparison: BuildComparison) -> Iterator[tuple[str, int, BuildResult]]:
    """Each game, with its model and which of that model's repeats it is."""
    for model, games in comparison.games.items():
        experiments = list(dict.fromkeys(game.folder.parent for game in games))
        yield from ((model, 1 + experiments.index(game.folder.parent), game) for game in games)


class Builds:
    """Built games and their verdicts. Scores are from 0 to 100, and only rows with the same `pack` compare."""

    def __init__(self, comparisons: Sequence[BuildComparison]) -> None:
        self._comparisons = comparisons

    def __repr__(self) -> str:
        models = [model for one in self._comparisons for model, _, _ in numbered(one)]
        return printable(f"<Builds: {counted(len(models), 'game')} by {listed(set(models))}>")

    @cached_property
    def games(self) -> "pd.DataFrame":
        """A row for each game: how it ended, its score, what it cost, and where it is."""
        figures = ["score", "graded", "l1", "cost_usd", "lost_usd", "input_tokens", "output_tokens"]
        rows = [
            row
            | {"status": game.status, "failure_reason": game.summary.get("failure_reason")}
            | {"strict": game.strict_success, "score": 100 * game.score if game.finished else None}
            | {"graded": game.graded and 100 * game.graded, "l1": game.l1 if game.evaluated else None}
            | (game.spend._asdict() if "status" in game.summary else {})
            | {"input_tokens": game.tokens(*INPUT_FIELDS), "output_tokens": game.tokens("output")}
            | {"page_sha256": game.provenance.page_sha256, "folder": str(game.folder)}
            for row, game in self._each_game()
        ]
        columns = [*_GAME, "status", "failure_reason", "strict", *figures, "page_sha256", "folder"]
        return self._frame(rows, columns).astype(dict.fromkeys(figures, "float64"))

    @cached_property
    def checks(self) -> "pd.DataFrame":
        """A row for each check that applied to each game, with its verdict, why, and any graded score."""
        rows = [
            check | row | {"check": check.get("id"), "score": check["score"] and 100 * check["score"]}
            for row, game in self._each_game()
            for check in (game.verdicts() if game.judged else ())
        ]
        columns = [*_GAME, "layer", "level", "check", "name", "status", "why", "score"]
        return self._frame(rows, columns).astype({"score": "float64"})

    @cached_property
    def scores(self) -> "pd.DataFrame":
        """A row for each model, best first, with 95% intervals, on the tasks that all have finished."""
        columns = [f"{measure}{end}" for measure in MEASURES for end in ("", "_low", "_high")]
        rows = [
            {"pack": one.title, "model": standing.model, "tasks": len(one.tasks), "games": len(standing.games)}
            | dict(zip(columns, (100 * x for name in MEASURES for x in standing.interval(name)), strict=True))
            | {"cost_per_game": standing.cost_per_game}
            for one in self._comparisons
            for standing in one.standings
        ]
        frame = self._frame(rows, ["pack", "model", *columns, "tasks", "games", "cost_per_game"])
        return frame.astype({"cost_per_game": "float64"})

    @cached_property
    def differences(self) -> "pd.DataFrame":
        """The `first` model minus the `second` in each measure, paired by task. The p-values are Holm-corrected."""
        rows = [
            {"pack": one.title, "measure": pair.score, "first": pair.first, "second": pair.second}
            | dict(zip(("difference", "low", "high"), in_percent(pair.gap), strict=True))
            | {"p_value": pair.p_value, "better": pair.better}
            for one in self._comparisons
            for pair in one.differences
        ]
        return self._frame(
            rows, ["pack", "measure", "first", "second", "difference", "low", "high", "p_value", "better"]
        )

    def _each_game(self) -> Iterator[tuple[Record, BuildResult]]:
        for one in self._comparisons:
            for model, repeat, game in numbered(one):
                yield dict(zip(_GAME, (one.title, model, game.name, repeat), strict=True)), game

    def _frame(self, rows: Sequence[Record], columns: Sequence[str]) -> "pd.DataFrame":
        import pandas as pd

        cells = [[encodable(cell) if isinstance(cell, str) else cell for cell in map(row.get, columns)] for row in rows]
        frame = pd.DataFrame(cells, columns=list(columns))
        frame.attrs["notes"] = [note for one in self._comparisons for note in one.notes()]
        return frame

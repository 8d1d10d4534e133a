"""The share of puzzles that each player in a folder has solved."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from agent_eval.grading.puzzles import ALL, Attempt, attempts_in, solved_by
from agent_eval.intervals import in_percent
from agent_eval.records.files import read_summaries
from games.puzzles.puzzle import DIFFICULTIES, Puzzle
from octathlon.reports.tables import Cell, DataTable, WithInterval

FOLDER = "puzzles"


class PuzzleTables(NamedTuple):
    scores: DataTable
    """As in `scores.csv`."""
    shown: list[DataTable]
    notes: list[str]


def write_scores(root: Path, puzzles: Sequence[Puzzle]) -> PuzzleTables:
    """Only a player that has faced all of `puzzles` gets scores, so that every row rests on the same questions."""
    found, asked = read_summaries([root]), {puzzle.number for puzzle in puzzles}
    attempts = [attempt for attempt in attempts_in(found.summaries) if attempt.puzzle in asked]
    faced: dict[str, set[int]] = defaultdict(set)
    for attempt in attempts:
        faced[attempt.player].add(attempt.puzzle)
    whole = [attempt for attempt in attempts if faced[attempt.player] == asked]
    games = list(dict.fromkeys(puzzle.game for puzzle in puzzles))
    rows: list[list[Cell]] = [
        [player, game, *(round(figure, 4) for figure in solved[game].share)]
        for player, solved in solved_by(whole, lambda attempt: attempt.game).items()
        for game in (*games, ALL)
    ]
    scores = DataTable("Puzzles solved", ["player", "game", "solved", "low", "high"], rows)
    scores.write_csv(root / FOLDER / "scores.csv")
    answers = [[int(cell) if isinstance(cell, bool) else cell for cell in attempt] for attempt in attempts]
    DataTable("Answers", Attempt._fields, answers).write_csv(root / FOLDER / "answers.csv")
    levels = [level for level in DIFFICULTIES if any(puzzle.difficulty == level for puzzle in puzzles)]
    shown = [
        _by_player(f"Solved of {len(asked):,} puzzles, in percent", whole, games, lambda attempt: attempt.game),
        _by_player("By difficulty", whole, levels, lambda attempt: attempt.difficulty, totals=False),
    ]
    notes = [*found.damaged, *found.conflicts]
    for player, own in faced.items():
        tried = [attempt for attempt in attempts if attempt.player == player]
        if own != asked:
            solved = f"It solved {sum(attempt.solved for attempt in tried):,}"
            notes.append(f"{player} has faced only {len(own):,} of these puzzles, so it has no scores. {solved}.")
        elif silent := sum(not attempt.answered for attempt in tried):
            notes.append(f"{player} gave no valid reply to {silent:,} of the puzzles, which count as missed.")
    return PuzzleTables(scores, shown * bool(whole), notes)


def _by_player(
    title: str,
    attempts: Sequence[Attempt],
    groups: Sequence[str],
    group: Callable[[Attempt], str],
    *,
    totals: bool = True,
) -> DataTable:
    rows: list[list[Cell]] = []
    for player, solved in solved_by(attempts, group).items():
        overall = WithInterval.rounded(in_percent(solved[ALL].share))
        rows.append([player, *[overall] * totals, *(f"{100 * solved[name].share.mean:.0f}" for name in groups)])
    return DataTable(title, ["player", *[ALL] * totals, *groups], rows)

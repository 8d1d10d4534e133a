"""A folder with each table as LaTeX and CSV, and each figure as PDF and PNG."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from agent_eval.intervals import Interval
from agent_eval.ratings.leaderboards import Leaderboard
from agent_eval.scores.rubric import OVERALL
from agent_eval.scores.scoreboard import Scoreboard
from games._common.extras import require_extra
from octathlon.files import replace_file
from octathlon.reports import score_tables
from octathlon.reports.rating_tables import leaderboard_tables
from octathlon.reports.tables import DataTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FOLDER = "paper"
_TABLES = ("abilities", "games", "ranks", "pairs", "ratings")
_FIGURES = ("abilities", "games", "ratings", "cost")


def write_paper(board: Scoreboard, ratings: Sequence[Leaderboard], folder: Path) -> list[Path]:
    """`board` must rest on shared matches. What an earlier call wrote, and these results do not give, is removed."""
    require_extra("matplotlib", "paper", "Drawing figures")
    from octathlon.reports.paper import figures

    files = {}
    for name, table in _tables(board, ratings):
        files[f"{name}.tex"] = table.latex(label=name, shrink=True).encode()
        files[f"{name}.csv"] = table.csv().encode()
    with figures.styled():
        for name, figure in _figures(board, ratings):
            files |= {f"{name}.{suffix}": figures.rendered(figure, suffix) for suffix in ("pdf", "png")}
    possible = [f"{name}.{suffix}" for name in _TABLES for suffix in ("tex", "csv")]
    possible += [f"{name}.{suffix}" for name in _FIGURES for suffix in ("pdf", "png")]
    for name in possible:
        if name in files:
            replace_file(folder / name, files[name])
        else:
            (folder / name).unlink(missing_ok=True)
    return [folder / name for name in files]


def _tables(board: Scoreboard, ratings: Sequence[Leaderboard]) -> Iterator[tuple[str, DataTable]]:
    yield "abilities", score_tables.abilities_with_intervals("Ability scores", board.players, board.rubric)
    yield "games", score_tables.games_by_player("Game scores", board.players)
    if len(board.players) > 1:
        yield "ranks", score_tables.rank_table(board)
        yield "pairs", score_tables.pair_table(board)
    if whole := _widest(ratings):
        yield "ratings", next(leaderboard_tables(whole))


def _figures(board: Scoreboard, ratings: Sequence[Leaderboard]) -> Iterator[tuple[str, "Figure"]]:
    from octathlon.reports.paper import figures

    players, unit = [one.player for one in board.players], f"Score under rubric {board.rubric.name}"
    simulated = " (some games on simulators)" * any(game.simulated for one in board.players for game in one.games)
    abilities = {
        score_tables.in_words(name): found
        for name in (OVERALL, *board.rubric.abilities)
        if (found := {one.player: one.scores[name] for one in board.players if name in one.scores})
    }
    yield "abilities", figures.intervals_by_player(f"Ability scores{simulated}", unit, players, abilities)
    yield "games", figures.intervals_by_player("Game scores", unit, players, score_tables.by_game(board.players))
    if whole := _widest(ratings):
        elo = {rating.player: Interval(rating.elo, rating.low, rating.high) for rating in whole.ratings}
        zero = f"on the scale {whole.scale}" if whole.scale else f"{whole.anchor or 'mean'} at 0"
        yield "ratings", figures.intervals_by_player("Ratings", f"Elo, {zero}", list(elo), {whole.name: elo})
    if priced := {
        one.player: (cost, one.scores[OVERALL]) for one in board.players if (cost := one.totals.cost_per_match)
    }:
        yield "cost", figures.score_against_cost(f"Overall score against cost{simulated}", unit, priced)


def _widest(ratings: Sequence[Leaderboard]) -> Leaderboard | None:
    """The overall ratings, or those of the only game."""
    boards = [board for board in ratings if board.game is None] or ratings
    return boards[0] if len(boards) == 1 else None

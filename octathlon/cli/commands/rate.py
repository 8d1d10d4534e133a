"""`octathlon rate`: ratings from saved matches or from a CSV file of results."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from agent_eval.ratings.leaderboards import Leaderboard, Rating, rate
from agent_eval.ratings.pools import overall, pool_summaries, read_pools
from agent_eval.ratings.scale import Scale
from agent_eval.records.totals import FAULTS, Totals
from agent_eval.records.trajectory import Summary
from games._common.errors import InputError
from octathlon.cli.console import warn
from octathlon.reports.tables import Cell, DataTable

CAUSES = {
    "cut_off": " The main cause is cut-off replies: raise max_tokens.",
    "refused": " The main cause is refusals.",
    "unreadable": " The main cause is unreadable replies: try structured_output.",
    "illegal": " The main cause is illegal moves.",
}


def run(args: argparse.Namespace) -> int:
    if args.csv and any(args.csv.resolve() == source.resolve() for source in args.sources):
        raise InputError(f"--csv would overwrite {args.csv}, which holds the results. Name another file.")
    scale = None
    if args.scale:
        from octathlon.tasks.suites import scale_named

        scale = scale_named(args.scale)
    pools, notes = read_pools(args.sources, args.game)
    for note in notes:
        warn(note)
    boards, notes = rate(pools, anchor=args.anchor, prior=args.prior, scale=scale)
    if not boards:
        raise InputError(" ".join(["nothing to rate.", *notes]))
    _show(boards, notes, args.format, matrix=args.matrix)
    if args.csv:
        _write_csv(boards, args.csv)
    return 0


def show_ratings(summaries: list[Summary], scale: Scale | None = None, *, overall_only: bool = False) -> None:
    """Print the ratings of a run that has just ended."""
    pools, notes = pool_summaries(summaries)
    whole, conflicts = overall(pools)
    if whole:
        pools = [whole] if overall_only else [*pools, whole]
    boards, gaps = rate(pools, scale=scale)
    _show(boards, notes + conflicts + gaps, "text", matrix=False)


def fallback_flag(player: str, totals: Totals) -> str:
    cause = CAUSES.get(totals.main_fault or "", "")
    return f"* {player}: {_percent(totals.fallback_rate)} of decisions fell back to random play.{cause}"


def interval_text(rating: Rating, board: Leaderboard) -> str:
    return "fixed" if board.scale and rating.low == rating.high else f"{round(rating.low)} to {round(rating.high)}"


def _show(boards: Sequence[Leaderboard], notes: Sequence[str], style: str, *, matrix: bool) -> None:
    for note in notes:
        warn(note)
    for board in boards:
        for table in _tables(board, matrix=matrix):
            table.show(style)


def _tables(board: Leaderboard, *, matrix: bool) -> Iterator[DataTable]:
    callers = {r.player: r.totals for r in board.ratings if r.totals and (r.totals.calls or r.totals.fallbacks)}
    yield _ratings(board, callers)
    if callers:
        columns = ["Player", "Cut off", "Refused", "Unreadable", "Illegal", "Fallback", "Forfeit"]
        rows = [
            [player, *map(_percent, [*map(totals.fault_rate, FAULTS), totals.fallback_rate, totals.forfeit_rate])]
            for player, totals in callers.items()
        ]
        yield DataTable(f"{board.name}: bad replies", columns, rows)
    if matrix:
        yield _matrix(board)


def _ratings(board: Leaderboard, callers: dict[str, Totals]) -> DataTable:
    flagged = {player: totals for player, totals in callers.items() if totals.flagged}
    rows = []
    for rating in board.ratings:
        row: list[Cell] = [rating.player + " *" * (rating.player in flagged), round(rating.elo)]
        row += [interval_text(rating, board), rating.matches, f"{rating.win_rate:.0%}"]
        if callers:
            totals = callers.get(rating.player)
            row += [_seconds(totals.seconds_per_decision), _dollars(totals.cost_per_match)] if totals else ["-", "-"]
        rows.append(row)
    flags = [fallback_flag(player, totals) for player, totals in flagged.items()]
    columns = ["Player", "Elo", "95% interval", "Matches", "Wins", *(["Latency", "$/match"] if callers else [])]
    zero = f"on the scale {board.scale}" if board.scale else f"{board.anchor or 'mean'} at 0"
    return DataTable(f"{board.name}: ratings, {zero}", columns, rows, flags + board.notes)


def _matrix(board: Leaderboard) -> DataTable:
    players = [rating.player for rating in board.ratings]
    rows = []
    for number, player in enumerate(players, 1):
        rates = (board.head_to_head.get((player, other)) for other in players)
        rows.append([f"{number} {player}", *("-" if rate is None else f"{100 * rate:.0f}" for rate in rates)])
    columns = ["Player", *(str(number) for number in range(1, len(players) + 1))]
    return DataTable(f"{board.name}: win rate (%) of row against column", columns, rows)


def _write_csv(boards: Sequence[Leaderboard], path: Path) -> None:
    """The overall ratings if there are any. A sixth column names the scale where five alone would mislead."""
    boards = [board for board in boards if board.game is None] or boards
    named = len(boards) > 1 or boards[0].simulated
    rows: list[list[Cell]] = [
        [r.player, *(round(elo, 1) + 0.0 for elo in (r.elo, r.low, r.high)), r.matches, *[board.name] * named]
        for board in boards
        for r in board.ratings
    ]
    DataTable("Ratings", ["player", "elo", "low", "high", "matches", *["scale"] * named], rows).write_csv(path)


def _percent(rate: float | None) -> str:
    if rate is None:
        return "-"
    return "<0.1%" if 0 < rate < 0.001 else f"{rate:.1%}"


def _seconds(seconds: float | None) -> str:
    return "-" if seconds is None else f"{seconds:.{2 if seconds < 10 else 0}f} s"


def _dollars(dollars: float | None) -> str:
    if dollars is None:
        return "unknown"
    return "<0.0001" if 0 < dollars < 0.0001 else f"{dollars:.{4 if 0 < dollars < 0.1 else 2}f}"

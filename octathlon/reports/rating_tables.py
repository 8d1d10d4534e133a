"""Leaderboards, comparisons of two players and learning curves, as tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from agent_eval.intervals import Interval, in_percent
from agent_eval.ratings.comparison import Comparison
from agent_eval.ratings.leaderboards import Leaderboard, Rating
from agent_eval.ratings.learning import Curve
from agent_eval.records.totals import FAULTS, Totals
from games._common.wording import counted
from octathlon.reports.tables import Cell, DataTable, WithInterval, interval_cells

CAUSES = {
    "cut_off": " The main cause is cut-off replies: raise max_tokens.",
    "refused": " The main cause is refusals.",
    "unreadable": " The main cause is unreadable replies: try structured_output.",
    "illegal": " The main cause is illegal moves.",
    "ambiguous": " The main cause is replies that point at several moves: try structured_output.",
}


def fallback_flag(player: str, totals: Totals) -> str:
    cause = CAUSES.get(totals.main_fault or "", "")
    return f"* {player}: {_percent(totals.fallback_rate)} of decisions fell back to random play.{cause}"


def interval_text(rating: Rating, board: Leaderboard) -> str:
    return "fixed" if board.scale and rating.low == rating.high else f"{round(rating.low)} to {round(rating.high)}"


def leaderboard_tables(board: Leaderboard, *, matrix: bool = False) -> Iterator[DataTable]:
    callers = {r.player: r.totals for r in board.ratings if r.totals and (r.totals.calls or r.totals.fallbacks)}
    yield _ratings(board, callers)
    if callers:
        ambiguous = any("ambiguous" in totals.faults for totals in callers.values())
        faults = [fault for fault in FAULTS if ambiguous or fault != "ambiguous"]
        columns = ["Player", *(fault.replace("_", " ").capitalize() for fault in faults), "Fallback", "Forfeit"]
        rows = [
            [player, *map(_percent, [*map(totals.fault_rate, faults), totals.fallback_rate, totals.forfeit_rate])]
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


def write_ratings(boards: Sequence[Leaderboard], path: Path) -> None:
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


def comparison_table(comparisons: Sequence[Comparison], first: str, second: str) -> DataTable:
    rows = [
        [c.name, f"{c.ahead}-{c.seeds - c.ahead - c.behind}-{c.behind}", _lead(c.lead), _score(c.score)]
        for c in comparisons
    ]
    columns = ["Game", "Seeds +/=/-", "Lead, % (95%)", "Score gap (95%)"]
    return DataTable(f"{first} minus {second}", columns, rows, [_verdict(c) for c in comparisons])


def _lead(lead: Interval) -> str:
    return str(WithInterval.rounded(in_percent(lead)))


def _score(score: Interval | None) -> str:
    return "-" if score is None else "{:.1f} ({:.1f} to {:.1f})".format(*score)


def _verdict(comparison: Comparison) -> str:
    finding = f"{comparison.better} is better" if comparison.better else "no clear difference"
    return f"{comparison.name}: {finding}, over {counted(comparison.seeds, 'shared seed')}."


def curve_table(curve: Curve) -> DataTable:
    match = curve.example
    against = f" against {', '.join(curve.opponents)}" if curve.opponents else ""
    title = f"{match.game}{' (simulator)' * match.simulated}, {match.scene}: {curve.player}{against}"
    rows: list[list[Cell]] = [
        [f"{block.first} to {block.last}", *_cells(curve, block.with_memory), *_cells(curve, block.without)]
        for block in curve.blocks
    ]
    columns = ["Matches", "With memory", "95%", "Without", "95%"]
    measure = "mean score" if curve.by_score else "points"
    return DataTable(f"{title}; {measure} over {curve.series} series", columns, rows, [_gain(curve), *curve.notes])


def _gain(curve: Curve) -> str:
    if curve.gain is None:
        return "To compare, play the same model and opponents without memory, as `octathlon learn` does."
    mean, interval = _cells(curve, curve.gain, "+")
    verdict = "helps" if curve.gain.low > 0 else "hurts" if curve.gain.high < 0 else "makes no clear difference"
    return f"Memory {verdict}: {mean} in the later half (95%: {interval})."


def _cells(curve: Curve, found: Interval | None, sign: str = "") -> list[str]:
    return interval_cells(found, f"{sign}.1f" if curve.by_score else f"{sign}.0%")

"""Gains over a reference, ratings by role and persuasion, as tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from agent_eval.ratings.leaderboards import Leaderboard
from agent_eval.ratings.matches import Pool
from agent_eval.social.gains import MEASURES, SeatBoard
from agent_eval.social.persuasion import SpeakerEffects
from octathlon.reports.tables import Cell, DataTable, interval_cells

_WIDE = 1000
_PERSUASION_NOTE = (
    "In points of one listener's chances, out of 100. Persuasion is toward what the speaker urged. Informing is toward "
    "the truth, from a speaker on its side. Deceit is away from it, from a speaker who gains by that."
)


def seat_table(board: SeatBoard) -> DataTable:
    sign = "+" * bool(board.reference)
    rows: list[list[Cell]] = [
        [player.player, name.replace("_", " "), *interval_cells(player.figures[name], f"{sign}z.2f"), player.matches]
        for name in ("points", *MEASURES)
        for player in board.players
        if name in player.figures
    ]
    what = f"among {board.among}, minus {board.reference} in the same seat" if board.reference else "means for a seat"
    columns = ["Player", "Measure", "Gain" if board.reference else "Mean", "95% interval", "Seeds"]
    return DataTable(f"{board.pool.name}, {board.scene}: {what}", columns, rows, board.notes, text_columns=2)


def role_tables(boards: Sequence[Leaderboard]) -> Iterator[DataTable]:
    for name, group in groupby(boards, lambda board: board.name.removesuffix(f" as {board.role}")):
        roles = list(group)
        rows: list[list[Cell]] = [
            [r.player, board.role, round(r.elo), f"{round(r.low)} to {round(r.high)}", r.matches, f"{r.win_rate:.0%}"]
            for board in roles
            for r in board.ratings
        ]
        columns = ["Player", "Role", "Elo", "95% interval", "Matches", "Wins"]
        notes = ["Each role's own edge is taken out of the ratings, but not out of the wins."]
        if any(r.high - r.low > _WIDE for board in roles for r in board.ratings):
            notes.append("Where an interval is this wide, the rating is mostly luck. Play more matches.")
        yield DataTable(f"{name}: ratings by role", columns, rows, notes, text_columns=2)


def persuasion_table(pool: Pool, speakers: Sequence[SpeakerEffects]) -> DataTable:
    rows: list[list[Cell]] = [
        [speaker.player, name, *interval_cells(found, "+z.1f"), speaker.speeches]
        for name in ("persuasion", "informing", "deceit")
        for speaker in speakers
        if (found := getattr(speaker, name))
    ]
    columns = ["Speaker", "Measure", "Shift", "95% interval", "Speeches"]
    note = _PERSUASION_NOTE if rows else "These matches are too few to tell one speaker's effect from another's."
    return DataTable(f"{pool.name}: shifts in listeners' beliefs", columns, rows, [note], text_columns=2)

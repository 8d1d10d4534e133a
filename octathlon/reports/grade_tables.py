"""Grades as tables, and as the files in a folder's `grades`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from agent_eval.grading.players import GradedSeat, Mean, PlayerGrades, by_conditions
from agent_eval.grading.saved import PHASES, StepGrade
from agent_eval.intervals import Interval, in_percent
from agent_eval.records.conditions import Conditions
from agent_eval.records.files import read_trajectory
from agent_eval.records.trajectory import Step, deciding_call
from games._common.wording import short
from games.form_text import move_text
from octathlon.files import replace_file
from octathlon.reports.tables import Cell, DataTable, WithInterval
from octathlon.reports.transcript import answer_line, reasoning_of

FOLDER = "grades"
PLAYER_COLUMNS = (
    *("game", "scene", "player", "matches", "decisions", "mean_loss", "low", "high", "loss_per_match", "blunder_rate"),
    *(*PHASES, "unit", "simulated", "board"),
)
WIN_RATE_COLUMNS = (
    *("game", "scene", "player", "opponents", "matches", "raw", "raw_low", "raw_high"),
    *("without_luck", "without_luck_low", "without_luck_high", "margin", "margin_low", "margin_high"),
    *("margin_without_luck", "margin_without_luck_low", "margin_without_luck_high", "board"),
)
_DECISION_COLUMNS = (
    *("match_id", "game", "seat", "step", "player", "move", "best", "loss", "error"),
    *("blunder", "kind", "phase", "value"),
)
_LONGEST_QUOTE = 400

Board = Sequence[PlayerGrades]


def named_boards(seats: Sequence[GradedSeat]) -> dict[str, Board]:
    """By a title that tells each from the others."""
    boards = by_conditions(seats)
    firsts = [board[0].seats[0].summary for board in boards]
    named: dict[str, Board] = {}
    for board, summary in zip(boards, firsts, strict=True):
        alike = [other for other in firsts if (other.game, other.scene) == (summary.game, summary.scene)]
        keys = [key for key, value in summary.settings.items() if any(o.settings.get(key) != value for o in alike)]
        details = [summary.game + " (simulator)" * summary.simulated, summary.scene]
        details += [f"{key}={short(summary.settings[key])}" for key in keys]
        details += [Conditions.of(summary).clock] * summary.real_time
        title = ", ".join(details)
        named[f"{title} ({len(named) + 1})" if title in named else title] = board
    return dict(sorted(named.items()))


def tables_of(title: str, board: Board) -> Iterator[DataTable]:
    saved = board[0].seats[0].grades
    rows: list[list[Cell]] = []
    for one in board:
        losses, phases = one.losses(), one.losses_by(lambda step: step.phase)
        means = [_figure(phases[phase].mean) if phase in phases else "-" for phase in PHASES]
        each, rate = _figure(losses.total / len(one.seats)), f"{losses.blunders / losses.decisions:.1%}"
        rows.append([one.player, losses.decisions, _mean(one.mean_loss()), each, rate, *means])
    columns = ["Player", "Decisions", "Mean loss", "For each match", "Blunders", "Opening", "Middle", "End"]
    smaller = any(step.blunder and step.loss < saved.limit for one in board for _, step in one.steps())
    note = f"The unit is {saved.unit}. A blunder clearly loses more than {saved.limit:g}"
    note += ", or less where one side is well ahead." if smaller else "."
    yield DataTable(f"{title}: loss for each decision", columns, rows, [note])

    rows = [
        [one.player, kind, found.decisions, _figure(found.mean), _figure(found.total / len(one.seats)), found.blunders]
        for one in board
        for kind, found in one.losses_by(lambda step: step.kind).items()
    ]
    if len(rows) > len(board):
        columns = ["Player", "Kind", "Decisions", "Mean loss", "For each match", "Blunders"]
        yield DataTable(f"{title}: loss by kind of decision", columns, rows, text_columns=2)

    rows = [
        [one.player, rate.opponents, figure, rate.matches, *cells]
        for one in board
        for rate in one.win_rates()
        for figure, cells in (
            ("Wins", map(_percent, (rate.raw, rate.without_luck))),
            ("Margin", map(_mean, (rate.margin, rate.margin_without_luck))),
        )
    ]
    if rows:
        columns = ["Player", "Against", "Figure", "Matches", "Raw", "Without luck"]
        note = "Wins are in 100, with a draw as half. The margin is the player's score less the best of the others'."
        yield DataTable(f"{title}: results", columns, rows, [note], text_columns=3)


def worst_decisions(one: PlayerGrades, paths: Mapping[str, Path], count: int) -> Iterator[list[str]]:
    """A few lines for each, with the player's own words. They may hold any character."""
    for seat, grade in one.worst(count):
        step = read_trajectory(paths[seat.summary.match_id]).steps[grade.step]
        chance = " (a fallback, after no valid reply)" * (step.source == "fallback")
        yield [
            f"{one.player} lost {_figure(grade.loss)} ± {_figure(grade.error)} in {seat.summary.match_id}, "
            f"step {grade.step}: {step.question}",
            f"played: {answer_line(grade.move)}{chance}",
            f"better: {answer_line(grade.best)}",
            *_own_words(step),
        ]


def player_rows(boards: Mapping[str, Board]) -> Iterator[dict[str, Any]]:
    for title, board in boards.items():
        for one in board:
            losses, (_, low, high) = one.losses(), one.mean_loss()
            figures = {"matches": len(one.seats), "decisions": losses.decisions, "mean_loss": losses.mean}
            figures |= {"loss_per_match": losses.total / len(one.seats)}
            figures |= {"blunder_rate": losses.blunders / losses.decisions}
            figures |= {phase: found.mean for phase, found in one.losses_by(lambda step: step.phase).items()}
            yield _about(title, one) | figures | {"low": low, "high": high, "unit": one.seats[0].grades.unit}


def win_rate_rows(boards: Mapping[str, Board]) -> Iterator[dict[str, Any]]:
    for title, board in boards.items():
        for one in board:
            for rate in one.win_rates():
                figures = [rate.opponents, rate.matches, *rate.raw, *rate.without_luck]
                figures += [*rate.margin, *rate.margin_without_luck]
                yield _about(title, one) | dict(zip(WIN_RATE_COLUMNS[3:-1], figures, strict=True))


def write_files(folder: Path, seats: Sequence[GradedSeat]) -> None:
    boards = named_boards(seats)
    decisions = [_decision(seat, step) for seat in seats for step in seat.grades.steps]
    tables = {"decisions": DataTable("", _DECISION_COLUMNS, decisions)}
    for name, names, rows in (
        ("players", PLAYER_COLUMNS, player_rows(boards)),
        ("win_rates", WIN_RATE_COLUMNS, win_rate_rows(boards)),
    ):
        tables[name] = DataTable("", names, [[_rounded(row.get(key)) for key in names] for row in rows])
    for name, table in tables.items():
        replace_file(folder / f"{name}.csv", table.csv().encode())


def _decision(seat: GradedSeat, grade: StepGrade) -> list[Cell]:
    where: list[Cell] = [seat.summary.match_id, seat.summary.game, seat.seat, grade.step, seat.player]
    moves = [move_text(grade.move), move_text(grade.best)]
    return [*where, *moves, grade.loss, grade.error, grade.blunder, grade.kind, grade.phase, grade.value]


def _about(title: str, one: PlayerGrades) -> dict[str, Any]:
    return one.seats[0].summary.model_dump(include={"game", "scene", "simulated"}) | {
        "player": one.player,
        "board": title,
    }


def _own_words(step: Step) -> Iterator[str]:
    """The end of a long thought is kept, since that is where the choice is made."""
    if call := deciding_call(step):
        for name, text in (("reasoning", reasoning_of(call)), ("explains", call.explanation)):
            if words := " ".join(text.split()):
                yield f"{name}: {'...' * (len(words) > _LONGEST_QUOTE)}{words[-_LONGEST_QUOTE:]}"


def _figure(value: float) -> str:
    return f"{value:.4f}" if abs(value) < 0.1 else f"{value:.2f}"


def _mean(found: Mean) -> Cell:
    return WithInterval(*map(_figure, found)) if isinstance(found, Interval) else _figure(found[0])


def _percent(found: Interval) -> WithInterval:
    return WithInterval.rounded(in_percent(found), 1)


def _rounded(value: Any) -> Any:
    return round(value, 6) if isinstance(value, float) else value

"""Matches, decisions, calls, scores and ratings as pandas frames. Pandas loads only when one is made."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agent_eval.grading.saved import StepGrade, read_grades
from agent_eval.intervals import Interval
from agent_eval.ratings.comparison import Comparison
from agent_eval.ratings.leaderboards import Leaderboard
from agent_eval.ratings.matches import Pool
from agent_eval.records.conditions import Conditions, identity, names_in
from agent_eval.records.files import read_trajectory
from agent_eval.records.requests import chat_message, chat_tool_call, requests
from agent_eval.records.trajectory import (
    POINTS,
    Call,
    SavedMessage,
    Step,
    Summary,
    Trajectory,
    deciding_call,
    total_cost,
)
from agent_eval.scores.differences import Rank, ScoreDifference
from agent_eval.scores.rubric import OVERALL
from agent_eval.scores.scoreboard import Scoreboard
from agent_eval.social.gains import MEASURES, SeatBoard
from agent_eval.social.persuasion import SpeakerEffects
from games._common.text import encodable
from games.form_text import move_text
from octathlon.store import spending

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


def _typed(**names: str) -> dict[str, str]:
    return {name: kind for kind, listed in names.items() for name in listed.split()}


_TYPES = _typed(
    int64="seed seat game_version rank decisions calls invalid_replies fallbacks matches seeds ahead behind group "
    "speeches input_tokens output_tokens cached_tokens cache_write_tokens reasoning_tokens",
    Int64="step tick",
    float64="score points latency cost_usd lost_usd elo low high win_rate fallback_rate cost_per_match",
    boolean="blunder",
    bool="simulated evaluated truncated forfeited",
)
"""Whatever a column holds, even nothing, it has this type."""
_SEAT = ["match_id", "game", "seed", "seat", "player"]
_TOKENS = ["input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "reasoning_tokens"]
_USAGE = ["decisions", "calls", "invalid_replies", "fallbacks", *_TOKENS, "latency", "cost_usd"]
_OF_A_CALL = [
    "reasoning",
    "explanation",
    "stop",
    "fault",
    "reason",
    *_TOKENS,
    "latency",
    "cost_usd",
    "model",
    "provider",
]


def matches(summaries: Sequence[Summary]) -> "pd.DataFrame":
    own = [*_SEAT, "position", "side", "opponents", "evaluated", "outcome", "points", "score", "rank", "forfeited"]
    shared = ["scene", "game_version", "engine", "simulated", "clock", "reason", "truncated"]
    columns = [*own, *shared, *_USAGE, "lost_usd", "fingerprint"]
    rows = []
    for summary, seats in _with_seats(summaries):
        match = summary.model_dump(include={*shared}) | {"clock": Conditions.of(summary).clock}
        for row, seat, spend in zip(seats, summary.seats, spending.of_finished(summary, {}), strict=True):
            rivals = {
                other["player"] for other, rival in zip(seats, summary.seats, strict=True) if rival.side != seat.side
            }
            row = row | match | seat.model_dump(include={*own}) | {name: getattr(seat.usage, name) for name in _USAGE}
            row |= {"opponents": ", ".join(sorted(rivals)), "points": POINTS[seat.outcome]}
            row |= {"forfeited": summary.forfeited == row["seat"], "lost_usd": spend.lost_usd}
            row["fingerprint"] = seat.entrant.fingerprint
            rows.append(row | {f"metric_{k}" if k in row else k: value for k, value in seat.metrics.items()})
    metrics = [name for name in dict.fromkeys(name for row in rows for name in row) if name not in columns]
    return _frame(rows, [*columns, *metrics], floats=metrics)


def decisions(summaries: Sequence[Summary], paths: Mapping[str, Path]) -> "pd.DataFrame":
    rows = []
    for summary, seats in _with_seats(summaries):
        saved = read_grades(paths[summary.match_id], summary).by_step()
        rows += [
            seats[step.seat] | {"step": number} | _decision(step) | _grade(saved.get(number))
            for number, step in enumerate(read_trajectory(paths[summary.match_id]).steps)
            if step.source != "forced"
        ]
    own = ["kind", "question", "move", "answer", "source", "explanation", "calls", "invalid_replies"]
    graded = ["best", "loss", "error", "blunder", "phase", "value"]
    columns = [*_SEAT, "step", *own, "latency", "cost_usd", "tick", *graded]
    return _frame(rows, columns, floats=["loss", "error", "value"])


def grades(rows: Iterable[Row], columns: Sequence[str]) -> "pd.DataFrame":
    """One of the tables of `grade_tables`."""
    names = {"game", "scene", "player", "opponents", "unit", "board", *_TYPES}
    return _frame(rows, columns, floats=[column for column in columns if column not in names])


def calls(summaries: Sequence[Summary], paths: Mapping[str, Path]) -> "pd.DataFrame":
    rows = []
    for summary, seats in _with_seats(summaries):
        if any(seat.usage.calls for seat in summary.seats):
            match = read_trajectory(paths[summary.match_id])
            for sent in requests(match):
                rows.append(
                    seats[match.steps[sent.step].seat] | {"step": sent.step} | _call(sent.call, sent.messages, match)
                )
            rows += [seats[seat] | _call(call, call.messages, match) for seat, call in match.note_calls.items()]
    own = ["step", "purpose", "system", "prompt", "messages", "reply"]
    return _frame(rows, [*_SEAT, *own, *_OF_A_CALL, "dropped", "tool_calls"])


def scores(board: Scoreboard, *, by_game: bool) -> "pd.DataFrame":
    names = [OVERALL, *board.rubric.abilities]
    rows = []
    for player in board.players:
        shared = {"player": player.player, "group": player.group}
        if by_game:
            for game in player.games:
                own = {"game": game.game, "matches": game.matches, "simulated": game.simulated}
                rows.append(shared | own | _intervals(game.scores))
        else:
            own = {"matches": player.matches, "coverage": player.coverage, "fallback_rate": player.totals.fallback_rate}
            rows.append(
                shared | own | {"simulated": any(g.simulated for g in player.games)} | _intervals(player.scores)
            )
    figures = [*names, *(f"{name}_{end}" for name in names for end in ("low", "high"))]
    first, last = (["game"], []) if by_game else ([], ["coverage", "fallback_rate"])
    return _frame(rows, ["player", *first, *figures, "matches", *last, "simulated", "group"], floats=figures)


def ratings(boards: Sequence[Leaderboard]) -> "pd.DataFrame":
    own, used = ["player", "elo", "low", "high", "matches", "win_rate"], ["fallback_rate", "cost_per_match"]
    rows = [
        {"game": board.game or OVERALL, "role": board.role, "board": board.name, "simulated": board.simulated}
        | {name: getattr(rating, name) for name in own}
        | {name: getattr(rating.totals, name, None) for name in used}
        for board in boards
        for rating in board.ratings
    ]
    if any(board.role for board in boards):
        return _frame(rows, ["game", "role", *own, "simulated", "board"])
    return _frame(rows, ["game", *own, *used, "simulated", "board"])


def gains(boards: Sequence[SeatBoard]) -> "pd.DataFrame":
    rows = [
        _of_pool(board.pool) | vars(board) | {"player": one.player, "seeds": one.matches} | _intervals(one.figures)
        for board in boards
        for one in board.players
    ]
    figures = _with_ends("points", *MEASURES)
    columns = ["game", "scene", "among", "reference", "player", *figures, "seeds", "simulated", "board"]
    return _frame(rows, columns, floats=figures)


def persuasion(found: Sequence[tuple[Pool, Sequence[SpeakerEffects]]]) -> "pd.DataFrame":
    names = "persuasion", "informing", "deceit"
    rows = [
        _of_pool(pool) | vars(speaker) | _intervals({name: getattr(speaker, name) for name in names})
        for pool, speakers in found
        for speaker in speakers
    ]
    figures = _with_ends(*names)
    return _frame(rows, ["game", "player", *figures, "speeches", "simulated", "board"], floats=figures)


def _of_pool(pool: Pool) -> Row:
    return {"game": pool.game, "board": pool.name, "simulated": pool.simulated}


def _with_ends(*names: str) -> list[str]:
    return [f"{name}{end}" for name in names for end in ("", "_low", "_high")]


def comparisons(found: Sequence[Comparison]) -> "pd.DataFrame":
    rows = [vars(one) | {"game": one.name} | _intervals({"lead": one.lead, "score_gap": one.score}) for one in found]
    figures = _with_ends("lead", "score_gap")
    return _frame(rows, ["game", "better", "seeds", "ahead", "behind", *figures, "simulated"], floats=figures)


def score_differences(found: Sequence[ScoreDifference]) -> "pd.DataFrame":
    rows = [vars(one) | {"ability": one.score, "better": one.better} | _intervals({"gap": one.gap}) for one in found]
    figures = ["gap", "gap_low", "gap_high", "p_value"]
    return _frame(rows, ["ability", "first", "second", *figures, "better"], floats=figures)


def ranks(found: Sequence[Rank]) -> "pd.DataFrame":
    rows = [
        {"ability": one.score, "player": one.player, "best_rank": one.best, "worst_rank": one.worst}
        | dict(zip(["score", "low", "high"], one.value, strict=True))
        for one in found
    ]
    return _frame(rows, ["ability", "player", "score", "low", "high", "best_rank", "worst_rank"])


def _with_seats(summaries: Sequence[Summary]) -> Iterator[tuple[Summary, list[Row]]]:
    """Players are named as in ratings, so that grouping by player never pools two set-ups of one label."""
    names, _ = names_in(summaries)
    for summary in summaries:
        match = {"match_id": summary.match_id, "game": summary.game, "seed": summary.seed}
        yield summary, [match | {"seat": n, "player": names[identity(s.entrant)]} for n, s in enumerate(summary.seats)]


def _decision(step: Step) -> Row:
    return vars(step) | {
        "move": move_text(step.answer),
        "explanation": call.explanation if (call := deciding_call(step)) else "",
        "calls": len(step.calls),
        "invalid_replies": sum(bool(one.fault) for one in step.calls),
        "cost_usd": total_cost(one.cost_usd for one in step.calls),
    }


def _grade(grade: StepGrade | None) -> Row:
    return (
        grade.model_dump(include={"loss", "error", "blunder", "phase", "value"}) | {"best": move_text(grade.best)}
        if grade
        else {}
    )


def _call(call: Call, messages: Sequence[SavedMessage], trajectory: Trajectory) -> Row:
    return vars(call) | {
        "system": trajectory.system_prompts[call.system],
        "prompt": call.messages[-1].text if call.messages else "",
        "messages": list(map(chat_message, messages)),
        "tool_calls": list(map(chat_tool_call, call.tool_calls)),
        "reply": call.text,
    }


def _intervals(found: Mapping[str, Interval | None]) -> Row:
    ends = ("", "_low", "_high")
    return {name + end: value for name, one in found.items() if one for end, value in zip(ends, one, strict=True)}


def _frame(rows: Iterable[Row], columns: Sequence[str], floats: Sequence[str] = ()) -> "pd.DataFrame":
    import pandas as pd

    cells = [[encodable(cell) if isinstance(cell, str) else cell for cell in map(row.get, columns)] for row in rows]
    types = {name: _TYPES[name] for name in columns if name in _TYPES} | dict.fromkeys(floats, "float64")
    return pd.DataFrame(cells, columns=list(columns)).astype(types)

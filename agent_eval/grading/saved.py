"""A match's grades, in a file beside its trajectory."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from agent_eval.grading.luck import Payoff
from agent_eval.records.trajectory import Record, Summary, digest

SUFFIX = ".grades"
METHOD = 4
"""Raised whenever the grading of all games changes."""

Phase = Literal["opening", "middle", "end"]
PHASES: tuple[Phase, ...] = ("opening", "middle", "end")
"""Thirds of the match's steps."""


class StepGrade(Record):
    step: int
    """Its place among the trajectory's steps."""
    kind: str
    phase: Phase
    move: dict[str, str | list[str]]
    best: dict[str, str | list[str]]
    """Both hold only the fields in which there was a choice of options."""
    loss: float
    error: float
    blunder: bool
    value: float | None = None
    """How the seat stood before the move, given the best one, in the seat's `unit`. Method 1 saved none."""


class SeatGrades(Record):
    method: tuple[int, int]
    """`METHOD`, and the version of the game's evaluator."""
    effort: float
    unit: str
    limit: float
    """The loss that a blunder clearly exceeds. A game may ask for less where one side is well ahead."""
    steps: list[StepGrade]
    estimate: Payoff | None = None
    """Made from the seat's moves, and not from the result."""


class MatchGrades(Record):
    playing: str
    """Tells this playing of the match from another with the same id."""
    seats: dict[int, SeatGrades]

    def by_step(self) -> dict[int, StepGrade]:
        return {grade.step: grade for seat in self.seats.values() for grade in seat.steps}


def read_grades(trajectory: Path, summary: Summary) -> MatchGrades:
    """What is saved for the match at `trajectory`. A file that is missing, damaged or of another playing holds none."""
    seats = [(s.outcome, s.score, s.usage.decisions, s.usage.output_tokens, s.usage.latency) for s in summary.seats]
    empty = MatchGrades(playing=digest([summary.seed, summary.finished_at, seats]), seats={})
    try:
        saved = MatchGrades.model_validate_json(trajectory.with_suffix(SUFFIX).read_bytes())
    except (OSError, ValidationError):
        return empty
    return saved if saved.playing == empty.playing and saved.seats.keys() <= {*range(len(seats))} else empty

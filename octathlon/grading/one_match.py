"""Grades some seats of one match. It touches no file, so it can run on any worker."""

from collections.abc import Collection
from random import Random

import games
from agent_eval.grading.luck import Advantages, reference_lineup
from agent_eval.grading.moves import evaluator_for, grade_move, position_value
from agent_eval.grading.saved import METHOD, PHASES, SeatGrades, StepGrade
from agent_eval.records.trajectory import Step, Summary, Trajectory
from games import Answer, Decision, IllegalMove, InputError, OneOf, SeveralOf
from games.game import AnyGame
from games.grading.evaluator import evaluator_of
from games.registry import PUZZLES
from octathlon.match.repeating import NotReplayable, Visitor, repeat, replayable_game

_DIGITS = 4


def method_for(summary: Summary) -> tuple[int, int]:
    """What a saved grade must have been made by. Raises `NotReplayable` if the match cannot be graded here."""
    if summary.game == PUZZLES:
        raise NotReplayable("a puzzle is judged as it is played")
    try:
        game = games.load(summary.game)
        table = game.table_for(game.settings_type.read(summary.settings, game.name))
    except InputError as error:
        raise NotReplayable(str(error)) from None
    if table.external:
        raise NotReplayable(f"{game.title} cannot be graded: its engine ({summary.engine}) cannot copy a match")
    return METHOD, evaluator_of(replayable_game(summary)).version


async def grade_seats(
    trajectory: Trajectory, seats: Collection[int], effort: float
) -> dict[int, SeatGrades] | NotReplayable:
    """The same match, seat and effort always give the same grades."""
    graders: dict[int, _SeatGrader] = {}

    def new_visitor(game: AnyGame) -> Visitor:
        graders.update({seat: _SeatGrader(game, seat, trajectory, effort) for seat in seats})
        return visit

    def visit(number: int, step: Step, decision: Decision) -> None:
        if step.source == "late":
            return
        answer = None if step.source == "forfeit" else decision.checked(step.answer)
        try:
            for grader in graders.values():
                grader.visit(number, step, decision, answer)
        except IllegalMove as error:  # The saved answer is legal, so the record is not at fault.
            culprit = f"a scripted player or the evaluator of {trajectory.summary.game}"
            raise NotReplayable(f"{culprit} tried an illegal move during grading: {error}") from None

    try:
        await repeat(trajectory, new_visitor)
    except NotReplayable as reason:
        return reason
    return {seat: grader.grades() for seat, grader in graders.items()}


class _SeatGrader:
    def __init__(self, game: AnyGame, seat: int, trajectory: Trajectory, effort: float) -> None:
        self._trajectory, self._effort = trajectory, effort
        self._evaluator = evaluator_for(game, seat)
        self._steps: list[StepGrade] = []
        lineup = reference_lineup(type(game), trajectory.summary, seat)
        self._advantages = Advantages(game, seat, lineup, self._rng(f"luck {seat}"), effort) if lineup else None

    def visit(self, number: int, step: Step, decision: Decision, answer: Answer | None) -> None:
        if self._advantages:
            self._advantages.add(decision, answer)
        if step.seat != self._evaluator.seat.index:
            return
        rng = self._rng(number)
        if answer and (grade := grade_move(self._evaluator, decision, answer, rng, self._effort)):
            found = {
                "step": number,
                "kind": step.kind,
                "phase": PHASES[len(PHASES) * number // len(self._trajectory.steps)],
                "move": _chosen(decision, answer),
                "best": _chosen(decision, grade.best),
                "loss": round(grade.loss, _DIGITS),
                "error": round(grade.error, _DIGITS),
                "blunder": grade.blunder,
                "value": round(position_value(self._evaluator, grade.best, rng, self._effort), _DIGITS),
            }
            self._steps.append(StepGrade.model_validate(found))

    def grades(self) -> SeatGrades:
        return SeatGrades(
            method=method_for(self._trajectory.summary),
            effort=self._effort,
            unit=self._evaluator.unit,
            limit=self._evaluator.blunder,
            steps=self._steps,
            estimate=self._advantages.estimate if self._advantages and self._advantages.faithful else None,
        )

    def _rng(self, purpose: object) -> Random:
        return Random(f"{self._trajectory.summary.match_id}/grade/{purpose}")


def _chosen(decision: Decision, answer: Answer) -> Answer:
    return {one.name: answer[one.name] for one in decision.fields if isinstance(one, OneOf | SeveralOf)}

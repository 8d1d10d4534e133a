"""The saved grades that one view of a match may show, or how to get some."""

import shlex
from collections.abc import Collection
from pathlib import Path
from typing import Any

from agent_eval.grading.saved import read_grades
from agent_eval.records.trajectory import Summary
from games.grading.evaluator import CHANCE_OF_WINNING
from octathlon.grading.one_match import method_for
from octathlon.match.repeating import NotReplayable

_OF_A_STEP = {"best", "loss", "error", "blunder", "value"}


class ShownGrades:
    def __init__(self, path: Path, summary: Summary, seats: Collection[int]) -> None:
        self._summary, self._seats = summary, seats
        saved = [grades for seat, grades in read_grades(path, summary).seats.items() if seat in seats]
        self._latest = max(saved, key=lambda grades: grades.method, default=None)
        # One curve has one unit, which an older evaluator may not share.
        alike = (grades for grades in saved if self._latest and grades.unit == self._latest.unit)
        self.by_step = {one.step: one.model_dump(include=_OF_A_STEP) for grades in alike for one in grades.steps}

    def overall(self) -> dict[str, Any]:
        """The unit and the limit of a blunder; or else the command that would grade the match, or why none can."""
        if latest := self._latest:
            return {"unit": latest.unit, "chance": latest.unit == CHANCE_OF_WINNING, "limit": latest.limit}
        try:
            method_for(self._summary)
        except NotReplayable as reason:
            return {"impossible": f"This match has no grades ({str(reason).removesuffix('.')})."}
        one_seat = len(self._seats) < len(self._summary.seats)
        players = ["--players", *(self._summary.seats[seat].entrant.label for seat in self._seats)] * one_seat
        return {"command": shlex.join(["octathlon", "grade", "FOLDER", "--games", self._summary.game, *players])}

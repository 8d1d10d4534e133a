"""What a player's page shows beyond the leaderboard: its spending, its mistakes and its own words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from agent_eval.grading.players import GradedSeat, Losses, PlayerGrades, graded_seats
from agent_eval.grading.saved import PHASES, StepGrade, read_grades
from agent_eval.records.conditions import identity
from agent_eval.records.files import read_trajectory
from agent_eval.records.totals import FAULTS, Totals
from agent_eval.records.trajectory import Trajectory, deciding_call
from games import InputError
from octathlon.reports.grade_tables import Board, named_boards
from octathlon.reports.search import passages
from octathlon.reports.transcript import answer_line, reasoning_of
from octathlon.viewer.assets import Json
from octathlon.viewer.figures import Names, totals_of
from octathlon.viewer.overview import Overview

_WORST_PER_SCENE = 3


class Profiles:
    """Grades are read once, when first needed. They are saved apart from the matches, and may come later."""

    def __init__(self, overview: Overview) -> None:
        self._overview = overview

    def of(self, player: str) -> Json:
        by_game: dict[str, Totals] = defaultdict(Totals)
        names, kind = self._overview.names, ""
        for summary in self._overview.summaries:
            if seats := [n for n, seat in enumerate(summary.seats) if names[identity(seat.entrant)] == player]:
                by_game[summary.game].count(summary, seats)
                kind = summary.seats[seats[0]].entrant.kind
        whole = Totals.of(by_game.values())
        return {
            "kind": kind,
            "answered_by": whole.answered_by,
            "totals": totals_of(whole) | {"decisions": whole.decisions, "fallbacks": whole.fallbacks},
            "games": [{"game": game} | totals_of(totals) for game, totals in sorted(by_game.items())],
            "faults": [
                {"fault": fault, "replies": whole.faults[fault], "share": whole.fault_rate(fault)}
                for fault in FAULTS
                if whole.faults.get(fault)
            ],
            "grades": [
                self._grades(title, one)
                for title, board in self._boards.items()
                for one in board
                if one.player == player
            ],
        }

    def worst_matches(self) -> set[str]:
        """The ids of those that some player's page links into."""
        graded = (one for board in self._boards.values() for one in board)
        return {seat.summary.match_id for one in graded for seat, _ in one.worst(_WORST_PER_SCENE)}

    @cached_property
    def _boards(self) -> dict[str, Board]:
        matches = self._overview.contents.matches
        grades = {match_id: read_grades(saved.path, saved.summary) for match_id, saved in matches.items()}
        return named_boards(graded_seats(self._overview.summaries, grades))

    def _grades(self, title: str, one: PlayerGrades) -> Json:
        saved, phases = one.seats[0].grades, one.losses_by(lambda step: step.phase)
        _, low, high = one.mean_loss()
        return _losses(one.losses()) | {
            "title": title,
            "unit": saved.unit,
            "limit": saved.limit,
            "low": low,
            "high": high,
            "kinds": [{"name": kind} | _losses(found) for kind, found in one.losses_by(lambda step: step.kind).items()],
            "phases": [{"name": phase} | _losses(phases[phase]) for phase in PHASES if phase in phases],
            "worst": [shown for found in one.worst(_WORST_PER_SCENE) for shown in self._decision(*found)],
        }

    def _decision(self, seat: GradedSeat, grade: StepGrade) -> Iterator[Json]:
        """Nothing, if the match is damaged past its summary. Opening its replay reports that."""
        try:
            step = read_trajectory(self._overview.contents.matches[seat.summary.match_id].path).steps[grade.step]
        except (InputError, IndexError):
            return
        call = deciding_call(step)
        yield grade.model_dump(include={"step", "loss", "error"}) | {
            "match": seat.summary.match_id,
            "question": step.question,
            "fallback": step.source == "fallback",
            "played": answer_line(grade.move),
            "better": answer_line(grade.best),
            "reasoning": reasoning_of(call) if call else "",
            "explanation": call.explanation if call else "",
        }


def _losses(losses: Losses) -> Json:
    return {"decisions": losses.decisions, "mean": losses.mean, "total": losses.total, "blunders": losses.blunders}


def reasoning_in(trajectory: Trajectory, names: Names) -> Json:
    """The texts that `octathlon search --in reasoning` looks through."""
    players = [names[identity(seat.entrant)] for seat in trajectory.summary.seats]
    found = passages(trajectory, range(len(players)), ["reasoning"])
    return {"passages": [one._asdict() | {"player": players[one.seat]} for one in found if one.text]}

"""Grades moves by `expert`'s search, which weighs every fight by the odds on the hidden ranks and samples nothing."""

from random import Random
from typing import cast

from games.forms import MOVE, Answer, Decision, OneOf
from games.game import AnyGame
from games.grading.evaluator import Evaluator
from games.players import Seat
from games.stratego.board import MOVES
from games.stratego.expert.player import Expert, best_planned, planned_moves
from games.stratego.expert.position import Position
from games.stratego.expert.tactics import UNBOUNDED, Tactics


class StrategoEvaluator(Evaluator):
    unit = "material, of which a Marshal is about 45"
    blunder = 10.0
    worlds = 1

    def __init__(self, game: type[AnyGame], seat: Seat) -> None:
        super().__init__(game, seat)
        self._expert = Expert()
        self._position: Position
        self._plans: dict[str, float] = {}

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        """None for a setup, which the search cannot judge."""
        if decision.kind != "move":
            return []
        self._position = self._expert.position(self.seat)
        planned = planned_moves(self._position, cast(OneOf, decision.fields[0]).options, rng)
        self._plans = {label: plan for _, plan, label in planned}
        return [{MOVE: best_planned(self._position, planned)}]

    def sample(self, rng: Random) -> Position:
        return self._position

    def value(self, world: Position, answer: Answer, luck: int) -> float:
        label = cast(str, answer[MOVE])
        return self._plans[label] + Tactics(world).value(*MOVES[label], -UNBOUNDED)

    def lead_so_far(self) -> float:
        return self._position.material

"""Grades moves by playing likely worlds on to the seat's next turn, where the fitted value gives its chance."""

from collections.abc import Sequence
from random import Random
from typing import cast

from games.forms import Answer, Decision
from games.game import AnyGame
from games.grading.evaluator import CHANCE_OF_WINNING, Evaluator
from games.monopoly_deal.expert.player import Expert, likely_world, play_as_answer, promising_plays
from games.monopoly_deal.expert.position import Position
from games.monopoly_deal.expert.rollout import RollOut
from games.monopoly_deal.expert.value import fitted_value
from games.monopoly_deal.expert.wins import WinSearch
from games.monopoly_deal.game import MonopolyDeal
from games.monopoly_deal.knowledge import DealSnapshot
from games.players import Player, Seat

_LEAST_OF_LIMIT = 0.2
"""The network cannot tell smaller differences apart."""


class DealEvaluator(Evaluator):
    version = 3
    unit = CHANCE_OF_WINNING
    luck_rollouts = 32
    worlds = 8
    most_candidates = 3

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        if decision.kind != "play":
            return [self.answer_of("expert", decision, rng)]
        position = Position.of(known := cast(DealSnapshot, self.seat.snapshot()))
        plays = promising_plays(known, position)[: self.most_candidates]
        return [decision.checked(play_as_answer(known, position, decision, play)) for play in plays]

    def sample(self, rng: Random) -> AnyGame:
        return likely_world(self.seat, rng)

    def value(self, world: MonopolyDeal, answer: Answer, luck: int) -> float:
        world, index = world.clone(), self.seat.index
        turn = world.state.tallies[index].turns_begun
        world.apply(index, answer)
        state = world.state
        while (decisions := world.pending()) and (state.phase != "play" or state.ends_unasked):
            [decision] = decisions  # The light model cannot start in the middle of a demand.
            if state.phase == "play" and not decision.only_answer():
                break
            world.apply(decision.seat, Expert().decide(Seat(world, decision.seat), decision))
        if not decisions:
            return {"win": 1.0, "draw": 0.5, "loss": 0.0}[world.result().outcomes[index]]
        turns = (index - state.current) % world.seats
        if not turns and state.tallies[index].turns_begun == turn:
            turns = world.seats
        return _Alert(state, fitted_value(), Random(luck), careful=[index]).chance(index, turns)

    def limit_at(self, value: float) -> float:
        """A chance has little room to fall near 0 or 1, so the limit is the same fall in the odds as at even ones."""
        return self.blunder * max(4 * value * (1 - value), _LEAST_OF_LIMIT)

    @staticmethod
    def redraw_luck(world: MonopolyDeal, players: Sequence[Player], rng: Random) -> None:
        rng.shuffle(world.state.pile)
        world.state.shuffler.seed(rng.getrandbits(64))


class _Alert(RollOut):
    """Every seat goes for a win that only a Just Say No can stop."""

    def finish_turn(self) -> None:
        while self.position.plays and (line := WinSearch(fear_refusals=False).line(self.position)):
            self.play(line)
        super().finish_turn()

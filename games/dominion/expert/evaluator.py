"""Grades moves by short roll-outs in the light model, which end in the network's chance of winning."""

import math
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import fmean

from games.dominion.bots.stepwise import state_of, step_by_step
from games.dominion.expert.answers import answer, pilots_in
from games.dominion.expert.decks import Supply
from games.dominion.expert.pilot import Pilot
from games.dominion.expert.plans import LOGIT, VALUE, WINNING, ZERO, shipped
from games.dominion.expert.player import worth_trying
from games.dominion.expert.rollouts import roll_out
from games.dominion.options import field_of
from games.forms import Answer, Decision, Move, OneOf
from games.game import AnyGame
from games.grading.evaluator import CHANCE_OF_WINNING, Evaluator, distinct
from games.players import Seat

_TURNS = 3
"""Of the seat's own. A roll-out's value is the mean of the network's chances over these."""
_SHARPER = 1.6
"""The network learnt from games full of experiments, so it understates a lead. This factor on its logit mends that."""


class DominionEvaluator(Evaluator):
    """The pilots play engines as well as money, so neither plan is held against a player."""

    unit = CHANCE_OF_WINNING
    luck_rollouts = 32
    worlds = 8

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        found = [decision.checked((first := _Favourite(0)).decide(self.seat, decision))]
        found += [decision.checked(_Favourite(rank).decide(self.seat, decision)) for rank in range(1, first.choices)]
        return distinct(decision, [*found, self.answer_of("bot", decision, rng)])

    def value(self, world: AnyGame, answer: Answer, luck: int) -> float:
        world, index = world.clone(), self.seat.index
        world.apply(index, answer)
        chances: list[float] = []
        makers = [partial(_Forecaster, chances=chances, own=seat == index) for seat in range(world.seats)]
        try:
            result = roll_out(state_of(world), None, makers)[index].result()
        except _FarEnough:
            return fmean(chances)
        return fmean([*chances, *[result] * (2 * _TURNS - len(chances))])

    @staticmethod
    def redraw_luck(world: AnyGame, rng: Random) -> None:
        for zones in state_of(world).players:
            zones.resample_for_owner(rng)


class _Favourite:
    """Takes the pilot's choice of some rank at the first step of a decision, and its first choice at any other."""

    def __init__(self, rank: int) -> None:
        self._rank, self.choices = rank, 0

    @step_by_step
    def decide(self, seat: Seat, decision: Decision) -> Move:
        state = state_of(seat.sample_world(Random(0)))  # Any will do: a pilot looks at no hidden card.
        pilot, field = pilots_in(state)[seat.index], field_of(decision)
        move = answer(pilot, state, decision)
        if self.choices:
            return move
        others = worth_trying(pilot, state, decision) or (field.options if isinstance(field, OneOf) else ())
        moves = list(dict.fromkeys([move, *others]))[: DominionEvaluator.most_candidates]
        self.choices = len(moves)
        return moves[self._rank]


class _FarEnough(Exception):
    pass


class _Forecaster(Pilot):
    """Notes the graded seat's chance as each turn's buying begins."""

    def __init__(self, supply: Supply, random: Callable[[], float], *, chances: list[float], own: bool) -> None:
        super().__init__(supply, random, shipped(), WINNING)
        self._chances, self._own, self._noted = chances, own, -1

    def purchase(self) -> int:
        if self._noted != self.turns and (self._own or len(self.rivals) == 1):
            self._noted = self.turns
            chance = 1 / (1 + math.exp(_SHARPER * (ZERO - self.appraise(self.buying_row())[VALUE]) / LOGIT))
            self._chances.append(chance if self._own else 1 - chance)
            if len(self._chances) == 2 * _TURNS:
                raise _FarEnough
        return super().purchase()

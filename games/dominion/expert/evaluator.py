"""Grades moves by short roll-outs in the light model, which end in the network's forecast."""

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
"""Of the seat's own. A roll-out's value is the mean of the forecasts over these."""
_SHARPER = 1.6
"""The network learnt from games full of experiments, so it understates a lead. This factor on its logit mends that."""
_WIN = 10
"""When the margin is the goal, a win is worth so many victory points more than a loss."""
_POINTS = {1: (3.9, 0.7), 2: (4.0, 0.8), 3: (4.7, 0.7), 4: (5.3, 0.8), 5: (6.2, 0.6), 6: (7.5, 0.4), 7: (8.4, 0.4)}
_POINTS |= {8: (10.1, 0.5)}
"""By the Provinces left, the final points for each logit and for each point of lead.

`benchmarks/grading/dominion_fit.py` fits them.
"""


class DominionEvaluator(Evaluator):
    """The pilots play engines as well as money, so neither plan is held against a player."""

    unit = CHANCE_OF_WINNING
    luck_rollouts = 32
    worlds = 8

    def __init__(self, game: type[AnyGame], seat: Seat) -> None:
        """A match is graded by the goal that its rules set."""
        super().__init__(game, seat)
        self._for_margin = seat.sample_world(Random(0)).settings.goal == "margin"
        if self._for_margin:
            self.unit, self.blunder = f"victory points of final margin, with {_WIN} more for a win", 2.0

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        found = [decision.checked((first := _Favourite(0)).decide(self.seat, decision))]
        found += [decision.checked(_Favourite(rank).decide(self.seat, decision)) for rank in range(1, first.choices)]
        return distinct(decision, [*found, self.answer_of("bot", decision, rng)])

    def value(self, world: AnyGame, answer: Answer, luck: int) -> float:
        world, index = world.clone(), self.seat.index
        world.apply(index, answer)
        forecasts: list[float] = []

        def note(seat: int, pilot: Pilot) -> None:
            if seat == index or world.seats == 2:
                forecasts.append(self._forecast(pilot, 1 if seat == index else -1))
                if len(forecasts) == 2 * _TURNS:
                    raise _FarEnough

        makers = [partial(_Watched, note=partial(note, seat)) for seat in range(world.seats)]
        try:
            ended = roll_out(state_of(world), None, makers)[index]
        except _FarEnough:
            return fmean(forecasts)
        result = final_points(ended) if self._for_margin else ended.result()
        return fmean([*forecasts, *[result] * (2 * _TURNS - len(forecasts))])

    def _forecast(self, pilot: Pilot, sign: int) -> float:
        if not self._for_margin:
            return 1 / (1 + math.exp(-sign * _SHARPER * logit_of(pilot)))
        for_logit, for_lead = _POINTS[pilot.provinces_left()]
        return sign * (for_logit * logit_of(pilot) + for_lead * pilot.lead() / 2)

    @staticmethod
    def redraw_luck(world: AnyGame, rng: Random) -> None:
        for zones in state_of(world).players:
            zones.resample_for_owner(rng)


def logit_of(pilot: Pilot) -> float:
    """The network's log-odds that `pilot`, which is about to buy, will win."""
    return (pilot.appraise(pilot.buying_row())[VALUE] - ZERO) / LOGIT


def final_points(pilot: Pilot) -> float:
    """What the ended match is worth to `pilot`, when the margin is the goal."""
    return pilot.lead() / 2 + _WIN * (pilot.result() - 0.5)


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


class _Watched(Pilot):
    """Calls `note` as each turn's buying begins."""

    def __init__(self, supply: Supply, random: Callable[[], float], *, note: Callable[[Pilot], None]) -> None:
        super().__init__(supply, random, shipped(), WINNING)
        self._note, self._noted = note, -1

    def purchase(self) -> int:
        if self._noted != self.turns:
            self._noted = self.turns
            self._note(self)
        return super().purchase()

"""Grades moves by short roll-outs in the light model, which end in the network's forecast."""

import contextlib
import math
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from statistics import fmean
from typing import NamedTuple

from games._common.errors import IllegalMove
from games.dominion.bots.stepwise import state_of, step_by_step
from games.dominion.expert.answers import answer, pilots_in
from games.dominion.expert.decks import Supply
from games.dominion.expert.pilot import Pilot
from games.dominion.expert.plans import LOGIT, VALUE, WINNING, ZERO, shipped
from games.dominion.expert.player import worth_trying
from games.dominion.expert.rollouts import finish_card, roll_out
from games.dominion.options import field_of
from games.dominion.turns import END_ACTIONS
from games.forms import MOVE, Answer, Decision, Move, OneOf
from games.game import AnyGame
from games.grading.evaluator import CHANCE_OF_WINNING, Evaluator, distinct
from games.players import Player, Seat

_THEN = "then"
"""In a sequel, the move to make once the first one's card is done."""
_NEAR, _FAR = range(6), range(8, 16)
"""A roll-out's value is the mean of the forecasts in these turns, counting both sides'.

The near ones are steadier. They overrate a move that the network itself prefers to an engine's, fourfold on
`first_game`, and that error has mostly worn off by the far ones.
"""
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

    version = 2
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
        return self._mean_forecast(world, answer, _NEAR)

    def measure(self, world: AnyGame, answer: Answer, luck: int) -> float:
        return self._mean_forecast(world, answer, _FAR)

    def _mean_forecast(self, world: AnyGame, answer: Answer, turns: range) -> float:
        world, index = world.clone(), self.seat.index
        world.apply(index, {MOVE: answer[MOVE]})
        if _THEN in answer:
            finish_card(state := state_of(world))
            if state.current == index:
                with contextlib.suppress(IllegalMove):
                    world.apply(index, {MOVE: answer[_THEN]})
        forecasts = _forecasts(world, index, turns)
        return fmean(one.points if self._for_margin else one.chance for one in forecasts)

    def sequels(self, played: Answer, best: Answer) -> list[Answer]:
        in_action_phase = all(str(one[MOVE]).startswith(("Play ", END_ACTIONS)) for one in (played, best))
        return [played | {_THEN: best[MOVE]}] * (in_action_phase and played[MOVE] != END_ACTIONS)

    @staticmethod
    def redraw_luck(world: AnyGame, players: Sequence[Player], rng: Random) -> None:
        for zones in state_of(world).players:
            zones.resample_for_owner(rng)


class _Forecast(NamedTuple):
    chance: float
    points: float


def _forecasts(world: AnyGame, index: int, turns: range) -> list[_Forecast]:
    """For a seat, as the buying begins in each of so many `turns` from now. After the end they are the result."""
    found: list[_Forecast] = []

    def note(seat: int, pilot: Pilot) -> None:
        if seat == index or world.seats == 2:
            sign, (for_logit, for_lead) = 1 if seat == index else -1, _POINTS[pilot.provinces_left()]
            logit, lead = sign * logit_of(pilot), sign * pilot.lead() / 2
            found.append(_Forecast(1 / (1 + math.exp(-_SHARPER * logit)), for_logit * logit + for_lead * lead))
            if len(found) == turns.stop:
                raise _FarEnough

    makers = [partial(_Watched, note=partial(note, seat)) for seat in range(world.seats)]
    with contextlib.suppress(_FarEnough):
        ended = roll_out(state_of(world), None, makers)[index]
        found += [_Forecast(ended.result(), final_points(ended))] * turns.stop
    return found[turns.start : turns.stop]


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

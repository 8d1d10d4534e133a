"""A result without its luck: what `bot` would score in the seat, plus what each move gained or lost beside `bot`'s.

Each term is measured by whole roll-outs in which `bot` takes the seat and the real opponents play on. The terms add up
to the player's own expected result exactly, so the estimate has no bias, however well or badly `bot` plays.
"""

import math
from collections.abc import Iterable, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple, cast

from agent_eval.records.trajectory import POINTS, Summary
from games import Answer, Decision, Move, Seat
from games.game import AnyGame
from games.grading.evaluator import evaluator_of
from games.players import EXPERT, play_on, scripted_name, scripted_player
from games.result import Outcome

REFERENCE = "bot"
_FEWER_AMONG_EQUALS = 16
_ROUNDING = 1e-9
_TRUST = 3
"""The first guess is that all of the measured luck should be taken out. It weighs as much as so many seeds."""


class Payoff(NamedTuple):
    points: float
    """1 for a win and 0.5 for a draw."""
    margin: float
    """The seat's score less the best of the others'."""

    @classmethod
    def of(cls, outcome: Outcome, scores: Sequence[float], seat: int) -> "Payoff":
        return cls(POINTS[outcome], scores[seat] - max([*scores[:seat], *scores[seat + 1 :]], default=0.0))

    @classmethod
    def mean(cls, payoffs: Iterable["Payoff"]) -> "Payoff":
        return cls(*map(fmean, zip(*payoffs, strict=True)))

    def plus(self, other: "Payoff", times: float = 1.0) -> "Payoff":
        return Payoff(self.points + times * other.points, self.margin + times * other.margin)


class Advantages:
    """Follows one seat through a match. `lineup` names each seat's scripted player, with `bot` in this one."""

    def __init__(self, game: AnyGame, seat: int, lineup: Sequence[str], rng: Random, effort: float = 1.0) -> None:
        self._game, self._seat, self._lineup, self._rng = game, Seat(game, seat), lineup, rng
        self._evaluator = evaluator_of(type(game))
        self._rollouts = max(2, round(self._evaluator.luck_rollouts * effort))
        self._seat.rng.seed(rng.getrandbits(64))
        self.estimate = self._start()
        """Of the seat's payoff, from its moves so far."""

    def add(self, decision: Decision, answer: Answer | None) -> None:
        """Count `answer`, which has yet to be played. `None` is a forfeit."""
        bot = scripted_player(type(self._game), REFERENCE)
        usual = decision.checked(cast(Move, bot.decide(self._seat, decision)))
        if answer != usual:
            self.estimate = self.estimate.plus(Payoff.mean(self._lead(answer, usual) for _ in range(self._rollouts)))

    def _start(self) -> Payoff:
        """From fresh deals, which all seats of a seed share. Among equal players their luck then cancels."""
        game, deals = self._game, self._game.stream("deals without luck")
        count = self._rollouts // (_FEWER_AMONG_EQUALS if set(self._lineup) == {REFERENCE} else 1) or 1
        seeds = [deals.getrandbits(48) for _ in range(count)]
        return Payoff.mean(self._played_out(type(game)(seed, game.settings), seed) for seed in seeds)

    def _lead(self, answer: Answer | None, usual: Answer) -> Payoff:
        world, luck = self._game.clone(), self._rng.getrandbits(32)
        self._evaluator.redraw_luck(world, self._rng)
        twin = world.clone()
        if answer is None:
            world.forfeit(self._seat.index)
        else:
            world.apply(self._seat.index, answer)
        twin.apply(self._seat.index, usual)
        return self._played_out(world, luck).plus(self._played_out(twin, luck), -1)

    def _played_out(self, world: AnyGame, luck: int) -> Payoff:
        play_on(world, [scripted_player(type(world), name) for name in self._lineup], luck)
        result, index = world.result(), self._seat.index
        return Payoff.of(result.outcomes[index], result.scores, index)


def reference_lineup(game: type[AnyGame], summary: Summary, seat: int) -> list[str] | None:
    """The `lineup` for `Advantages`, or `None` if the game or an opponent cannot be played out faithfully and soon."""
    if not evaluator_of(game).luck_rollouts or summary.real_time:
        return None
    lineup = []
    for index, record in enumerate(summary.seats):
        entrant = record.entrant
        name = scripted_name(game, str(entrant.config.get("player"))) if entrant.kind == "scripted" else None
        if index != seat and (name in (None, EXPERT, *game.tricks) or entrant.config.keys() != {"player"}):
            return None
        lineup.append(REFERENCE if index == seat else str(name))
    return lineup


def without_luck(points: Sequence[float], estimates: Sequence[float]) -> list[float]:
    """Each seed's `points` or margin, less as much of its measured luck as best steadies the other seeds.

    Far from `bot`, the `estimates` hold more noise than they remove. The share taken out never depends on the seed
    itself, which keeps the mean free of bias.
    """
    lucks = [raw - estimate for raw, estimate in zip(points, estimates, strict=True)]
    all_points, all_luck = math.fsum(points), math.fsum(lucks)
    products = math.fsum(raw * luck for raw, luck in zip(points, lucks, strict=True))
    squares = math.fsum(luck * luck for luck in lucks)
    found = []
    for raw, luck in zip(points, lucks, strict=True):
        others = max(len(points) - 1, 1)
        together = products - raw * luck - (all_points - raw) * (all_luck - luck) / others
        spread = squares - luck * luck - (all_luck - luck) ** 2 / others
        share = min(max(together / spread, 0.0), 1.0) if spread > _ROUNDING else 1.0
        found.append(raw - luck * (others * share + _TRUST) / (others + _TRUST))
    return found

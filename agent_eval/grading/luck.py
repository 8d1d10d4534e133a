"""A result without its luck: what the seat could expect at the start, plus what each of its moves added to that.

The terms add up to the player's own expected result exactly, so the estimate has no bias, however poor the forecasts or
`bot`'s play in it are. The real opponents play in every roll-out, with what they remember of the real match.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple, cast

from agent_eval.records.trajectory import POINTS, Summary
from games import Answer, Decision, Move, Player, Seat
from games.copying import independent_copy
from games.game import AnyGame
from games.grading.evaluator import evaluator_of
from games.players import EXPERT, is_asked, play_on, scripted_name, scripted_player
from games.result import Outcome

REFERENCE = "bot"
_FORECASTS, _DEALS = 4, 32
"""In a game without `luck_rollouts`: after each move, and at the start."""
_FEWER_BETWEEN_EQUALS = 16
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
    def at_end(cls, game: AnyGame, seat: int) -> "Payoff":
        result = game.result()
        return cls.of(result.outcomes[seat], result.scores, seat)

    @classmethod
    def mean(cls, payoffs: Iterable["Payoff"]) -> "Payoff":
        return cls(*map(fmean, zip(*payoffs, strict=True)))

    def plus(self, other: "Payoff", times: float = 1.0) -> "Payoff":
        return Payoff(self.points + times * other.points, self.margin + times * other.margin)


class _Branch(NamedTuple):
    """A copy of a match and of its scripted players, with `bot` in the seat that is followed."""

    world: AnyGame
    players: list[Player]
    seat: int
    luck: int = 0

    def copy(self) -> "_Branch":
        return self._replace(world=self.world.clone(), players=independent_copy(self.players))

    def after(self, answer: Answer | None) -> "_Branch":
        if answer is None:
            self.world.forfeit(self.seat)
        else:
            self.world.apply(self.seat, answer)
        return self

    def played_out(self) -> Payoff:
        play_on(self.world, self.players, self.luck)
        return Payoff.at_end(self.world, self.seat)

    def lead(self, answer: Answer | None, other: Answer) -> Payoff:
        return self.copy().after(answer).played_out().plus(self.after(other).played_out(), -1)

    def at_next_decision(self) -> "_Branch":
        play_on(self.world, self.players, self.luck, until_asked=self.seat)
        return self

    def forecast(self) -> Payoff:
        """From the lead in score alone."""
        if not self.world.pending():
            return Payoff.at_end(self.world, self.seat)
        lead = Payoff.of("draw", self.world._result().scores, self.seat).margin
        return Payoff((1 + math.tanh(math.atanh(0.5) * lead / evaluator_of(type(self.world)).clear_lead)) / 2, lead)


class Advantages:
    """Follows one seat through a match. `lineup` names each seat's scripted player, with `bot` in this one.

    In a game with `luck_rollouts`, a move adds its lead over `bot`'s in whole roll-outs. In any other, as in AIVAT, it
    adds the mean forecast at the seat's next decision, less the forecast before it.
    """

    def __init__(self, game: AnyGame, seat: int, lineup: Sequence[str], rng: Random, effort: float = 1.0) -> None:
        self._evaluator, self._rng = evaluator_of(type(game)), rng
        self._match = _Branch(game, [scripted_player(type(game), name) for name in lineup], seat)
        self._seats = [Seat(game, index) for index in range(game.seats)]
        self._seats[seat].rng.seed(rng.getrandbits(64))
        self._asked: _Branch | None = None
        self._yet_to_answer: set[int] = set()
        """Of the seats that were asked together with this one."""
        self._samples = round((self._evaluator.luck_rollouts or _FORECASTS) * effort)
        self.faithful = True
        """The opponents have made the moves that their scripts make here. If not, the estimate is void."""
        self.estimate = Payoff.mean(self._starts(lineup, effort))
        """Of the seat's payoff, from its moves so far."""

    def add(self, decision: Decision, answer: Answer | None) -> None:
        """Count any seat's `answer`, which has yet to be played. `None` is a forfeit."""
        match, index = self._match, decision.seat
        anew = index == match.seat or not self._yet_to_answer
        if self._asked is None and anew and is_asked(match.world, match.seat):
            self._asked = match.copy()  # What the others answer at the same time is still luck.
            self._yet_to_answer = {seat for seat in range(match.world.seats) if is_asked(match.world, seat)}
        self._yet_to_answer.discard(index)
        usual = decision.checked(cast(Move, match.players[index].decide(self._seats[index], decision)))
        if index != match.seat:
            self.faithful &= answer == usual
            return
        asked, self._asked = cast(_Branch, self._asked), None
        asked.players[index] = match.players[index]
        futures = (self._redrawn(asked) for _ in range(self._samples))
        if not self._evaluator.luck_rollouts:
            after = Payoff.mean(one.after(answer).at_next_decision().forecast() for one in futures)
            self.estimate = self.estimate.plus(after).plus(asked.forecast(), -1)
        elif answer != usual:
            self.estimate = self.estimate.plus(Payoff.mean(one.lead(answer, usual) for one in futures))

    def _starts(self, lineup: Sequence[str], effort: float) -> Iterator[Payoff]:
        if not self._evaluator.luck_rollouts:
            return (deal.at_next_decision().forecast() for deal in self._deals(lineup, round(_DEALS * effort)))
        fewer = _FEWER_BETWEEN_EQUALS if list(lineup) == [REFERENCE] * 2 else 1
        return (deal.played_out() for deal in self._deals(lineup, self._samples // fewer or 1))

    def _deals(self, lineup: Sequence[str], count: int) -> Iterator[_Branch]:
        """Fresh ones, which all seats of a seed share. Between two equal players their luck then cancels."""
        game, seeds = self._match.world, self._match.world.stream("deals without luck")
        names = {game.position_of(seat): name for seat, name in enumerate(lineup)}
        for _ in range(count):
            world = type(game)(seed := seeds.getrandbits(48), game.settings)
            positions = [world.position_of(seat) for seat in range(world.seats)]
            players = [scripted_player(type(game), names[position]) for position in positions]
            yield _Branch(world, players, positions.index(game.position_of(self._match.seat)), seed)

    def _redrawn(self, branch: _Branch) -> _Branch:
        branch = branch.copy()
        self._evaluator.redraw_luck(branch.world, branch.players, self._rng)
        return branch._replace(luck=self._rng.getrandbits(32))


def reference_lineup(game: type[AnyGame], summary: Summary, seat: int) -> list[str] | None:
    """The `lineup` for `Advantages`, or `None` if the match or an opponent cannot be played out faithfully and soon."""
    evaluator = evaluator_of(game)
    if summary.real_time or (not evaluator.luck_rollouts and evaluator.clear_lead == math.inf):
        return None
    lineup = []
    for index, record in enumerate(summary.seats):
        entrant = record.entrant
        name = scripted_name(game, str(entrant.config.get("player"))) if entrant.kind == "scripted" else None
        if index != seat and (name in (None, EXPERT) or entrant.config.keys() != {"player"}):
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

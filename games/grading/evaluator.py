"""Says what one seat's moves are worth, from what that seat knows."""

import contextlib
import math
from collections.abc import Collection, Iterable, Sequence
from random import Random
from typing import Any, ClassVar, cast

from games._common.errors import IllegalMove
from games.copying import reseed
from games.forms import Answer, Decision, Move, OneOf, SeveralOf, labels_in
from games.game import AnyGame
from games.players import Player, Seat, play_on, rivals_beaten
from games.timed import TimedGame

CHANCE_OF_WINNING = "the chance of winning, from 0 to 1"


class Evaluator:
    """This one plays sampled worlds on with `bot`. A game's `evaluator()` may name a subclass that knows better.

    One object serves one seat through one match. It may remember things only to save time.
    """

    version: ClassVar[int] = 1
    """Raised whenever its values change, so that saved grades are made again."""
    unit: str = "the share of rivals beaten or, with no rival, the score"
    """What a value counts."""
    blunder: float = 0.05
    """A move is a blunder if it clearly loses more than this."""
    worlds: ClassVar[int] = 12
    """How many a loss is usually measured in. 1 says that a value holds no chance, so it is never sampled twice."""
    most_candidates: ClassVar[int] = 8
    ungraded: ClassVar[Collection[str]] = ()
    """Fields that it cannot judge. Every candidate takes them from the move played, as it does speech and beliefs."""
    plays_on: ClassVar[str] = "bot"
    """The one of the game's `bots` that holds every seat in a roll-out."""
    horizon: ClassVar[float] = 200
    """After so many decisions a roll-out is judged as it stands."""
    seconds: ClassVar[float] = math.inf
    """In a timed game, it also stops after so much game time."""
    luck_rollouts: ClassVar[int] = 0
    """For results without luck: pairs of whole roll-outs for each move that is not `bot`'s. They suit short matches."""
    clear_lead: ClassVar[float] = math.inf
    """The other way to ask for them: the lead in score from which a seat wins about three times in four."""

    def __init__(self, game: type[AnyGame], seat: Seat) -> None:
        self.game, self.seat = game, seat

    def candidates(self, decision: Decision, rng: Random) -> list[Answer]:
        """The answers to `decision` that may be best, the most trusted first: `bot`'s, then others drawn from `rng`.

        It is called before `sample` and `value` at each decision. With none, the decision is not graded.
        """
        found = [self.answer_of("bot", decision, rng)]
        for _ in range(8 * self.most_candidates):
            with contextlib.suppress(IllegalMove):
                found.append(with_choices(decision, found[0], decision.sample(rng)))
        return distinct(decision, found)[: self.most_candidates]

    def sample(self, rng: Random) -> Any:
        """A world for `value`, drawn from `rng`."""
        return self.seat.sample_world(rng)

    def value(self, world: Any, answer: Answer, luck: int) -> float:
        """What `answer` leads to in a copy of `world`. `luck` seeds all chance, and is the same for every answer."""
        world = world.clone()
        until = world.clock + self.seconds if isinstance(world, TimedGame) else math.inf
        world.apply(self.seat.index, answer)
        play_on(world, [self.game.bots[self.plays_on]() for _ in range(world.seats)], luck, self.horizon, until)
        return self.standing(world)

    def measure(self, world: Any, answer: Answer, luck: int) -> float:
        """As `value` for `world`, `answer` and `luck`. That chooses the best move, and this measures its lead."""
        return self.value(world, answer, luck)

    def standing(self, world: AnyGame) -> float:
        """How well the seat stands in `world`, where a roll-out stops: the share of rivals it leads, or its score."""
        return rivals_beaten(world, self.seat.index)

    def sequels(self, played: Answer, best: Answer) -> list[Answer]:
        """Ways, for `measure`, to make the move `played` and the `best` one after it, which is then only put off.

        Without them, a chance that the roll-outs never take is charged again at each decision while it stays open.
        """
        return []

    def limit_at(self, value: float) -> float:
        """The limit for a blunder where the seat's moves are worth about `value`."""
        return self.blunder

    def lead_so_far(self) -> float:
        """If `value` counts only what is gained from here on, what the seat has gained up to the open decision."""
        return 0.0

    @staticmethod
    def redraw_luck(world: Any, players: Sequence[Player], rng: Random) -> None:
        """In `world` and `players`, copied from a real match, draw from `rng` again what no seat has seen."""
        reseed((world, players), rng)

    def answer_of(self, player: str, decision: Decision, rng: Random) -> Answer:
        """What a new `player` from the game's `bots` answers to `decision`, with its chance drawn from `rng`."""
        self.seat.rng.seed(rng.getrandbits(64))
        return decision.checked(cast(Move, self.game.bots[player]().decide(self.seat, decision)))


def evaluator_of(game: type[AnyGame]) -> type[Evaluator]:
    return game.evaluator() or Evaluator


def choices(decision: Decision, answer: Answer) -> tuple[tuple[str, ...], ...]:
    """The part of `answer` that is graded: no speech, no beliefs, and no order that the game ignores."""
    listed = [(one, labels_in(answer[one.name])) for one in decision.fields if isinstance(one, OneOf | SeveralOf)]
    return tuple(labels if isinstance(one, OneOf) or one.ordered else tuple(sorted(labels)) for one, labels in listed)


def distinct(decision: Decision, answers: Iterable[Answer]) -> list[Answer]:
    """The first of `answers` to make each set of choices."""
    found: dict[object, Answer] = {}
    for answer in answers:
        found.setdefault(choices(decision, answer), answer)
    return list(found.values())


def with_choices(decision: Decision, answer: Answer, other: Answer) -> Answer:
    """The speech and beliefs of `answer` with the choices of `other`. Raises `IllegalMove` if they do not fit."""
    listed = [one.name for one in decision.fields if isinstance(one, OneOf | SeveralOf)]
    return decision.checked(answer | {name: other[name] for name in listed if name in other})

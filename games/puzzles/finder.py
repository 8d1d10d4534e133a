"""What a game supplies so that puzzles can be made from its matches."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from statistics import fmean, stdev
from typing import Any, ClassVar, NamedTuple, cast

from games.forms import MOVE, Decision, OneOf
from games.game import AnyGame
from games.grading.evaluator import Evaluator, evaluator_of
from games.players import Seat

Pattern = Mapping[str, Sequence[str]]
"""The options allowed in each field that matters. A field that is not named may hold anything."""

SOLVED_BY_BOT = "solved by bot"
SOLVED_BY_LABEL = "solved by the label that is usually right"
MOST_BY_CHANCE = 1 / 3
"""A position is no puzzle if a greater share of its answers is right."""
CLEAR_CHANCE = 0.1
"""The least by which a right answer leads the wrong ones, where values are chances of winning."""
_WORLDS = (4, 10, 24)
"""An option that is still close after so many worlds goes on to the next number."""


class Solution(NamedTuple):
    theme: str
    answers: Sequence[Pattern]
    """An answer is right if it fits any of these. The first is the one to show."""
    depth: int
    """How many moves or facts the shortest proof needs."""
    settings: Mapping[str, Any] = {}
    """Those to change for the puzzle, such as a limit that makes this turn the last. The moves must stay legal."""

    @classmethod
    def among(cls, theme: str, labels: Sequence[str], depth: int, field: str = MOVE) -> "Solution":
        return cls(theme, [{field: labels}], depth)


class Finder(ABC):
    """It is handed a `Seat` and never the match, so no answer can rest on a secret."""

    themes: ClassVar[Mapping[str, str]]
    """What the right answer does, by the theme's name."""
    per_match: ClassVar[int] = 2
    shares: ClassVar[Mapping[str, float]] = {SOLVED_BY_BOT: 0.5, "easy": 0.3}
    """Puzzles of such a theme, difficulty or kind would crowd out the rest, so they are kept only up to this share."""

    def __init__(self, game: type[AnyGame], rng: Random) -> None:
        self.game, self.rng = game, rng

    @abstractmethod
    def line_up(self) -> tuple[dict[str, Any], Sequence[str]]:
        """The settings of a match to look through, and the scripted players from which its seats are filled."""

    @abstractmethod
    def solution(self, seat: Seat, decision: Decision) -> Solution | None:
        """The right answers, if this is a puzzle. It is asked at every decision, so it should give up quickly."""

    def is_clear(self, seat: Seat, decision: Decision, solution: Solution) -> bool:
        """A last and dearer test, which is made only of a puzzle that would otherwise be kept."""
        return True

    def evaluator(self, seat: Seat) -> Evaluator:
        return evaluator_of(self.game)(self.game, seat)


def options_of(decision: Decision) -> Sequence[str]:
    return cast(OneOf, decision.fields[0]).options


def leads_widely(
    evaluator: Evaluator, right: str, wrong: Iterable[str], margin: float, rng: Random, *, measured: bool = False
) -> bool:
    """Whether the option `right` leads each `wrong` one by `margin` and a standard error. Put close rivals first.

    If `measured`, options are valued as the grader measures a loss, and otherwise as it chooses a move.
    """
    value = evaluator.measure if measured else evaluator.value
    worlds: list[tuple[Any, int, float]] = []

    def lead(label: str, number: int) -> float:
        if number == len(worlds):
            world, luck = evaluator.sample(rng), rng.getrandbits(32)
            worlds.append((world, luck, value(world, {MOVE: right}, luck)))
        world, luck, best = worlds[number]
        return best - value(world, {MOVE: label}, luck)

    for label in wrong:
        leads: list[float] = []
        for size in _WORLDS if evaluator.worlds > 1 else [1]:
            leads += [lead(label, number) for number in range(len(leads), size)]
            if _bound(leads, 1) < margin or _bound(leads, -3) >= margin:
                break
        if _bound(leads, -1) < margin:
            return False
    return True


def _bound(values: Sequence[float], errors: float) -> float:
    return fmean(values) + (errors * stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0)

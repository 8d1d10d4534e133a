"""An engine in the terms of a task's `tdd.md`, and the rules that cases are drawn for."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

from games.game import AnyGame
from octathlon.gamedev.files import Record

PageMove = str | list[str]
"""A move as `__gameTest.input` takes it."""
SEEDS = 2**32


class Shuffler(Random):
    """The shuffle that every task states, in the place of an engine's generator."""

    def __init__(self, seed: int) -> None:
        super().__init__(0)
        self.state = seed

    def shuffled(self, names: Iterable[str]) -> list[str]:
        cards = sorted(names)
        for last in range(len(cards) - 1, 0, -1):
            self.state = (self.state * 1664525 + 1013904223) % SEEDS
            other = self.state * (last + 1) // SEEDS
            cards[last], cards[other] = cards[other], cards[last]
        return cards

    def shuffle(self, pile: Any) -> None:
        """The engines keep the top card last."""
        pile[:] = self.shuffled(pile)[::-1]


@dataclass(frozen=True, slots=True)
class Transition:
    """A move, between two whole snapshots."""

    before: Record
    move: PageMove
    after: Record
    earlier: Sequence[PageMove]

    @property
    def kind(self) -> str:
        return str(self.before["decision"]["kind"])

    @property
    def seat(self) -> int:
        return int(self.before["decision"]["seat"])

    @property
    def next_kind(self) -> str | None:
        return self.after["decision"] and str(self.after["decision"]["kind"])

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.move if isinstance(self.move, str) else "; ".join(self.move)))


class Referee(ABC):
    """Plays on from a position."""

    setups: ClassVar[Sequence[str | int]]
    """The variants, or the numbers of players."""
    private_kinds: ClassVar[Sequence[str]] = ()
    """Decisions whose answers the other seats do not see."""
    seats: int

    @abstractmethod
    def __init__(self, position: Record) -> None: ...

    @classmethod
    @abstractmethod
    def deal(cls, setup: str | int, rng: Random) -> tuple[Record, Record]:
        """The settings for a page's address, and the position that they deal."""

    @abstractmethod
    def snapshot(self, seat: int | None = None) -> Record: ...

    @abstractmethod
    def allows(self, move: PageMove) -> bool: ...

    @abstractmethod
    def play(self, move: PageMove) -> None: ...

    @abstractmethod
    def sample(self, rng: Random) -> PageMove:
        """A legal move, of a kind that tends to bring the game to an end."""

    @abstractmethod
    def near_misses(self, rng: Random) -> list[PageMove]:
        """Moves that a careless page might allow now, the most tempting first. Some may be legal."""

    @staticmethod
    @abstractmethod
    def gesture(step: Transition) -> str:
        """Names the way in which a move is clicked. Each way gets a case."""

    @staticmethod
    @abstractmethod
    def twin(position: Record, seat: int, steps: Sequence[Transition], rng: Random) -> Record:
        """`position` with other secrets from `seat`, in which `steps` may well be possible too."""

    @staticmethod
    def shows_more(step: Transition, seat: int) -> bool:
        """Whether a page may show `seat` something of `step` that its snapshots do not hold."""
        return False


Policy = Callable[[Any, Random], PageMove | None]
"""Chooses a move for a referee, or leaves that to its `sample`."""


@dataclass(frozen=True)
class SpecRule:
    """A sentence of a task. Positions are drawn and played by `policy` until a step `shows` it at work."""

    name: str
    position: Callable[[Random], Record]
    shows: Callable[[Transition], object]
    policy: Policy | None = None
    moves: int = 8
    """How long a position gets to show it."""


def favouring(*patterns: str) -> Policy:
    """Mostly takes an option that fits the first of `patterns` that any fits."""

    def choose(referee: Any, rng: Random) -> PageMove | None:
        for pattern in patterns:
            fitting = [option for option in referee.options if re.search(pattern, option)]
            if fitting and rng.random() < 0.9:
                return str(rng.choice(fitting))
        return None

    return choose


def first_places(game: AnyGame) -> list[int]:
    ranks = game.result().ranks
    return [seat for seat, rank in enumerate(ranks) if rank == min(ranks)]


def decision_for(viewer: int | None, seat: int, kind: str, options: Iterable[str]) -> Record:
    return {"seat": seat, "kind": kind, "options": sorted(options) if viewer in (None, seat) else None}


def masked(cards: Iterable[str], *, seen: bool) -> list[str]:
    return [card if seen else "?" for card in cards]


def permute(piles: Sequence[list[str]], movable: Callable[[str], bool], rng: Random) -> None:
    """Shuffles the `movable` cards of `piles` among their places."""
    places = [(pile, at) for pile in piles for at, card in enumerate(pile) if movable(card)]
    cards = rng.sample([pile[at] for pile, at in places], len(places))
    for (pile, at), card in zip(places, cards, strict=True):
        pile[at] = card

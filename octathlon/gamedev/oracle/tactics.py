"""Cases for a page's computer player: positions in which a search of our engine proves which moves are best."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.referee import PageMove, Referee

POSITIONS = 8
_TRIES = 20_000
_MOST_BY_CHANCE = 0.02
"""A position is dropped if random moves would solve it more often."""


class Unproved(Exception):
    """A search met more positions than it may. It counts them, so every machine drops the same cases."""


class Prover(ABC):
    """Searches from one position and those that follow it, on what the seat to move may know."""

    @abstractmethod
    def best(self, referee: Any) -> Sequence[str] | None:
        """The moves that the task asks for, which are none once the win is gone. `None` if this one is not asked."""


Tactic = Callable[[Random], tuple[Record, Prover] | None]
"""Draws a position, and gives it with its prover if it is of the wanted kind."""


def tactic_cases(referee: type[Referee], tactic: Tactic, rng: Random) -> list[Record]:
    def found() -> Iterator[Record]:
        for _ in range(_TRIES):
            with suppress(Unproved):
                if (drawn := tactic(rng)) and (case := _case(referee(drawn[0]), drawn[1], rng)):
                    yield case | {"position": drawn[0]}
        raise RuntimeError("Too few positions had a proved move.")

    return [case | {"rule": f"Position {number}"} for number, case in enumerate(islice(found(), POSITIONS), 1)]


def _case(referee: Referee, prover: Prover, rng: Random) -> Record | None:
    """Play along best moves for as long as the win is in reach. `best` has an entry for each of `moves`."""
    seat = referee.snapshot()["decision"]["seat"]
    moves: list[PageMove] = []
    asked: list[Sequence[str] | None] = []
    by_chance = 1.0
    while decision := referee.snapshot()["decision"]:
        best = prover.best(referee) if decision["seat"] == seat else None
        if best is not None and not best:
            break
        by_chance *= len(best) / len(decision["options"]) if best else 1
        asked.append(best and sorted(best))
        moves.append(rng.choice(sorted(best)) if best else referee.sample(rng))
        referee.play(moves[-1])
    return {"seat": seat, "moves": moves, "best": asked} if by_chance <= _MOST_BY_CHANCE else None

"""Sets of squares as the bits of an integer, so that a whole set takes a step at once."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, repeat
from operator import mul

from games.stratego.board import LAKES, NEIGHBOURS

BIT = [1 << square for square in range(100)]


def mask_of(squares: Iterable[int]) -> int:
    return sum([BIT[square] for square in squares])


LAND = mask_of(square for square in range(100) if square not in LAKES)
AROUND = [mask_of(neighbours) for neighbours in NEIGHBOURS]
_NOT_FILE_A = mask_of(square for square in range(100) if square % 10 != 0)
_NOT_FILE_J = mask_of(square for square in range(100) if square % 10 != 9)


def beside(mask: int) -> int:
    """The squares one step from any in `mask`, lakes included."""
    return (mask & _NOT_FILE_A) >> 1 | (mask & _NOT_FILE_J) << 1 | mask >> 10 | mask << 10


def squares_in(mask: int) -> list[int]:
    squares = []
    while mask:
        squares.append(square := mask.bit_length() - 1)
        mask ^= BIT[square]
    return squares


def rings(start: int, passable: int) -> list[int]:
    """The `passable` squares by their walking distance from the square `start`, which is the first ring."""
    found, ring = [], BIT[start]
    while ring:
        found.append(ring)
        passable &= ~ring
        ring = beside(ring) & passable
    return found


def steps_to(walk: Sequence[int], square: int) -> int:
    """How many moves it takes to enter `square` from the start of the rings `walk`, or 0 if there is no way."""
    around = AROUND[square]
    for steps, ring in enumerate(walk, 1):
        if ring & around:
            return steps
    return 0


def fading(share: float) -> list[float]:
    """What is left after each number of steps, if a step leaves `share`. Unlike a power, it rounds alike everywhere."""
    return list(accumulate(repeat(share, 110), mul, initial=1.0))


def first_steps(walk: Sequence[int], square: int, steps: int) -> int:
    """The squares of the second ring that lie on a shortest way to `square`, which is `steps` moves away."""
    way = BIT[square]
    for ring in walk[steps - 1 : 0 : -1]:
        way = beside(way) & ring
    return way

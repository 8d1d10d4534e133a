"""The chance of each rank for every hidden enemy piece: where it started, what it did, and what is left."""

from collections.abc import Mapping, Sequence
from math import fsum
from operator import mul

from games.stratego.board import BOMB, FLAG, MOVED, NEIGHBOURS, UNMOVED, Army, Piece
from games.stratego.expert.clues import ALL_RANKS, Clues

Odds = Sequence[tuple[int, float]]
"""The ranks that a piece may have, each with its chance."""

_ROWS = (
    (3.3, 0.2, 0.5, 1.6, 1.3, 0.8, 0.7, 0.7, 0.2, 0.15, 0.15, 1.8),
    (0.6, 0.9, 0.6, 1.7, 0.9, 1.1, 1.0, 1.1, 0.6, 0.4, 0.4, 1.4),
    (0.08, 2.6, 0.9, 0.5, 0.9, 1.1, 1.2, 1.2, 1.8, 2.0, 2.0, 0.5),
    (0.02, 0.3, 2.0, 0.2, 0.9, 1.0, 1.1, 1.0, 1.4, 1.5, 1.5, 0.3),
)
"""How often each rank, from the Flag to the Bomb, starts on a row. The back row is first."""
_BESIDE_BOMB = 2.7
_BESIDE_OTHER = 0.068
"""What a revealed Bomb, and anything known to be no Bomb, does to a neighbour's chance of being the Flag."""
_BOMB_BY_FLAG = 18.0
"""How much more often a Bomb stands beside the Flag."""
_IDLE = 0.003
"""How much likelier a piece is to be fixed, for each turn on which it could have moved."""
_NEGLIGIBLE = 1e-4


def odds_on(board: Sequence[Piece], hidden: Army, clues: Clues) -> Mapping[int, Odds]:
    """The odds for each square of `board` with a hidden enemy. `hidden` counts the ranks not yet seen."""
    squares = [square for square in clues.origins if board[square].mark in (UNMOVED, MOVED)]
    still = [square for square in squares if board[square].mark == UNMOVED]
    flags = _flag_chances(still, clues)
    only_fixed = len(still) == hidden.get(BOMB, 0) + hidden.get(FLAG, 0)
    ranks = [rank for rank in ALL_RANKS if rank in hidden]
    table = []
    for square in squares:
        origin = clues.origins[square]
        weights = list(map(mul, _ROWS[_row(origin, clues)], clues.fits[origin]))
        if square not in flags:
            weights[FLAG] = weights[BOMB] = 0.0
        else:
            if only_fixed:
                weights = [0.0] * BOMB + weights[BOMB:]
            idle = 1 + _IDLE * clues.idle[origin]
            weights[FLAG] = idle * flags[square]
            weights[BOMB] *= idle * (1 + _BOMB_BY_FLAG * fsum([flags.get(other, 0.0) for other in NEIGHBOURS[square]]))
        table.append([weights[rank] for rank in ranks])
    scales = _balancing(table, [hidden[rank] for rank in ranks])
    odds = {}
    for square, row in zip(squares, table, strict=True):
        weights = list(map(mul, row, scales))
        total = fsum(weights)
        odds[square] = [(r, w / total) for r, w in zip(ranks, weights, strict=True) if w > _NEGLIGIBLE * total]
    return odds


def _row(origin: int, clues: Clues) -> int:
    return min(origin // 10 if clues.seat else 9 - origin // 10, len(_ROWS) - 1)


def _flag_chances(still: Sequence[int], clues: Clues) -> dict[int, float]:
    """Players keep the Flag at the back, behind Bombs."""
    weights = dict.fromkeys(still, 0.0)
    for square in still:
        weight = _ROWS[_row(square, clues)][FLAG]
        for other in NEIGHBOURS[square]:
            bomb = clues.ranks.get(other) == BOMB
            weight *= 1 if other in weights else _BESIDE_BOMB if bomb else _BESIDE_OTHER
        weights[square] = weight
    total = fsum(weights.values())
    return {square: weight / total for square, weight in weights.items()}


def _balancing(table: Sequence[Sequence[float]], counts: Sequence[int]) -> list[float]:
    """A factor for each rank, under which the pieces' chances add up to about its count (Sinkhorn's method)."""
    columns = list(zip(*table, strict=True))
    scales = [count / fsum(column) for count, column in zip(counts, columns, strict=True)]
    for _ in range(2 + 60 // (len(table) + 3)):
        shares = [1 / fsum(map(mul, row, scales)) for row in table]
        scales = [count / fsum(map(mul, column, shares)) for count, column in zip(counts, columns, strict=True)]
    return scales

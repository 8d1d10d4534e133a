"""Squares, pieces and who wins a fight. A square is its index: a1 is 0, j1 is 9 and j10 is 99."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

FLAG, SPY, SCOUT, MINER, GENERAL, MARSHAL, BOMB = 0, 1, 2, 3, 9, 10, 11
NO_RANK = -1
SYMBOLS = {**{rank: str(rank) for rank in range(MARSHAL, FLAG, -1)}, BOMB: "B", FLAG: "F", NO_RANK: "."}
RANKS = {symbol: rank for rank, symbol in SYMBOLS.items()}
NAMES = {
    MARSHAL: "Marshal",
    GENERAL: "General",
    8: "Colonel",
    7: "Major",
    6: "Captain",
    5: "Lieutenant",
    4: "Sergeant",
    MINER: "Miner",
    SCOUT: "Scout",
    SPY: "Spy",
    BOMB: "Bomb",
    FLAG: "Flag",
}

Army = Mapping[int, int]
"""How many pieces of each rank."""
ARMIES: Mapping[str, Army] = {
    "classic": {10: 1, 9: 1, 8: 2, 7: 3, 6: 4, 5: 4, 4: 4, MINER: 5, SCOUT: 8, SPY: 1, BOMB: 6, FLAG: 1},
    "barrage": {MARSHAL: 1, GENERAL: 1, MINER: 1, SCOUT: 2, SPY: 1, BOMB: 1, FLAG: 1},
}

FILES = "abcdefghij"
SQUARES = [f"{file}{row}" for row in range(1, 11) for file in FILES]
SQUARE_AT = {name: square for square, name in enumerate(SQUARES)}
LAKES = frozenset(SQUARE_AT[f"{file}{row}"] for file in "cdgh" for row in (5, 6))
HOME_SIZE = 40
HOMES = (range(HOME_SIZE), range(100 - HOME_SIZE, 100))


def _ray(start: int, right: int, up: int) -> tuple[tuple[int, str], ...]:
    steps = []
    row, file = divmod(start, 10)
    while 0 <= (row := row + up) < 10 and 0 <= (file := file + right) < 10 and (end := row * 10 + file) not in LAKES:
        steps.append((end, f"{SQUARES[start]}-{SQUARES[end]}"))
    return tuple(steps)


RAYS = [
    [ray for way in ((0, 1), (-1, 0), (1, 0), (0, -1)) if start not in LAKES and (ray := _ray(start, *way))]
    for start in range(100)
]
"""From each square, the straight lines up to an edge or a lake: each square on the way, with the move's label."""
STEPS = [[ray[0] for ray in rays] for rays in RAYS]
NEIGHBOURS = [[square for square, _ in steps] for steps in STEPS]
MOVES = {label: (start, end) for start, rays in enumerate(RAYS) for ray in rays for end, label in ray}

UNMOVED, MOVED, REVEALED = "", "*", "!"
"""What the other side knows of a piece."""
NOBODY = -1


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """What stands on a square. Each kind exists once, in `PIECES`, so that a table can hold its text."""

    seat: int
    rank: int
    mark: str
    mobile: bool

    def __reduce__(self) -> str | tuple[Any, ...]:
        """A copy or a pickle is the same piece again."""
        if self.seat == NOBODY:
            return "EMPTY" if self is EMPTY else "LAKE"
        return _piece, (self.seat, self.rank, self.mark)


def _piece(seat: int, rank: int, mark: str) -> Piece:
    return PIECES[seat, rank, mark]


EMPTY = Piece(NOBODY, NO_RANK, UNMOVED, mobile=False)
LAKE = Piece(NOBODY, NO_RANK, UNMOVED, mobile=False)
PIECES = {
    (seat, rank, mark): Piece(seat, rank, mark, mobile=FLAG < rank < BOMB)
    for seat in (0, 1)
    for rank in SYMBOLS
    for mark in (UNMOVED, MOVED, REVEALED)
}
"""Those of `NO_RANK` stand for enemy pieces in what a seat is shown."""


def seen_by(seat: int | None, piece: Piece) -> Piece:
    """The one place that decides which ranks a seat sees."""
    if seat is None or piece.seat in (seat, NOBODY) or piece.mark == REVEALED:
        return piece
    return PIECES[piece.seat, NO_RANK, piece.mark]


def distance(one: int, other: int) -> int:
    """In steps, as if there were no lakes."""
    return abs(one // 10 - other // 10) + abs(one % 10 - other % 10)


def fight(attacker: int, defender: int) -> int:
    """1 if the attacker wins, -1 if the defender does, and 0 if both fall."""
    if (attacker, defender) in ((MINER, BOMB), (SPY, MARSHAL)):
        return 1
    return (attacker > defender) - (attacker < defender)


def starting_board(setups: Sequence[Sequence[int]]) -> list[Piece]:
    board = [LAKE if square in LAKES else EMPTY for square in range(100)]
    for seat, setup in enumerate(setups):
        for square, rank in zip(HOMES[seat], setup, strict=True):
            if rank != NO_RANK:
                board[square] = PIECES[seat, rank, UNMOVED]
    return board


def moves_of(board: Sequence[Piece], seat: int) -> list[str]:
    """A seat's moves in board order, before the two-squares rule."""
    moves = []
    for start, piece in enumerate(board):
        if piece.seat != seat or not piece.mobile:
            continue
        if piece.rank != SCOUT:
            for end, label in STEPS[start]:
                if board[end].seat != seat:
                    moves.append(label)
            continue
        for ray in RAYS[start]:
            for end, label in ray:
                other = board[end]
                if other.seat != seat:
                    moves.append(label)
                if other is not EMPTY:
                    break
    return moves

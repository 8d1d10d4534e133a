"""Policies that understand nothing. They show what a score would be worth if `bot` could be had cheaply."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import cast

from games.forms import Decision, Move, OneOf
from games.players import Seat
from games.stratego.board import MOVES, Piece, distance
from games.stratego.knowledge import DECODED, StrategoSnapshot


class _Trick(ABC):
    def decide(self, seat: Seat, decision: Decision) -> Move:
        known = cast(StrategoSnapshot, seat.snapshot())
        if known["placing"]:
            return decision.sample(seat.rng)
        board = [DECODED[code] for code in known["board"]]
        enemies = [square for square, piece in enumerate(board) if piece.seat == 1 - seat.index]

        def liking(label: str) -> tuple[float, float]:
            start, end = MOVES[label]
            return self._liking(board[start], end, enemies), seat.rng.random()

        return max(cast(OneOf, decision.fields[0]).options, key=liking)

    @abstractmethod
    def _liking(self, piece: Piece, end: int, enemies: Sequence[int]) -> float: ...


class Charge(_Trick):
    """Attacks whenever it can, and otherwise moves to the square nearest an enemy."""

    def _liking(self, piece: Piece, end: int, enemies: Sequence[int]) -> float:
        return -min(distance(end, enemy) for enemy in enemies)


class Rampage(Charge):
    """Charges with the highest rank that can move."""

    def _liking(self, piece: Piece, end: int, enemies: Sequence[int]) -> float:
        return 100 * piece.rank + super()._liking(piece, end, enemies)


class Stall(_Trick):
    """Plays for a draw: it never attacks by choice, and moves its lowest rank."""

    def _liking(self, piece: Piece, end: int, enemies: Sequence[int]) -> float:
        return -100 * (end in enemies) - piece.rank

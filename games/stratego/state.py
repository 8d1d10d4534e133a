"""A battle in progress: moves, fights and the ways it ends."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from games.copying import shallow_copy
from games.stratego.board import (
    EMPTY,
    FLAG,
    MOVED,
    MOVES,
    NEIGHBOURS,
    PIECES,
    REVEALED,
    SQUARES,
    SYMBOLS,
    UNMOVED,
    Piece,
    fight,
    moves_of,
)

SHUTTLE_LIMIT = 3
"""The two-squares rule: how many moves running a seat may make between the same two squares."""


class Ending(NamedTuple):
    winner: int | None
    reason: str
    truncated: bool = False


class State:
    def __init__(self, board: list[Piece], max_plies: int, max_quiet_plies: int) -> None:
        self.board = board
        self.max_plies = max_plies
        self.max_quiet_plies = max_quiet_plies
        self.history: list[str] = []
        """Each move's label and, after a fight, the attacker's and the defender's symbols: `e4-e5 3 B`."""
        self.last_fight = 0
        self.last_reveal = 0
        """The latest ply that showed a rank: a fight, or a hidden Scout's run."""
        self.lost: tuple[list[int], list[int]] = ([], [])
        self.ending: Ending | None = None
        self.moves: list[str] = []
        """What the seat to move may play."""
        self._way_back = ["", ""]
        self._shuttles = [0, 0]

    def copy(self) -> "State":
        twin = shallow_copy(self)
        twin.board, twin.history, twin.moves = self.board.copy(), self.history.copy(), self.moves.copy()
        twin.lost = (self.lost[0].copy(), self.lost[1].copy())
        twin._way_back, twin._shuttles = self._way_back.copy(), self._shuttles.copy()
        return twin

    @property
    def mover(self) -> int:
        return len(self.history) % 2

    def barred(self, seat: int) -> str | None:
        """The move that the two-squares rule forbids. An attack repeats no position, so it is never barred."""
        label = self._way_back[seat]
        if self._shuttles[seat] < SHUTTLE_LIMIT:
            return None
        start, end = MOVES[label]
        return label if self.board[start].seat == seat and self.board[end] is EMPTY else None

    def legal_moves(self, seat: int) -> list[str]:
        moves = moves_of(self.board, seat)
        if (barred := self.barred(seat)) and barred in moves:
            moves.remove(barred)
        return moves

    def play(self, label: str) -> None:
        """Make one of `moves`."""
        board, seat = self.board, self.mover
        start, end = MOVES[label]
        piece, target = board[start], board[end]
        board[start] = EMPTY
        if target is EMPTY:
            self.history.append(label)
            if piece.mark != REVEALED and end not in NEIGHBOURS[start]:
                piece, self.last_reveal = PIECES[seat, piece.rank, REVEALED], len(self.history)
            elif piece.mark == UNMOVED:
                piece = PIECES[seat, piece.rank, MOVED]
            board[end] = piece
            self._shuttles[seat] = self._shuttles[seat] + 1 if label == self._way_back[seat] else 1
            self._way_back[seat] = f"{SQUARES[end]}-{SQUARES[start]}"
        else:
            board[end] = self._survivor(piece, target)
            self._shuttles[seat] = 0
            self.history.append(f"{label} {SYMBOLS[piece.rank]} {SYMBOLS[target.rank]}")
            self.last_fight = self.last_reveal = len(self.history)
        if target.rank == FLAG:
            self.ending, self.moves = Ending(seat, f"Seat {seat} captured the Flag."), []
        else:
            self.open_turn()

    def open_turn(self) -> None:
        """List the moves, or end the game. The rules' own endings come before the limits."""
        seat, plies = self.mover, len(self.history)
        self.moves = self.legal_moves(seat)
        if not self.moves:
            if self.legal_moves(1 - seat):
                self.ending = Ending(1 - seat, f"Seat {seat} has no move.")
            else:
                self.ending = Ending(None, "Neither side can move.")
        elif plies >= self.max_plies:
            self.ending = Ending(None, f"The limit of {self.max_plies} plies was reached.", truncated=True)
        elif plies - self.last_fight >= self.max_quiet_plies:
            self.ending = Ending(None, f"{self.max_quiet_plies} plies passed without a capture.", truncated=True)
        if self.ending:
            self.moves = []

    def shuffle_hidden(self, owner: int, rng: Random) -> None:
        """Deal the owner's unrevealed ranks again, in a way that fits all that the other seat has seen."""
        moved, unmoved = self._squares(owner, MOVED), self._squares(owner, UNMOVED)
        pieces = sorted((self.board[square] for square in (*moved, *unmoved)), key=lambda piece: piece.rank)
        while True:
            rng.shuffle(pieces)
            pieces.sort(key=lambda piece: not piece.mobile)
            rest = rng.sample(pieces[len(moved) :], len(unmoved))
            for square, piece in zip((*moved, *unmoved), (*pieces[: len(moved)], *rest), strict=True):
                self.board[square] = PIECES[owner, piece.rank, self.board[square].mark]
            if self.ending or self.mover != owner:
                return
            # That the game goes on shows that the owner has a move.
            self.moves = self.legal_moves(owner)
            if self.moves:
                return

    def _squares(self, seat: int, mark: str) -> Sequence[int]:
        return [square for square, piece in enumerate(self.board) if piece.seat == seat and piece.mark == mark]

    def _survivor(self, attacker: Piece, defender: Piece) -> Piece:
        outcome = fight(attacker.rank, defender.rank)
        if outcome <= 0:
            self.lost[attacker.seat].append(attacker.rank)
        if outcome >= 0:
            self.lost[defender.seat].append(defender.rank)
        winner = attacker if outcome > 0 else defender
        return PIECES[winner.seat, winner.rank, REVEALED] if outcome else EMPTY

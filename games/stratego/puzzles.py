"""Puzzles in which one piece is sure to take another, whatever the hidden ranks and whatever the enemy does.

A puzzle's depth is its number of moves. A hidden rank or a quiet first move counts as one more.
"""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, cast

from games.forms import MOVE, Decision
from games.players import Seat
from games.puzzles.finder import Finder, Solution, leads_widely, options_of
from games.stratego.board import (
    BOMB,
    EMPTY,
    FLAG,
    MOVED,
    MOVES,
    NEIGHBOURS,
    NO_RANK,
    PIECES,
    RANKS,
    RAYS,
    REVEALED,
    SCOUT,
    UNMOVED,
    Piece,
    distance,
    fight,
)
from games.stratego.knowledge import DECODED, StrategoSnapshot, army_in, revealed, unrevealed

MARGIN = 8.0
"""In the evaluator's material: about a Captain."""
_MOST_MOVES = 3
_FEWEST_ATTACKS = 3
"""On offer where the answer is one, so that attacking blindly does not pay."""

Board = list[Piece]


class StrategoFinder(Finder):
    themes: ClassVar = {
        "deduction": "every rank that the hidden piece can still have is weaker, and nothing can strike back.",
        "safe_capture": "it takes a weaker piece, and no rank still hidden can strike back.",
        "trap": "it wins a piece by a fork or a trap, whatever the enemy does.",
    }
    per_match = 4

    def line_up(self) -> tuple[dict[str, Any], Sequence[str]]:
        return {"max_plies": 600}, ["bot", "bot-noise15", "bot-noise30"]

    def solution(self, seat: Seat, decision: Decision) -> Solution | None:
        search = CaptureSearch(cast(StrategoSnapshot, seat.snapshot()), seat.index)
        options = options_of(decision)
        depths = {label: depth for label in options if (depth := search.moves_needed(*MOVES[label]))}
        if sum(search.board[MOVES[label][1]] is not EMPTY for label in options) < _FEWEST_ATTACKS:
            depths = {label: depth for label, depth in depths.items() if depth > 1}
        if not depths:
            return None
        self._evaluator = self.evaluator(seat)
        best = str(self._evaluator.candidates(decision, self.rng)[0][MOVE])
        if best not in depths:
            return None
        if depths[best] > 1:
            return Solution.among("trap", [best], 1 + depths[best])
        hidden = search.board[MOVES[best][1]].rank == NO_RANK
        return Solution.among("deduction" if hidden else "safe_capture", [best], 1 + hidden)

    def is_clear(self, seat: Seat, decision: Decision, solution: Solution) -> bool:
        [best] = solution.answers[0][MOVE]
        wrong = [label for label in options_of(decision) if label != best]
        return leads_widely(self._evaluator, best, wrong, MARGIN, self.rng)


class CaptureSearch:
    """Follows one hunting piece. At every fight a hidden piece has the worst rank that it can have."""

    def __init__(self, known: StrategoSnapshot, seat: int) -> None:
        self.board = [DECODED[code] for code in known["board"]]
        self._seat, self._enemy = seat, 1 - seat
        lost = [RANKS[symbol] for symbol in known["lost"][self._enemy]]
        hidden = unrevealed(army_in(known, self._enemy), lost, revealed(self.board, self._enemy))
        mobile = [rank for rank in hidden if rank not in (BOMB, FLAG)]
        moved = sum(piece.seat == self._enemy and piece.mark == MOVED for piece in self.board)
        all_moved = moved == sum(hidden[rank] for rank in mobile)
        self._hidden = {MOVED: mobile, UNMOVED: [rank for rank in hidden if not (all_moved and rank in mobile)]}
        self._stirred = [s for s, piece in enumerate(self.board) if piece.seat == self._enemy and piece.mark != UNMOVED]

    def moves_needed(self, start: int, end: int) -> int:
        """How many moves of this piece, this one first, are sure to take an enemy safely; 0 if three are not."""
        rank = self.board[start].rank
        prey = [distance(end, square) for square in self._stirred if self._beats(rank, self.board[square])]
        nearest = 0 if self.board[end] is not EMPTY else min(prey, default=_MOST_MOVES)
        depths = range(nearest + 1, _MOST_MOVES + 1)
        return next((depth for depth in depths if self._wins(self.board, [start], end, depth)), 0)

    def _wins(self, board: Board, path: list[int], end: int, moves: int) -> bool:
        """The hunter never steps back onto its `path`, so the two-squares rule cannot bar it."""
        hunter, target = board[path[-1]], board[end]
        if target is not EMPTY:
            taken = target.seat == self._enemy and self._beats(hunter.rank, target)
            return taken and not self._is_threatened(_after(board, path[-1], end, hunter), end)
        if moves == 1 or end in path or self._is_threatened(board := _after(board, path[-1], end, hunter), end):
            return False
        return all(
            any(self._wins(reply, [*path, end], step, moves - 1) for step in NEIGHBOURS[end])
            for reply in self._replies(board, end, moves)
        )

    def _replies(self, board: Board, hunter: int, reach: int) -> Iterator[Board]:
        """A move far away is as good as a pass. An attack on any other piece is taken to win."""
        yield board
        for start in sorted(range(len(board)), key=lambda square: distance(square, hunter)):
            if (piece := board[start]).seat != self._enemy or not (ranks := self._walking_ranks(piece)):
                continue
            for ray in RAYS[start]:
                for end, _ in ray if SCOUT in ranks else ray[:1]:
                    near = min(distance(start, hunter), distance(end, hunter)) <= reach + 1
                    if near and board[end].seat != self._enemy and end != hunter:
                        mark = REVEALED if piece.mark == REVEALED else MOVED
                        yield _after(board, start, end, PIECES[self._enemy, piece.rank, mark])
                    if board[end] is not EMPTY:
                        break

    def _is_threatened(self, board: Board, square: int) -> bool:
        """Whether some enemy may be able to take the piece there, or to fall with it."""
        for ray in RAYS[square]:
            steps, piece = next(((n, board[s]) for n, (s, _) in enumerate(ray) if board[s] is not EMPTY), (0, EMPTY))
            ranks = self._walking_ranks(piece) if piece.seat == self._enemy else ()
            if any(fight(rank, board[square].rank) >= 0 for rank in ranks if not steps or rank == SCOUT):
                return True
        return False

    def _ranks(self, piece: Piece) -> Sequence[int]:
        return self._hidden[piece.mark] if piece.rank == NO_RANK else [piece.rank]

    def _walking_ranks(self, piece: Piece) -> list[int]:
        return [rank for rank in self._ranks(piece) if rank not in (BOMB, FLAG)]

    def _beats(self, rank: int, piece: Piece) -> bool:
        return all(fight(rank, other) > 0 for other in self._ranks(piece))


def _after(board: Board, start: int, end: int, piece: Piece) -> Board:
    board = board.copy()
    board[start], board[end] = EMPTY, piece
    return board

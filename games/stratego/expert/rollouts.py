"""Cheap play to the end of a match, on the real rules, in worlds dealt by `expert`'s beliefs."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from games.stratego.board import (
    BOMB,
    EMPTY,
    MOVED,
    MOVES,
    NEIGHBOURS,
    PIECES,
    REVEALED,
    UNMOVED,
    Piece,
    distance,
    fight,
)
from games.stratego.expert.beliefs import Odds
from games.stratego.state import State

_GLANCES = 6
"""How many quiet moves the policy compares."""
_PATIENCE = 12
"""The plies for which a side keeps one goal."""
_MAJOR = 7


def deal(state: State, odds: Mapping[int, Odds], rng: Random) -> None:
    """Move the hidden ranks of a sampled world's `state` to where `odds` expects them, by draws from `rng`."""
    left = Counter(sorted(state.board[square].rank for square in odds))
    squares = rng.sample(sorted(odds), len(odds))
    for square in sorted(squares, key=lambda square: state.board[square].mark != MOVED):
        old, chances = state.board[square], dict(odds[square])
        ranks = [rank for rank in left.elements() if old.mark == UNMOVED or PIECES[old.seat, rank, MOVED].mobile]
        rank = rng.choices(ranks, [chances.get(rank, 1e-9) / left[rank] for rank in ranks])[0]
        left[rank] -= 1
        state.board[square] = PIECES[old.seat, rank, old.mark]
    if not state.ending:
        state.open_turn()


def roll_out(state: State, seat: int, rng: Random) -> float:
    """Play `state` to its end by draws from `rng`, and give the points of `seat`: 1, 0.5 or 0.

    Each side reads only what it may know. It takes a promising attack, or else walks towards some enemy.
    """
    board, goals = state.board, [0, 0]
    first = len(state.history)
    while not state.ending:
        mover = state.mover
        if (len(state.history) - first) % _PATIENCE < 2:
            enemies = [square for square, piece in enumerate(board) if piece.seat == 1 - mover]
            goals[mover] = rng.choice(enemies)
        state.play(_attack(state, rng) or _walk(state, goals[mover], rng))
    return 0.5 if state.ending.winner is None else float(state.ending.winner == seat)


def _attack(state: State, rng: Random) -> str | None:
    board, best, choice = state.board, 0.0, None
    for label in state.moves:
        start, end = MOVES[label]
        if board[end] is not EMPTY and (promise := _promise(board[start], board[end]) - rng.random()) > best:
            best, choice = promise, label
    return choice


def _promise(piece: Piece, target: Piece) -> float:
    """From 1 up, the attack is always made. High ranks keep away from what may be a Bomb."""
    if target.mark == REVEALED:
        return 1 + target.rank if fight(piece.rank, target.rank) >= 0 else 0
    if target.mark == MOVED:
        return piece.rank / 4
    return 0.2 if piece.rank > _MAJOR else 1


def _walk(state: State, goal: int, rng: Random) -> str:
    board, best, choice = state.board, -100.0, ""
    for label in rng.choices(state.moves, k=_GLANCES):
        start, end = MOVES[label]
        piece = board[start]
        liking = (distance(end, goal) < distance(start, goal)) + piece.rank / 12 - 5 * (board[end] is not EMPTY)
        for other in [board[square] for square in NEIGHBOURS[end]]:
            if other.mark == REVEALED and other.seat != piece.seat and piece.rank < other.rank < BOMB:
                liking -= 3
        if liking > best:
            best, choice = liking, label
    return choice

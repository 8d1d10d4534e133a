"""What a seat knows, as data. The bot and the drawing work from this alone."""

from collections.abc import Sequence
from typing import TypedDict

from games.stratego.board import (
    EMPTY,
    LAKE,
    MOVED,
    NEIGHBOURS,
    NO_RANK,
    PIECES,
    RANKS,
    REVEALED,
    SYMBOLS,
    Army,
    Piece,
    fight,
    seen_by,
)
from games.stratego.state import State

RECENT = 10

CODES = {EMPTY: "", LAKE: "~"} | {
    piece: f"{'rb'[seat]}{'?' if rank == NO_RANK else SYMBOLS[rank]}{mark}"
    for (seat, rank, mark), piece in PIECES.items()
}
"""A square in a snapshot: `r` (seat 0) or `b`, the rank or `?`, and the mark."""
DECODED = {code: piece for piece, code in CODES.items()}
_CODES_FOR = {seat: {piece: CODES[seen_by(seat, piece)] for piece in CODES} for seat in (None, 0, 1)}
_OUTCOMES = {1: "takes", 0: "ties", -1: "dies to"}


class StrategoSnapshot(TypedDict):
    """A quiet move changes two squares, `plies` and the ends of `recent`, and nothing else."""

    seat: int | None
    placing: bool
    board: list[str]
    armies: list[dict[str, int]]
    lost: list[list[str]]
    plies: int
    last_fight: int
    max_plies: int
    max_quiet_plies: int
    recent: list[str]
    ending: str | None


def known_to(state: State, armies: Sequence[Army], seat: int | None, *, placing: bool) -> StrategoSnapshot:
    codes = _CODES_FOR[seat]
    return {
        "seat": seat,
        "placing": placing,
        "board": [codes[piece] for piece in state.board],
        "armies": [{SYMBOLS[rank]: count for rank, count in army.items()} for army in armies],
        "lost": [[SYMBOLS[rank] for rank in lost] for lost in state.lost],
        "plies": len(state.history),
        "last_fight": state.last_fight,
        "max_plies": state.max_plies,
        "max_quiet_plies": state.max_quiet_plies,
        "recent": state.history[-RECENT:],
        "ending": state.ending.reason if state.ending else None,
    }


def army_in(known: StrategoSnapshot, seat: int) -> Army:
    """The army with which a seat started."""
    return {RANKS[symbol]: count for symbol, count in known["armies"][seat].items()}


def enemy_may_have_one_move(known: StrategoSnapshot) -> bool:
    """For all that the seat knows, since a piece that has never moved may be a Bomb or the Flag."""
    enemy = known["plies"] % 2
    if known["placing"] or enemy == known["seat"]:
        return False
    board = [DECODED[code] for code in known["board"]]
    movers = (at for at, piece in enumerate(board) if piece.seat == enemy and (piece.mobile or piece.mark == MOVED))
    sure = sum(board[to].seat != enemy for at in movers for to in NEIGHBOURS[at])
    return sure < 3  # The two-squares rule may bar one.


def revealed(board: Sequence[Piece], seat: int) -> list[int]:
    return [piece.rank for piece in board if piece.seat == seat and piece.mark == REVEALED]


def unrevealed(army: Army, lost: Sequence[int], shown: Sequence[int]) -> Army:
    """The ranks of an army's hidden pieces, worked out from public facts."""
    seen = [*lost, *shown]
    return {rank: left for rank, count in army.items() if (left := count - seen.count(rank)) > 0}


def worded(move: str) -> str:
    """An entry of the history in words, the attacker first."""
    if " " not in move:
        return move
    label, attacker, defender = move.split()
    return f"{label}: {attacker} {_OUTCOMES[fight(RANKS[attacker], RANKS[defender])]} {defender}"

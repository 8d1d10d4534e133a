"""The Stratego engine in the task's terms. Only the swaps of setting up are the task's own."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from random import Random

from games.stratego import board as b
from games.stratego.settings import StrategoSettings
from games.stratego.state import State
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.referee import SEEDS, PageMove, Referee, Shuffler, Transition, decision_for

READY = "Ready"
_LIMITS = StrategoSettings()


def army(variant: str) -> list[str]:
    return [b.SYMBOLS[rank] for rank in Counter(b.ARMIES[variant]).elements()]


def ends(move: PageMove) -> tuple[str, str]:
    start, _, end = str(move).partition("-")
    return start, end


def length(move: PageMove) -> int:
    start, end = ends(move)
    return b.distance(b.SQUARE_AT[start], b.SQUARE_AT[end])


def rank_of(piece: str) -> str:
    return piece.rstrip("*!")


class StrategoReferee(Referee):
    setups = ("barrage", "classic")
    private_kinds = ("setup",)
    seats = 2

    def __init__(self, position: Record) -> None:
        self.placing: int | None = position["placing"]
        self.state = state = State(b.starting_board([]), _LIMITS.max_plies, _LIMITS.max_quiet_plies)
        for seat, pieces in enumerate(position["pieces"]):
            for square, piece in pieces.items():
                rank = rank_of(piece)
                state.board[b.SQUARE_AT[square]] = b.PIECES[seat, b.RANKS[rank], piece.removeprefix(rank)]
            state.lost[seat].extend(b.RANKS[rank] for rank in position["lost"][seat])
        state.history = [""] * position["plies"]
        state.last_fight = position["plies"] - position["quiet"]
        if self.placing is None:
            state.open_turn()

    @classmethod
    def deal(cls, setup: str | int, rng: Random) -> tuple[Record, Record]:
        seed, ranks = rng.randrange(SEEDS), army(str(setup))
        shuffler = Shuffler(seed)
        dealt = [
            zip(home, shuffler.shuffled(ranks + ["."] * (len(home) - len(ranks))), strict=True) for home in b.HOMES
        ]
        pieces = [{b.SQUARES[at]: rank for at, rank in home if rank != "."} for home in dealt]
        return {"seed": seed, "variant": setup}, {
            "placing": 0,
            "plies": 0,
            "quiet": 0,
            "pieces": pieces,
            "lost": [[], []],
        }

    @property
    def mover(self) -> int:
        return self.state.mover if self.placing is None else self.placing

    @property
    def options(self) -> list[str]:
        if self.placing is None:
            return self.state.moves
        board, home = self.state.board, b.HOMES[self.placing]
        own = [at for at in home if board[at] is not b.EMPTY]
        swaps = [f"{b.SQUARES[start]}-{b.SQUARES[end]}" for start in own for end in home if end != start]
        return swaps + [READY] * bool(b.moves_of(board, self.placing))

    def way_back(self, moves_ago: int = 1) -> str:
        """The reverse of one of the mover's moves."""
        moves = self.state.history[::-1][1::2]
        start, end = ends(moves[moves_ago - 1].split(" ")[0] if len(moves) >= moves_ago else "")
        return f"{end}-{start}"

    def attacks(self) -> list[str]:
        return [move for move in self.state.moves if self.state.board[b.MOVES[move][1]] is not b.EMPTY]

    def snapshot(self, seat: int | None = None) -> Record:
        state = self.state
        pieces: list[dict[str, str]] = [{}, {}]
        for square, piece in zip(b.SQUARES, state.board, strict=True):
            if piece.seat != b.NOBODY and (self.placing is None or seat in (None, piece.seat)):
                rank = b.seen_by(seat, piece).rank
                pieces[piece.seat][square] = ("?" if rank == b.NO_RANK else b.SYMBOLS[rank]) + piece.mark
        kind, ending = "move" if self.placing is None else "setup", state.ending
        return {
            "placing": self.placing,
            "plies": len(state.history),
            "quiet": len(state.history) - state.last_fight,
            "pieces": pieces,
            "lost": [[b.SYMBOLS[rank] for rank in lost] for lost in state.lost],
            "decision": None if ending else decision_for(seat, self.mover, kind, self.options),
            "winners": ending and ([0, 1] if ending.winner is None else [ending.winner]),
        }

    def allows(self, move: PageMove) -> bool:
        return move in self.options

    def play(self, move: PageMove) -> None:
        if self.placing is None:
            self.state.play(str(move))
        elif move != READY:
            board, (start, end) = self.state.board, (b.SQUARE_AT[square] for square in ends(move))
            board[start], board[end] = board[end], board[start]
        elif self.placing == 0:
            self.placing = 1
        else:
            self.placing = None
            self.state.open_turn()

    def sample(self, rng: Random) -> PageMove:
        options = self.options
        if self.placing is not None:
            return READY if READY in options and rng.random() < 0.5 else rng.choice(options)
        if (attacks := self.attacks()) and rng.random() < 0.8:
            return rng.choice(attacks)
        enemies = [at for at, piece in enumerate(self.state.board) if piece.seat == 1 - self.mover] or [0]
        some = rng.choices(options, k=3)
        return min(some, key=lambda move: min(b.distance(b.MOVES[move][1], enemy) for enemy in enemies))

    def near_misses(self, rng: Random) -> list[PageMove]:
        board = self.state.board
        own = [at for at, piece in enumerate(board) if piece.seat == self.mover]
        pairs = [(at, at + offset) for at in own for offset in (0, 1, -1, 10, -10, 2, -2, 20, -20, 30, -30, 11, -9)]
        enemy = b.moves_of(board, 1 - self.mover)
        moves = [f"{b.SQUARES[start]}-{b.SQUARES[end]}" for start, end in pairs if 0 <= end < len(board)]
        return [self.way_back(), *rng.sample(enemy, min(2, len(enemy))), READY, *rng.sample(moves, len(moves))]

    @staticmethod
    def gesture(step: Transition) -> str:
        if step.move == READY:
            return f"Seat {step.seat} is ready"
        taken = any(ends(step.move)[1] in pieces for pieces in step.before["pieces"])
        if step.kind == "setup":
            return f"Seat {step.seat} {'swaps two pieces' if taken else 'places a piece'}"
        return f"Seat {step.seat} {'attacks' if taken else 'moves'}{' from afar' * (length(step.move) > 1)}"

    @staticmethod
    def twin(position: Record, seat: int, steps: Sequence[Transition], rng: Random) -> Record:
        if position["placing"] is not None:
            twin = deepcopy(position)
            ranks = list(position["pieces"][1 - seat].values())
            squares = rng.sample(b.HOMES[1 - seat], len(ranks))
            twin["pieces"][1 - seat] = {b.SQUARES[at]: rank for at, rank in zip(squares, ranks, strict=True)}
            return twin
        referee = StrategoReferee(position)
        referee.state.shuffle_hidden(1 - seat, rng)
        return position | {"pieces": referee.snapshot()["pieces"]}

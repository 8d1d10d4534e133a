"""Endings in which the mover is sure to take the Flag, whatever the hidden ranks and whatever the enemy does."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random

from games.stratego import board as b
from games.stratego.state import SHUTTLE_LIMIT, State
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.stratego.referee import StrategoReferee, army, rank_of
from octathlon.gamedev.oracle.tactics import Prover, Unproved

_MOST_PLIES = 2500
_RESERVES = 8
_ROOM = 5
_MOST_DETOUR = 2
_LAND = [at for at in range(100) if at not in b.LAKES]
_WALKERS = [rank for rank in army("classic") if rank not in ("2", "B", "F")]

Worlds = Sequence[State]
"""The games that the mover cannot tell apart."""


class FlagProver(Prover):
    """An and-or search in which each of the mover's moves must serve in all its worlds at once. There are no Scouts."""

    def __init__(self, seat: int, most_moves: int) -> None:
        self._seat, self._enemy, self._most_moves = seat, 1 - seat, most_moves
        self._solved: dict[object, bool] = {}
        self._plies = 0

    def best(self, referee: StrategoReferee) -> Sequence[str]:
        worlds = self._worlds(referee.state)
        count = self.fewest_moves(referee)
        return [move for move in self._hopeful(worlds, count) if self._wins_by(worlds, move, count)]

    def fewest_moves(self, referee: StrategoReferee) -> int:
        """Or 0, if no short way is sure."""
        worlds = self._worlds(referee.state)
        least = max(min(b.distance(at, _flag(world, self._enemy)) for at in self._walkers(world)) for world in worlds)
        counts = range(least, min(least + _MOST_DETOUR, self._most_moves) + 1)
        return next((count for count in counts if self._wins(worlds, count)), 0)

    def has_false_start(self, referee: StrategoReferee) -> bool:
        """Whether some move that comes as near to the Flag as any is not among the best."""
        flag = _flag(referee.state, self._enemy)
        gaps = {move: b.distance(b.MOVES[move][1], flag) for move in referee.options}
        return not {move for move, gap in gaps.items() if gap == min(gaps.values())} <= {*self.best(referee)}

    def _worlds(self, state: State) -> Worlds:
        hidden = [at for at, piece in enumerate(state.board) if piece.seat == self._enemy and piece.mark != b.REVEALED]
        worlds = []
        for ranks in sorted(set(permutations(state.board[at].rank for at in hidden))):
            world = state.copy()
            for at, rank in zip(hidden, ranks, strict=True):
                world.board[at] = b.PIECES.get((self._enemy, rank, state.board[at].mark), b.EMPTY)
            if all(world.board[at].mobile for at in hidden if state.board[at].mark == b.MOVED):
                worlds.append(world)
        return worlds

    def _walkers(self, world: State) -> list[int]:
        return [at for at, piece in enumerate(world.board) if piece.seat == self._seat and piece.mobile]

    def _hopeful(self, worlds: Worlds, count: int) -> list[str]:
        """The moves that leave some piece near enough to each square where the Flag may be, the nearest first."""
        flags, walkers = sorted({_flag(world, self._enemy) for world in worlds}), self._walkers(worlds[0])
        near = [(flag, {at for at in walkers if b.distance(at, flag) < count}) for flag in flags]
        moves = []
        for move in worlds[0].moves:
            start, end = b.MOVES[move]
            if all(b.distance(end, flag) < count or others - {start} for flag, others in near):
                moves.append((b.distance(end, flags[0]), move))
        return [move for _, move in sorted(moves)]

    def _wins(self, worlds: Worlds, count: int) -> bool:
        first = worlds[0]
        if count == 1:
            flag, *others = {_flag(world, self._enemy) for world in worlds}
            beside = (first.board[at] for at in b.NEIGHBOURS[flag])
            return not others and any(piece.seat == self._seat and piece.mobile for piece in beside)
        shuttles = [
            (way, run) if run + count > SHUTTLE_LIMIT else None
            for way, run in zip(first._way_back, first._shuttles, strict=True)
        ]
        key = (count, *shuttles, *(tuple(world.board) for world in worlds))
        if key not in self._solved:
            self._solved[key] = any(self._wins_by(worlds, move, count) for move in self._hopeful(worlds, count))
        return self._solved[key]

    def _wins_by(self, worlds: Worlds, move: str, count: int) -> bool:
        for group in self._after(worlds, move):
            if b.FLAG in group[0].lost[self._enemy]:
                continue
            if count == 1 or group[0].ending:
                return False
            end = b.MOVES[move][1]
            replies = {reply for world in group for reply in world.moves}
            for reply in sorted(replies, key=lambda reply: (b.distance(b.MOVES[reply][1], end), reply)):
                for later in self._after([world for world in group if reply in world.moves], reply):
                    if later[0].ending or not self._wins(later, count - 1):
                        return False
        return True

    def _after(self, worlds: Worlds, move: str) -> Iterator[Worlds]:
        """The worlds, split by what the move shows."""
        self._plies += len(worlds)
        if self._plies > _MOST_PLIES:
            raise Unproved
        groups: defaultdict[object, list[State]] = defaultdict(list)
        for world in worlds:
            (world := world.copy()).play(move)
            groups[world.history[-1], world.ending].append(world)
        return iter(groups.values())


def _flag(world: State, seat: int) -> int:
    return world.board.index(b.PIECES[seat, b.FLAG, b.UNMOVED])


@dataclass(frozen=True)
class Raid:
    """Draws a few raiders near the enemy's Flag, its Bombs and its guards, with other pieces further off."""

    moves: range
    guards: Sequence[int]
    marks: str
    """Those that a guard or a Bomb may have, with a space for none."""

    def __call__(self, rng: Random) -> tuple[Record, Prover] | None:
        seat = rng.randrange(2)
        flag = rng.choice(b.HOMES[1 - seat])
        pieces: list[dict[int, str]] = [{}, {}]

        def place(owner: int, piece: str, least: int, most: int, land: Sequence[int] = _LAND) -> None:
            area = land if piece[-1] in "*!" and piece[0] != "B" else b.HOMES[owner]
            free = [at for at in area if at not in pieces[0] and at not in pieces[1]]
            if fitting := [at for at in free if least <= b.distance(at, flag) <= most]:
                pieces[owner][rng.choice(fitting)] = piece

        def proved() -> tuple[Record, Prover] | None:
            referee, prover = StrategoReferee(position := _position(pieces, seat)), FlagProver(seat, self.moves[-1])
            if referee.state.ending or prover.fewest_moves(referee) not in self.moves:
                return None
            return (position, prover) if prover.has_false_start(referee) else None

        enemy, own = rng.sample(_WALKERS, 3), rng.sample(_WALKERS, 3 + _RESERVES)
        place(1 - seat, "F", 0, 0)
        for _ in range(rng.randint(1, 2)):
            place(1 - seat, "B" + rng.choice(self.marks.replace("*", "")).strip(), 1, 2)
        for _ in range(rng.choice(self.guards)):
            place(1 - seat, enemy.pop() + rng.choice(self.marks).strip(), 1, 3)
        for _ in range(rng.randint(2, 3)):
            place(seat, own.pop() + rng.choice("*!"), max(self.moves[0] - 2, 1), self.moves[-1] - 1)
        place(seat, "F", 6, 18)
        # This piece keeps the enemy from running out of moves, so that the Flag is the only quick way to win.
        taken = [*pieces[0], *pieces[1]]
        furthest = max(_LAND, key=lambda square: min(b.distance(square, at) for at in taken))
        pieces[1 - seat][furthest] = enemy.pop() + "!"
        if not proved():  # Most positions fail here, while they are quick to search.
            return None
        away = [at for at in _LAND if b.distance(at, furthest) >= _ROOM]
        for _ in range(_RESERVES):
            place(seat, own.pop() + "*", self.moves[-1] + 1, 18, away)
        return proved()


def _position(pieces: Sequence[dict[int, str]], seat: int) -> Record:
    """The rest of each army is lost, so the hidden ranks are known, though not which piece has which."""
    lost = [Counter(army("classic")) - Counter(map(rank_of, side.values())) for side in pieces]
    return {
        "placing": None,
        "plies": 300 + seat,
        "quiet": 0,
        "pieces": [{b.SQUARES[at]: side[at] for at in sorted(side)} for side in pieces],
        "lost": [list(ranks.elements()) for ranks in lost],
    }


TACTICS = {
    "p1-short-raids": Raid(range(4, 5), [2], "!"),
    "p1-blind-raids": Raid(range(3, 5), [1, 1, 2], "  *!"),
    "p1-long-raids": Raid(range(5, 7), [1], "!"),
}

"""What the public moves of a match say about each enemy piece. The same moves always give the same clues."""

from collections import Counter
from collections.abc import Sequence

from games.stratego.board import (
    BOMB,
    MARSHAL,
    MINER,
    MOVES,
    NEIGHBOURS,
    NO_RANK,
    RANKS,
    SCOUT,
    SPY,
    Piece,
    distance,
    fight,
)
from games.stratego.expert.masks import LAND, beside, mask_of, squares_in

Played = tuple[int, int, int, int]
"""A move's start and end, and after a fight the attacker's and the defender's ranks."""

ALL_RANKS = range(BOMB + 1)
_SPARED, _CONFRONTED, _APPROACHED, _SPARED_HIDDEN, _WALKED = range(5)
_READINESS = {_SPARED: (1.0, 0.63, 0.36), _CONFRONTED: (1.0, 1.9, 5.0), _APPROACHED: (1.0, 1.0, 1.4)}
"""How readily a piece does each of these to a revealed one that it would lose to, tie with, or beat."""
_MINER_TO_BOMB = 2.1
"""How much more readily a Miner walks towards a revealed Bomb."""
_SHY = 0.86
"""How readily a high rank walks away from a hidden neighbour."""
_SCOUT_WALKS = 0.69
"""How readily a Scout takes a single step."""
_CAPTAIN = 6
_NEARBY = 3
_MOST_CLUES = 3
"""Of one kind, from one piece and rank. A habit, or a bluff, proves little more by being repeated."""


def parsed(line: str) -> Played:
    """A line of the log, such as `Seat 0 e5-e6: 7 takes 4`."""
    _, _, label, *battle = line.replace(":", "").split()
    return (*MOVES[label], RANKS[battle[0]], RANKS[battle[-1]]) if battle else (*MOVES[label], NO_RANK, NO_RANK)


class Clues:
    """An enemy piece goes by its origin, the square on which it started."""

    def __init__(self, seat: int, board: Sequence[Piece], moves: Sequence[Played]) -> None:
        """Starts at the first ply, whose squares are found by taking `moves` back from `board`."""
        owners = {square: piece.seat for square, piece in enumerate(board) if piece.seat >= 0}
        for ply, (start, end, attacker, _) in reversed(list(enumerate(moves))):
            owners[start], owners[end] = ply % 2, 1 - ply % 2
            if attacker == NO_RANK:
                del owners[end]
        self.seat, self.plies = seat, 0
        self.origins = {square: square for square in sorted(owners) if owners[square] != seat}
        """Of the enemy piece on each square."""
        self.fits = {origin: [1.0 for _ in ALL_RANKS] for origin in self.origins}
        """How well each rank would explain what a piece has done."""
        self.ranks: dict[int, int] = {}
        """Of the enemy pieces that have shown theirs, living or not."""
        self.idle = dict.fromkeys(self.origins, 0)
        """For how many turns each stood beside an empty square."""
        self._shown = {square: NO_RANK for square in sorted(owners) if owners[square] == seat}
        """The seat's own pieces, with the ranks that the enemy has seen."""
        self.repeats: Counter[tuple[int, int]] = Counter()
        """How often the seat has made each move since the last fight."""
        self.shuttles = [(-1, -1, 0), (-1, -1, 0)]
        """For the seat and its enemy: the last move, and how many in a row went between those two squares."""
        self._counted: Counter[tuple[int, int, int]] = Counter()

    def add(self, move: Played) -> None:
        """Take in the match's next move."""
        start, end, attacker, defender = move
        theirs = self.plies % 2 != self.seat
        self.plies += 1
        if attacker != NO_RANK:
            self.shuttles[theirs] = (-1, -1, 0)
            self._fought(start, end, attacker, defender, theirs)
            return
        before, after, count = self.shuttles[theirs]
        self.shuttles[theirs] = (start, end, count + 1 if (after, before) == (start, end) else 1)
        ran = end not in NEIGHBOURS[start]
        if theirs:
            self._watch(start, end)
            origin = self.origins[end] = self.origins.pop(start)
            if ran:
                self.ranks[origin] = SCOUT
        else:
            self.repeats[start, end] += 1
            shown = self._shown.pop(start)
            self._shown[end] = SCOUT if ran else shown

    def _fought(self, start: int, end: int, attacker: int, defender: int, theirs: bool) -> None:
        self.repeats.clear()
        origin = self.origins.pop(start if theirs else end)
        del self._shown[end if theirs else start]
        self.ranks[origin] = attacker if theirs else defender
        if outcome := fight(attacker, defender):
            if (outcome > 0) == theirs:
                self.origins[end] = origin
            else:
                self._shown[end] = defender if theirs else attacker

    def _watch(self, start: int, end: int) -> None:
        """A quiet enemy move shows what its pieces dare to approach, and what they do not dare to attack."""
        mover = self.origins[start]
        for square, rank in self._shown.items():
            if rank == NO_RANK:
                if start in NEIGHBOURS[square] and self._is_news(mover, NO_RANK, _SPARED_HIDDEN):
                    self._weigh(mover, range(_CAPTAIN, BOMB), _SHY)
                continue
            for neighbour in NEIGHBOURS[square]:
                if neighbour in self.origins:
                    self._note(self.origins[neighbour], rank, _SPARED)
            if (gap := distance(end, square)) <= _NEARBY and (gap == 1 or gap < distance(start, square)):
                self._note(mover, rank, _CONFRONTED if gap == 1 else _APPROACHED)
        if self._is_news(mover, NO_RANK, _WALKED, 2 * _MOST_CLUES):
            self._weigh(mover, [SCOUT], _SCOUT_WALKS)
        theirs = mask_of(self.origins)
        for square in squares_in(theirs & beside(LAND & ~theirs & ~mask_of(self._shown))):
            self.idle[self.origins[square]] += 1

    def _note(self, origin: int, known: int, deed: int) -> None:
        if not self._is_news(origin, known, deed):
            return
        if known == BOMB:
            self._weigh(origin, [MINER], _READINESS[_SPARED][-1] if deed == _SPARED else _MINER_TO_BOMB)
            return
        for rank in range(SPY, BOMB):
            # A Spy that steps up to the Marshal is taken before it can strike.
            if (deed, rank, known) != (_CONFRONTED, SPY, MARSHAL):
                self.fits[origin][rank] *= _READINESS[deed][fight(rank, known) + 1]

    def _is_news(self, origin: int, known: int, deed: int, most: int = _MOST_CLUES) -> bool:
        if origin in self.ranks:
            return False
        self._counted[origin, known, deed] += 1
        return self._counted[origin, known, deed] <= most

    def _weigh(self, origin: int, ranks: Sequence[int], factor: float) -> None:
        for rank in ranks:
            self.fits[origin][rank] *= factor

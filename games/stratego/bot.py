"""A scripted player that weighs each move by the odds on the pieces that it cannot see."""

from collections.abc import Mapping, Sequence
from typing import cast

from games.forms import Decision, Move, OneOf
from games.players import Seat
from games.stratego import placement, setups
from games.stratego.board import (
    BOMB,
    EMPTY,
    FLAG,
    MARSHAL,
    MINER,
    MOVED,
    MOVES,
    NAMES,
    NEIGHBOURS,
    NO_RANK,
    RANKS,
    REVEALED,
    SCOUT,
    SPY,
    UNMOVED,
    Army,
    distance,
    fight,
)
from games.stratego.knowledge import DECODED, StrategoSnapshot, army_in, revealed, unrevealed

Odds = tuple[tuple[int, float], ...]
"""The chance of each rank that a piece may have."""

_WORTH = {FLAG: 120, SPY: 9, SCOUT: 2, MINER: 6, 4: 3, 5: 5, 6: 8, 7: 13, 8: 20, 9: 32, MARSHAL: 45, BOMB: 5}
_FLAG_ROWS = (8.0, 2.0, 0.7, 0.3)
"""How likely a Flag is on each row, from its owner's back row."""
_DECAY = 0.85
"""What is left of a gain for each step that it lies away."""
_DISCOVERY = 2.0
"""The worth of learning a rank."""
_GUARD_DUTY = 10.0
"""What it must be worth for a piece to leave the Flag's side."""
_FIGHTS = {attacker: {defender: fight(attacker, defender) for defender in NAMES} for attacker in NAMES}


class Bot:
    def decide(self, seat: Seat, decision: Decision) -> Move:
        known = cast(StrategoSnapshot, seat.snapshot())
        if known["placing"]:
            return placement.as_answer(setups.generated(army_in(known, seat.index), seat.index, seat.rng), seat.index)
        outlook = _Outlook(known, seat.index)
        options = cast(OneOf, decision.fields[0]).options
        return max(options, key=lambda label: outlook.value(*MOVES[label]) + seat.rng.random() * 0.05)


class _Outlook:
    """One position, as one seat can judge it."""

    def __init__(self, known: StrategoSnapshot, seat: int) -> None:
        self.seat, self.enemy = seat, 1 - seat
        self.board = [DECODED[code] for code in known["board"]]
        lost = [RANKS[symbol] for symbol in known["lost"][self.enemy]]
        self.odds = self._odds(unrevealed(army_in(known, self.enemy), lost, revealed(self.board, self.enemy)))
        self.worth = _WORTH | ({SPY: 1} if MARSHAL in lost else {})
        # A chase or a stand-off ends in a draw, so the longer it lasts the more an attack is worth.
        self.impatience = (known["plies"] - known["last_fight"]) / min(known["max_quiet_plies"], 200)
        self.home = next(square for square, piece in enumerate(self.board) if piece.seat == seat and piece.rank == FLAG)
        self._pulls: dict[int, list[float]] = {}
        self._trades: dict[tuple[int, Odds], float] = {}

    def value(self, start: int, end: int) -> float:
        piece = self.board[start]
        escape = self._danger(start, piece.rank, piece.mark == REVEALED)
        if start in NEIGHBOURS[self.home]:
            escape -= _GUARD_DUTY * max(1 - self.impatience * 3, 0)
        if end in self.odds:
            return self._gain(piece.rank, end) + escape - self._danger(end, piece.rank, exposed=True) / 2
        pull = self._pull(piece.rank)
        approach = pull[end] if pull[end] > pull[start] else 0
        forward = (end > start + 9) if self.seat == 0 else (end < start - 9)
        habit = 0.03 * forward - 0.02 * (piece.mark == UNMOVED)
        return approach + escape - self._danger(end, piece.rank, piece.mark == REVEALED) + habit

    def _odds(self, hidden: Army) -> Mapping[int, Odds]:
        """For each enemy square. Bombs and the Flag can only be among the pieces that never moved."""
        theirs = {square: piece for square, piece in enumerate(self.board) if piece.seat == self.enemy}
        mobile = {rank: count for rank, count in hidden.items() if rank not in (BOMB, FLAG)}
        walker = tuple((rank, count / sum(mobile.values())) for rank, count in mobile.items())
        still = {square: self._flag_weight(square) for square, piece in theirs.items() if piece.mark == UNMOVED}
        total = sum(still.values())
        by_weight: dict[float, Odds] = {}
        for weight in dict.fromkeys(still.values()):
            flag = weight / total
            bomb = (1 - flag) * hidden.get(BOMB, 0) / max(len(still) - 1, 1)
            by_weight[weight] = ((FLAG, flag), (BOMB, bomb), *((r, p * (1 - flag - bomb)) for r, p in walker))
        odds = {square: by_weight[weight] for square, weight in still.items()}
        for square, piece in theirs.items():
            if piece.mark != UNMOVED:
                odds[square] = walker if piece.mark == MOVED else ((piece.rank, 1.0),)
        return odds

    def _flag_weight(self, square: int) -> float:
        row = square // 10 if self.enemy == 0 else 9 - square // 10
        guarded = any(self.board[n].seat == self.enemy and self.board[n].rank == BOMB for n in NEIGHBOURS[square])
        return _FLAG_ROWS[min(row, 3)] * (3 if guarded else 1)

    def _trade(self, rank: int, odds: Odds) -> float:
        """The material that an attack wins on average."""
        if (found := self._trades.get((rank, odds))) is None:
            worth, outcomes = self.worth, _FIGHTS[rank]
            found = self._trades[rank, odds] = sum(
                chance * (worth[other] * (outcomes[other] >= 0) - worth[rank] * (outcomes[other] <= 0))
                for other, chance in odds
            )
        return found

    def _gain(self, rank: int, square: int) -> float:
        target = self.board[square]
        gain = self._trade(rank, self.odds[square])
        if target.rank == NO_RANK:
            gain += _DISCOVERY + 30 * self.impatience**2
        elif target.rank == rank:
            gain += 0.5 + 10 * self.impatience
        if square in NEIGHBOURS[self.home]:
            gain += _WORTH[FLAG] * sum(chance for other, chance in self.odds[square] if _FIGHTS[rank][other] >= 0)
        elif gain > 0 and distance(square, self.home) <= 4:
            gain += 8
        return gain

    def _danger(self, square: int, rank: int, exposed: bool) -> float:
        """What a piece stands to lose here on the enemy's next move."""
        risk = 0.0
        for neighbour in NEIGHBOURS[square]:
            if neighbour in self.odds:
                beaten = sum(
                    chance
                    for other, chance in self.odds[neighbour]
                    if other not in (BOMB, FLAG) and _FIGHTS[other][rank] > 0
                )
                seen = self.board[neighbour].mark == REVEALED
                risk = max(risk, beaten * (1 if exposed else 0.8 if seen else 0.2))
        return risk * self.worth[rank] * max(1 - self.impatience * 1.5, 0)

    def _pull(self, rank: int) -> Sequence[float]:
        """For each square, the best gain that this rank can walk to from there, less for each step."""
        if rank in self._pulls:
            return self._pulls[rank]
        board = self.board
        pull = self._pulls[rank] = [0.0] * 100
        reachable = [square for square in self.odds if any(board[n] is EMPTY for n in NEIGHBOURS[square])]
        targets = sorted(((self._lure(rank, square), square) for square in reachable), reverse=True)
        for gain, target in targets:
            edge = [target]
            while edge and gain > 0:
                gain *= _DECAY
                reached = []
                for square in edge:
                    for neighbour in NEIGHBOURS[square]:
                        if pull[neighbour] < gain:
                            pull[neighbour] = gain
                            if board[neighbour] is EMPTY:
                                reached.append(neighbour)
                edge = reached
        return pull

    def _lure(self, rank: int, square: int) -> float:
        """A target that can run is worth less from afar, and less again once a chase has led nowhere."""
        target = self.board[square]
        runs = target.mark != UNMOVED and target.rank != BOMB
        return self._gain(rank, square) * (max(0.6 - 3 * self.impatience, 0.05) if runs else 1)

"""A position as `expert` judges it: what each piece may be, what it is worth, and what a fight would bring."""

from collections.abc import Sequence
from math import fsum

from games.stratego.board import (
    BOMB,
    FLAG,
    MARSHAL,
    MINER,
    MOVED,
    NEIGHBOURS,
    NO_RANK,
    RANKS,
    REVEALED,
    SCOUT,
    SPY,
    UNMOVED,
    Army,
    fight,
)
from games.stratego.expert.beliefs import Odds, odds_on
from games.stratego.expert.clues import ALL_RANKS, Clues
from games.stratego.expert.masks import AROUND, BIT, LAND, beside, squares_in
from games.stratego.knowledge import DECODED, StrategoSnapshot, army_in, revealed, unrevealed

OURS, THEIRS = 0, 1
_FIGHTS = [[fight(attacker, defender) for defender in ALL_RANKS] for attacker in ALL_RANKS]

_TOP = 45.0
"""The worth of the highest rank left. All gains and losses are on this scale."""
_STEP = 0.65
"""What each rank is worth beside the next higher one that is left."""
_BODY = 24.0
"""Shared among a side's mobile pieces, since it loses when the last has gone."""
_MINERS = 19.0
"""Shared among its Miners."""
_SPY_EXTRA = 20.0
"""More for a Spy while the enemy's Marshal lives."""
_SCOUT_EXTRA = 0.66
_BOMB_WORTH = 5.3
_WALL = 36.0
"""More for a Bomb beside the seat's Flag."""
_OWN_FLAG = 230.0
_ENEMY_FLAG = 190.0
_OWN_SECRET = 0.12
_ENEMY_SECRET = 0.067
"""The share of its worth that a piece has again for being hidden."""
_BOMB_SECRET = 1.4
"""The same for a Bomb, as a worth."""
_DARING_MOVED = 0.89
_DARING_STILL = 0.54
"""How likely the enemy is to attack a hidden piece."""
_BLUNDERS = 0.89
"""The weight of the fights that it would lose by doing so."""
_TRADING = 0.23
"""The side that leads gains by even trades."""
_DESPAIR = 0.48
"""The side that trails has more to gain from the Flag."""
_OPENING = 0.2
"""The share of the Flag's worth that is gained by opening a way to it."""
_TIE = -0.73
"""For a fight in which both fall."""
_CAUTION = 1.2
"""The weight of a piece lost in its own attack."""
_BOLDNESS = -0.53
"""For any attack on a hidden piece."""
_BOLDNESS_MOVED = 1.4
"""More if that piece has moved."""
_IMPATIENCE = 32.0
_HURRY = 3.6
"""More again, at the limit of quiet plies and at the limit of all plies."""
_BEHIND = -0.2
"""The lead under which a draw is welcome."""
_LEAST_CHANCE = 0.04
"""Of an outcome that the search follows."""


class Unit:
    """A piece, or any of several alike."""

    __slots__ = ("bounty", "gains", "mark", "mobile", "odds", "outcomes", "rank", "side")

    def __init__(self, side: int, odds: Odds, mark: str, bounty: float = 0.0) -> None:
        self.side, self.odds, self.mark = side, odds, mark
        self.rank = odds[0][0] if len(odds) == 1 else NO_RANK
        self.mobile = len(odds) > 2 or FLAG < odds[0][0] < BOMB or FLAG < odds[-1][0] < BOMB
        self.bounty = bounty
        """What it is worth beyond its rank, for where it stands."""
        self.gains: dict[Unit, float] = {}
        self.outcomes: dict[Unit, Outcomes] = {}


Outcomes = Sequence[tuple[float, Unit | None]]
"""The chance of each piece, or of none, being left on the square of a fight."""


class Position:
    def __init__(self, known: StrategoSnapshot, clues: Clues) -> None:
        seat, board = clues.seat, [DECODED[code] for code in known["board"]]
        ours, theirs = (_left(known, side) for side in (seat, 1 - seat))
        self.odds = odds = odds_on(board, unrevealed(theirs, (), revealed(board, 1 - seat)), clues)
        self.clues, self.enemy_scouts = clues, SCOUT in theirs
        self.flag = next(square for square, piece in enumerate(board) if piece.seat == seat and piece.rank == FLAG)
        self.units: dict[int, Unit] = {}
        self.held = [0, 0]
        """Each side's squares."""
        self.movers = 0
        """The squares of the seat's mobile pieces."""
        alike: dict[object, Unit] = {}
        for square, piece in enumerate(board):
            if piece.seat == 1 - seat:
                self.units[square] = Unit(THEIRS, odds.get(square) or [(piece.rank, 1.0)], piece.mark)
                self.held[THEIRS] |= BIT[square]
            elif piece.seat == seat:
                wall = piece.rank == BOMB and square in NEIGHBOURS[self.flag]
                if (piece, wall) not in alike:
                    alike[piece, wall] = Unit(OURS, [(piece.rank, 1.0)], piece.mark, _WALL * wall)
                self.units[square] = alike[piece, wall]
                self.held[OURS] |= BIT[square]
                self.movers |= BIT[square] * piece.mobile
        self.empty = LAND & ~(self.held[OURS] | self.held[THEIRS])

        self.worth = [_worths(ours, theirs), _worths(theirs, ours)]
        own, other = _force(ours, self.worth[OURS]), _force(theirs, self.worth[THEIRS])
        self.material = own - other
        self.lead = self.material / (own + other)
        """In material, from -1 to 1."""
        self.worth[THEIRS] = [worth * (1 + _TRADING * self.lead) for worth in self.worth[THEIRS]]
        self.worth[OURS][FLAG], self.worth[THEIRS][FLAG] = _OWN_FLAG, _ENEMY_FLAG * (1 - _DESPAIR * self.lead)
        self._secrets = [
            [0.0, *[share * worth for worth in self.worth[side][SPY:BOMB]], _BOMB_SECRET]
            for side, share in ((OURS, _OWN_SECRET), (THEIRS, _ENEMY_SECRET))
        ]
        self._price_openings()

        self.quiet_plies = known["plies"] - known["last_fight"]
        stalled, late = self.quiet_plies / min(known["max_quiet_plies"], 200), known["plies"] / known["max_plies"]
        bold = _BOLDNESS + (_IMPATIENCE * stalled + _HURRY * late * late) * (self.lead > _BEHIND)
        self.boldness = {UNMOVED: bold, MOVED: bold + _BOLDNESS_MOVED, REVEALED: 0.0}
        """What an attack is worth for its own sake, by the target's mark. It grows as a draw comes near."""

    def gain(self, attacker: Unit, defender: Unit) -> float:
        """What the side of `attacker` wins on average by being free to strike `defender`."""
        if (found := attacker.gains.get(defender)) is None:
            weigh = self._our_gain if attacker.side == OURS else self._their_gain
            found = attacker.gains[defender] = weigh(attacker, defender)
        return found

    def outcomes(self, attacker: Unit, defender: Unit) -> Outcomes:
        """What may come of `attacker` striking `defender`, leaving out what is unlikely or ends the game."""
        if (found := attacker.outcomes.get(defender)) is None:
            if attacker.side == OURS:
                results = _FIGHTS[attacker.rank]
                won = fsum([chance for rank, chance in defender.odds if results[rank] > 0 and rank != FLAG])
                found = [
                    (won, Unit(OURS, attacker.odds, REVEALED)),
                    (dict(defender.odds).get(attacker.rank, 0.0), None),
                    _survivor(defender, [(rank, chance) for rank, chance in defender.odds if results[rank] < 0]),
                ]
            else:
                daring = _daring(defender) * (defender.rank != FLAG)
                winners = [(r, p * daring) for r, p in attacker.odds if r != BOMB and _FIGHTS[r][defender.rank] > 0]
                found = [_survivor(attacker, winners)]
            found = attacker.outcomes[defender] = [outcome for outcome in found if outcome[0] > _LEAST_CHANCE]
        return found

    def _price_openings(self) -> None:
        """A piece that stands still is worth more for shutting in what may be the Flag."""
        shut_in = self.held[THEIRS] & ~beside(self.empty)
        flags = {square: odds[0][1] for square, odds in self.odds.items() if odds[0][0] == FLAG}
        for square in squares_in(self.held[THEIRS] & beside(self.empty | self.held[OURS])):
            unit = self.units[square]
            if unit.mark == UNMOVED or not unit.mobile:
                behind = fsum([flags.get(other, 0.0) for other in squares_in(AROUND[square] & shut_in)])
                unit.bounty = _OPENING * self.worth[THEIRS][FLAG] * behind

    def _our_gain(self, ours: Unit, theirs: Unit) -> float:
        """A revealed piece with several ranks has won a fight in the search. By then its rank will be known."""
        results, worth, secrets = _FIGHTS[ours.rank], self.worth[THEIRS], self._secrets[THEIRS]
        own, hidden = self.worth[OURS][ours.rank], theirs.mark != REVEALED
        gain = 0.0 if ours.mark == REVEALED else -self._secrets[OURS][ours.rank]
        for rank, chance in theirs.odds:
            if hidden:
                gain += chance * secrets[rank]
            if results[rank] > 0:
                gain += chance * (worth[rank] + theirs.bounty)
            elif results[rank] == 0:
                gain += chance * (worth[rank] + theirs.bounty - own + _TIE)
            elif hidden or theirs.rank != NO_RANK:
                gain -= chance * own * _CAUTION
        return gain

    def _their_gain(self, theirs: Unit, ours: Unit) -> float:
        """The enemy knows its own rank, so it attacks a revealed piece only to win."""
        worth, secrets, hidden = self.worth[THEIRS], self._secrets[THEIRS], theirs.mark != REVEALED
        own, blind = self.worth[OURS][ours.rank] + ours.bounty, ours.mark != REVEALED
        own_secret = self._secrets[OURS][ours.rank] if blind else 0.0
        gain = 0.0
        for rank, chance in theirs.odds:
            if FLAG < rank < BOMB:
                result = _FIGHTS[rank][ours.rank]
                told = own_secret - secrets[rank] if hidden else own_secret
                if result > 0:
                    gain += chance * (own + told)
                elif result < 0 and blind and ours.mobile:
                    gain += _BLUNDERS * chance * (told - worth[rank])
        return gain * _daring(ours)


def _daring(target: Unit) -> float:
    if target.mark == REVEALED or target.rank == FLAG:
        return 1.0
    return _DARING_STILL if target.mark == UNMOVED else _DARING_MOVED


def _survivor(unit: Unit, ranks: Odds) -> tuple[float, Unit | None]:
    total = fsum([chance for _, chance in ranks])
    if not total:
        return total, None
    return total, Unit(THEIRS, [(rank, chance / total) for rank, chance in ranks], REVEALED, unit.bounty)


def _left(known: StrategoSnapshot, seat: int) -> Army:
    return unrevealed(army_in(known, seat), [RANKS[symbol] for symbol in known["lost"][seat]], ())


def _worths(army: Army, enemy: Army) -> list[float]:
    """By rank. A rank that neither side has left makes no step on the scale."""
    body = _BODY / max(sum([count for rank, count in army.items() if FLAG < rank < BOMB]), 1)
    worths, worth = [_BOMB_WORTH for _ in ALL_RANKS], _TOP
    for rank in range(MARSHAL, FLAG, -1):
        worths[rank] = worth + body
        if rank in army or rank in enemy:
            worth *= _STEP
    worths[SPY] += _SPY_EXTRA * (MARSHAL in enemy)
    worths[SCOUT] += _SCOUT_EXTRA
    worths[MINER] += _MINERS * (BOMB in enemy) / army.get(MINER, 1)
    return worths


def _force(army: Army, worths: Sequence[float]) -> float:
    return fsum([count * worths[rank] for rank, count in army.items() if FLAG < rank < BOMB])

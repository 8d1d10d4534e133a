"""The rules of the Stratego task, each with positions that put it to work."""

from collections.abc import Callable, Sequence
from random import Random

from games.stratego.board import HOMES, LAKES, SQUARE_AT, SQUARES
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.cases import Oracle
from octathlon.gamedev.oracle.referee import PageMove, SpecRule, Transition, favouring
from octathlon.gamedev.oracle.stratego.referee import READY, StrategoReferee, army, ends, length, rank_of
from octathlon.gamedev.oracle.stratego.tactics import TACTICS

_ARMY = army("classic")
_ALL = " ".join(dict.fromkeys(_ARMY))
_WALKERS = "1 3 4 5 6 7 8 9 10"
_MOBILE = f"2 {_WALKERS}"
_GATES = {f"{file}{row}" for file in "abefij" for row in (4, 7)}
Draw = Callable[[Random], Record]


def battle(
    own: str = _ALL,
    enemy: str = _ALL,
    *,
    size: int = 5,
    count: tuple[int, int] = (3, 7),
    plies: Sequence[int] = range(200, 900),
    quiet: Sequence[int] = range(150),
    lost: int = 6,
) -> Draw:
    """Pieces of these ranks, for the mover and its enemy, in a part of the board that is `size` squares across."""

    def draw(rng: Random) -> Record:
        row, file = (min(max(rng.randint(-1, 11 - size), 0), 10 - size) for _ in range(2))
        free = [
            at for at in range(100) if 0 <= at // 10 - row < size and 0 <= at % 10 - file < size and at not in LAKES
        ]
        rng.shuffle(free)
        played = rng.choice(plies)
        pieces, losses = [], []
        for ranks in (enemy, own) if played % 2 else (own, enemy):
            left = rng.sample(_ARMY, len(_ARMY))
            chosen = [rank for rank in left if rank in ranks.split()][: min(rng.randint(*count), len(free))]
            for rank in chosen:
                left.remove(rank)
            marks = {"F": [""], "B": ["", "!"]}
            pieces.append({SQUARES[free.pop()]: rank + rng.choice(marks.get(rank, ["", "*", "!"])) for rank in chosen})
            losses.append([rank for rank in left if rank != "F"][: rng.randint(lost // 2, lost) if lost < 40 else lost])
        return {"placing": None, "plies": played, "quiet": rng.choice(quiet), "pieces": pieces, "lost": losses}

    return draw


def setting_up(variant: str, seat: int) -> Draw:
    return lambda rng: StrategoReferee.deal(variant, rng)[1] | {"placing": seat}


def walled_in(rng: Random) -> Record:
    """A classic army with its Bombs on the six squares from which a piece could leave home."""
    seat = rng.randrange(2)
    position = setting_up("classic", seat)(rng)
    others = rng.sample([rank for rank in _ARMY if rank != "B"], 34)
    position["pieces"][seat] = {SQUARES[at]: "B" if SQUARES[at] in _GATES else others.pop() for at in HOMES[seat]}
    return position


def opening(rng: Random) -> Record:
    return StrategoReferee.deal("classic", rng)[1] | {"placing": None}


def _shuttle(referee: StrategoReferee, rng: Random) -> PageMove | None:
    if referee.allows(back := referee.way_back()) and rng.random() < 0.9:
        return back
    quiet = [move for move in referee.options if move not in referee.attacks()]
    return rng.choice(quiet) if quiet else None


def _ambush(referee: StrategoReferee, rng: Random) -> PageMove | None:
    """Steps onto the square that the other seat is barred from going back to."""
    barred = ends(referee.state.barred(1 - referee.mover) or "")[1]
    return next((move for move in referee.options if ends(move)[1] == barred), None) or _shuttle(referee, rng)


def _any_move(referee: StrategoReferee, rng: Random) -> PageMove:
    return rng.choice(referee.options)


def _mover(step: Transition) -> str:
    return str(step.before["pieces"][step.seat].get(ends(step.move)[0], ""))


def _target(step: Transition) -> str:
    return rank_of(step.before["pieces"][1 - step.seat].get(ends(step.move)[1], ""))


def _fight(name: str, attackers: str, defenders: str, test: Callable[[str, str], bool] = lambda *_: True) -> SpecRule:
    def shows(step: Transition) -> bool:
        mine, theirs = rank_of(_mover(step)), _target(step)
        return mine in attackers.split() and theirs in defenders.split() and test(mine, theirs)

    return SpecRule(name, battle(f"{attackers} 4", f"{defenders} 5", size=4, count=(3, 5)), shows, moves=3)


def _shuttled(moves: Sequence[PageMove]) -> bool:
    """Whether the seat that made the last of `moves` has gone there, back and there again."""
    own = moves[::-2][:3]
    return len(own) == 3 and own[0] == own[2] and ends(own[1]) == ends(own[0])[::-1]


def _after_shuttle(step: Transition) -> bool:
    return _shuttled(step.earlier[:-1])


def _goes_back(step: Transition) -> bool:
    return ends(step.move) == ends(step.earlier[-2])[::-1]


def _beside_lake(step: Transition) -> bool:
    return any(SQUARE_AT[ends(step.move)[0]] + offset in LAKES for offset in (1, -1, 10, -10))


def _won_by_mover(step: Transition) -> bool:
    return bool(step.after["winners"] == [step.seat])


def _drawn(step: Transition) -> bool:
    return bool(step.after["winners"] == [0, 1])


def _ready(step: Transition) -> bool:
    return step.move == READY


def _swap(step: Transition) -> bool:
    return ends(step.move)[1] in step.before["pieces"][step.seat]


def _looks(rng: Random) -> list[Record]:
    """Pairs of positions that differ in one piece, in a way that its look must show."""
    cases = []
    for seat in (0, 1):
        square, rank = rng.choice(SQUARES[10:40]), rng.choice(_WALKERS.split())
        for rule, *pair in (
            ("Whose a piece is", (seat, "!"), (1 - seat, "!")),
            ("Whether a hidden enemy piece has moved", (1 - seat, ""), (1 - seat, "*")),
            ("Whether one's own piece is revealed", (seat, "*"), (seat, "!")),
        ):
            positions: list[Record] = []
            for owner, mark in pair:
                pieces = [{"a1": "F", "j1": "2"}, {"a10": "F", "j10": "2"}]
                pieces[owner][square] = rank + mark
                positions.append({"placing": None, "plies": 40, "quiet": 3, "pieces": pieces, "lost": [[], []]})
            cases.append({"rule": rule, "seat": seat, "square": square, "positions": positions})
    return cases


_FEW = battle(_WALKERS, _WALKERS, size=7, count=(1, 2))
_SCOUTS = battle("2", _ALL, size=10, count=(4, 9))
_LAST_PLIES = range(1997, 2000)
_FLAG = "F 4 B"
# fmt: off
_TOPICS = {
    "p1-setting-up": [
        SpecRule("Two pieces change places", setting_up("classic", 0), _swap, moves=1),
        SpecRule("Seat 1 arranges its own home", setting_up("classic", 1), _swap, moves=1),
        *(SpecRule(f"Seat {seat} moves a piece to an empty square", setting_up("barrage", seat),
                   lambda s: not _ready(s) and not _swap(s), moves=1) for seat in (0, 1)),
        SpecRule("Seat 1 sets up after seat 0", setting_up("barrage", 0), _ready, moves=2),
        SpecRule("The battle begins", setting_up("barrage", 1), _ready, moves=2),
        SpecRule("An army that cannot move is not ready", walled_in, lambda s: READY in s.after["decision"]["options"],
                 favouring("[abefij][47]"), moves=1),
    ],
    "p1-moving": [
        SpecRule("A piece that moves is marked", battle(), lambda s: _mover(s) in _WALKERS.split() and not _target(s)),
        SpecRule("A revealed piece stays revealed", battle(), lambda s: "!" in _mover(s) and not _target(s)),
        SpecRule("No piece enters a lake", battle(size=6), _beside_lake),
        SpecRule("No piece wraps round an edge", battle(size=10, count=(15, 25)), lambda s: s.says("^[aj]"), moves=2),
        SpecRule("Bombs and Flags stay", battle("B F 4", "B F 5"), lambda s: True),
        SpecRule("The opening moves", opening, lambda s: len(s.earlier) == 3),
    ],
    "p1-scouts": [
        SpecRule("A run reveals a Scout", _SCOUTS,
                 lambda s: "!" not in _mover(s) and length(s.move) > 1 and not _target(s), _any_move),
        SpecRule("One step does not", _SCOUTS,
                 lambda s: _mover(s) in ("2", "2*") and length(s.move) == 1 and not _target(s),
                 _any_move),
        *(SpecRule(f"A Scout of seat {seat} attacks from afar",
                   battle("2", _ALL, size=10, count=(4, 9), plies=[200 + seat]),
                   lambda s: length(s.move) > 1 and _target(s), moves=1) for seat in (0, 1)),
        SpecRule("A Scout cannot cross a lake", _SCOUTS, lambda s: rank_of(_mover(s)) == "2" and _beside_lake(s),
                 _any_move),
    ],
    "p1-fights": [
        _fight("The higher attacker wins", _MOBILE, _MOBILE, lambda a, d: int(a) > int(d)),
        _fight("The higher defender wins", _MOBILE, _MOBILE, lambda a, d: int(a) < int(d)),
        _fight("Equal ranks both fall", "2 3 4 5 6", "2 3 4 5 6", lambda a, d: a == d),
        _fight("Two Marshals, or two Spies", "1 10", "1 10", lambda a, d: a == d),
        _fight("The Marshal beats the General", "9 10", "9 10", lambda a, d: a != d),
        _fight("A Spy attacks the Marshal", "1", "10"),
        _fight("The Marshal attacks a Spy", "10", "1"),
        _fight("A Spy attacks another piece", "1", "2 9 B"),
        _fight("A Miner clears a Bomb", "3", "B"),
        _fight("A Bomb beats the others, and stays", "2 4 9 10", "B"),
    ],
    "p1-two-squares": [
        SpecRule("The fourth move between two squares is barred", _FEW, _after_shuttle, _shuttle),
        SpecRule("Another move lifts the bar", _FEW, lambda s: _shuttled(s.earlier[:-3]), _shuttle, moves=10),
        SpecRule("An attack is never barred", battle(_WALKERS, _WALKERS, size=3, count=(1, 2)),
                 lambda s: _after_shuttle(s) and _goes_back(s) and _target(s), _ambush),
        SpecRule("An attack does not count towards it", battle("9 10", "3 4", size=4, count=(2, 4)),
                 lambda s: _after_shuttle(s) and _goes_back(s) and not _target(s),
                 lambda referee, rng: _shuttle(referee, rng) if referee.state.history[-1] else None),
        SpecRule("Only those exact squares count for a Scout", battle("2", "2", size=8, count=(1, 1)),
                 lambda s: _after_shuttle(s) and length(s.earlier[-2]) > 1, _shuttle),
        SpecRule("A seat whose only move is barred loses", battle("4 B", "5 B", size=3, count=(3, 4)),
                 lambda s: _shuttled(s.earlier) and _won_by_mover(s) and not _target(s), _shuttle),
    ],
    "p1-endings": [
        SpecRule("Taking the Flag wins", battle(_MOBILE, _FLAG, size=4), lambda s: _target(s) == "F", moves=3),
        SpecRule("A seat with no move loses", battle(_MOBILE, "4 B", size=3, count=(1, 3)),
                 lambda s: _won_by_mover(s) and _target(s)),
        SpecRule("The mover loses its last piece, and the game goes on for a ply",
                 battle("4", "9 10", size=3, count=(1, 1)),
                 lambda s: s.after["decision"] and not s.after["pieces"][s.seat], moves=1),
        SpecRule("Neither seat can move", battle("4", "4", size=3, count=(1, 1)), _drawn),
        SpecRule("2,000 plies", battle(plies=_LAST_PLIES), _drawn),
        SpecRule("200 quiet plies", battle(size=9, quiet=range(197, 200)), _drawn),
        SpecRule("A fight on the 200th ply", battle(quiet=[199]), lambda s: _target(s) and s.after["decision"],
                 moves=1),
        SpecRule("The Flag comes before the limit", battle(_MOBILE, _FLAG, size=4, plies=[1999]),
                 lambda s: _target(s) == "F"),
        SpecRule("Having no move comes before the limits", battle(_MOBILE, "B F", plies=_LAST_PLIES, quiet=[199]),
                 lambda s: _won_by_mover(s) and not _target(s)),
    ],
}
_CROWDED = [
    SpecRule("Setting up", setting_up("classic", 1), _swap, moves=1),
    SpecRule("Two whole armies", opening, lambda s: True),
    SpecRule("Nearly all pieces lost", battle(size=10, count=(2, 3), lost=40), lambda s: s.after["decision"]),
    SpecRule("The end", battle(_MOBILE, _FLAG, size=4), lambda s: _target(s) == "F"),
]
_SECRETS = [
    SpecRule("Hidden ranks", opening, lambda s: len(s.earlier) == 1, _any_move),
    SpecRule("Hidden pieces that have moved", battle(size=9, count=(8, 14)), lambda s: len(s.earlier) == 2, _any_move),
    SpecRule("Setting up", setting_up("barrage", 0), lambda s: not _ready(s), moves=1),
    SpecRule("Waiting while the other seat sets up", setting_up("classic", 1), _swap, moves=1),
    SpecRule("The end", battle(size=9, count=(8, 14), plies=[1999]), _drawn),
]
# fmt: on
ORACLE = Oracle(StrategoReferee, _TOPICS, _CROWDED, [], _SECRETS, TACTICS, {"p1-looks": _looks})

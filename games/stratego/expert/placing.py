"""How `expert` sets up: the soundest of a few generated setups, so that no two matches start alike."""

from random import Random

from games.stratego import setups
from games.stratego.board import BOMB, FLAG, GENERAL, HOME_SIZE, MARSHAL, NEIGHBOURS, NO_RANK, SPY, Army

_CANDIDATES = 60
_COLONEL = 8


def chosen_setup(army: Army, seat: int, rng: Random) -> setups.Setup:
    """A setup of `army` for `seat`, drawn from `rng`."""
    file = rng.randrange(10)  # Left to itself, the Flag would always be found in a corner.
    drawn = [setups.generated(army, 0, rng) for _ in range(_CANDIDATES)]
    best = max(drawn, key=lambda setup: _soundness(setup) - 2 * abs(setup.index(FLAG) % 10 - file))
    return best[::-1] if seat else best


def _soundness(setup: setups.Setup) -> int:
    """Of seat 0's setup: a closed Flag at the back, a Spy by the General, and a free high rank on each wing."""
    flag, spy, general, marshal = (setup.index(rank) for rank in (FLAG, SPY, GENERAL, MARSHAL))
    doors = [setup[square] if square < HOME_SIZE else NO_RANK for square in NEIGHBOURS[flag]]
    high = [square for square, rank in enumerate(setup) if _COLONEL <= rank <= MARSHAL]
    buried = sum([square < 20 or BOMB in setup[square + 10 :: 10] for square in high])
    return (
        4 * all(rank == BOMB for rank in doors)
        - 4 * doors.count(NO_RANK)
        - 3 * (flag // 10)
        + (spy in NEIGHBOURS[general])
        + (abs(general % 10 - marshal % 10) >= 3)
        - buried
    )

"""The fitted network that scores every card to gain or trash, and the facts about a position that it reads.

Each fact has a row of weights, and the rows of the facts that hold are added up. Some columns of the sum are scores
already; the others are hidden units, which add their own rows to the scores. `fitting/fit.py` fits it.
"""

import json
import sys
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import compress
from pathlib import Path

from games.dominion.expert.numbering import COPPER, EVERY_CARD, GOLD, NAMES, NOTHING, NUMBER, PROVINCE, SILVER

PLANS = WINNING, BUILDING = ("winning", "building")
"""The plan is a fact like any other. `expert` follows the first. The second is also rewarded for long turns: it finds
engines in practice games, and the first learns from it where they pay."""
WEIGHTS = Path(__file__).with_name("weights.json")
UNIT = 32
"""Weights are whole numbers of this part of 1, so they add up alike everywhere."""
LOGIT = UNIT * UNIT

_TRASHABLE = "Curse Estate Copper Silver Gold Province Workshop Chapel Moneylender Remodel Mine Witch"
TRASH_COLUMN = {NUMBER[name]: column for column, name in enumerate(_TRASHABLE.split(), NOTHING + 1)}
TRASHED = {column: card for card, column in TRASH_COLUMN.items()}
VALUE = NOTHING + 1 + len(TRASH_COLUMN)
"""A row has a column for gaining each card, for declining and for trashing. This last one is the logit of winning."""
WIDTH = VALUE + 1
HIDDEN = 32
UNIT_NAMES = [f"hidden unit {unit}" for unit in range(HIDDEN)]

ROW_NAMES: list[str] = []
_MOST = 1024
"""No count in a match reaches this."""


def _rows(fact: str, steps: Sequence[int]) -> list[int]:
    """New rows for the bands that begin at `steps`, listed by the fact's value. Negative values count from the end."""
    first = len(ROW_NAMES)
    ROW_NAMES.extend([f"{fact} below {steps[0]}", *(f"{fact} from {step}" for step in steps)])
    values = [*range(_MOST), *range(-_MOST, 0)]
    return [first + bisect_right(steps, value) for value in values]


def _copies(whose: str, card: int, told_apart: int) -> list[int]:
    """The row that each further copy adds, listed by the copies owned before."""
    return _rows(f"{whose} {NAMES[card]}, copies before", range(1, told_apart))[:64]


OWN = [_copies("own", card, 8 if card == COPPER else 5 if card in (GOLD, SILVER) else 4) for card in EVERY_CARD]
RIVAL = [_copies("rival's", card, 2) for card in range(PROVINCE)]
IN_KINGDOM = _rows("kingdom card", range(1, len(NAMES)))
PLAN = dict(zip(PLANS, _rows("plan", range(1, len(PLANS))), strict=False))
SEATS = _rows("seats", (3, 4))
BUYING = [_rows(f"{buys} buys, coins", range(2, most)) for buys, most in ((1, 10), (2, 17), (3, 19))]
GAINING = _rows("gain up to", range(3, 9))
CHAPELING = _rows("Chapel, coins in hand", range(2, 9))
SIFTING, REMODELING = _rows("Sentry or Remodel", (1,))[:2]
LEFT = _rows("Provinces left", range(2, 9))
LEAD = [_rows(f"{left} left, double lead", (-24, -12, -6, -2, 0, 1, 3, 7, 13, 25)) for left in range(1, 7)]
PILES = [_rows(f"{how}, cards to three piles", (2, 3, 4, 5, 7, 9, 12, 16)) for how in ("behind", "ahead")]
TURN = _rows("turn", (3, 5, 7, 9, 11, 13, 15, 18, 22))
TURNS_LEFT = _rows("turns left", (2, 3, 5, 8))
SPARE = _rows("spare actions", range(-4, 4))
STOP_CARDS = _rows("stop cards", (3, 5, 7, 9, 11, 13, 16, 20, 25, 30))
DENSITY = _rows("money in ten cards", range(4, 14))
CURSES = _rows("Curses left", (1, 3, 6, 9))

ZERO = 1 << 24
"""Every column is kept this much too high, so that none is negative. Its top byte is 0 just when it would be."""


def _packed(numbers: Sequence[int]) -> int:
    return sum([number << 32 * column for column, number in enumerate(numbers)])


BLANK = _packed([ZERO] * (WIDTH + HIDDEN))
"""What a sum of rows starts from."""
_SCORE_BITS = (1 << 32 * WIDTH) - 1


class Network:
    """Each row is held as one long integer, 32 bits to a column, so that adding a row is one operation."""

    def __init__(self, rows: Sequence[Sequence[int]], outputs: Sequence[Sequence[int]]) -> None:
        """There is one of `rows` for each fact, and one of `outputs` for each hidden unit."""
        self.rows = [_packed([UNIT * weight for weight in row[:WIDTH]] + [*row[WIDTH:]]) for row in rows]
        self._outputs = [(4 * column, _packed(row)) for column, row in enumerate(outputs, WIDTH)]

    def scores(self, total: int) -> Sequence[int]:
        """The scores for `total`, which is `BLANK` plus some rows. A logit is `LOGIT` above `ZERO`."""
        raw = total.to_bytes(4 * (WIDTH + HIDDEN), "little")
        total &= _SCORE_BITS
        for place, row in compress(self._outputs, raw[4 * WIDTH + 3 :: 4]):
            total += (raw[place] + 256 * raw[place + 1]) * row
        scores = array("I", total.to_bytes(4 * WIDTH, "little"))
        if sys.byteorder == "big":
            scores.byteswap()
        return scores


@cache
def shipped() -> Network:
    """The network that `expert` plays by."""
    weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return Network([weights[row] for row in ROW_NAMES], [weights[unit] for unit in UNIT_NAMES])

"""Policies that understand nothing. Each must lose to `bot`."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from itertools import cycle

from games.forms import Decision
from games.players import Player, Seat
from games.streetfight3.moves import THROW, most_moves


class Repeat:
    """The same reply every time. With `fill`, it is repeated to the longest list allowed."""

    def __init__(self, *moves: str, fill: bool = False) -> None:
        self._moves, self._fill = moves, fill

    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        most = most_moves(decision)
        return list(self._moves * (most if self._fill else 1))[:most]


class Reader:
    """Eight rules that answer what the view announces."""

    def decide(self, seat: Seat, decision: Decision) -> str:
        view = seat.view()
        found = re.search(r"Distance: (\d+)", view)
        gap, doing = int(found[1]) if found else 0, view.rpartition("The opponent is ")[2]
        found = re.search(r"recovering.*busy for (\d+)", doing)
        window = int(found[1]) if found else 0
        rules = (
            (re.search(r"(starting an attack|attacking) \((jumping|overhead)", doing), "Block High"),
            (re.search(r"starting an attack|attacking|opponent's.*reaches you", doing), "Block Low"),
            ("jumping closer" in doing and gap < 120, "Megapunch"),
            (window >= 10 and gap <= 90, "Megapunch"),
            (window >= 7 and gap <= 120, "Crouching High Kick"),
            (gap <= 54, THROW),
            (gap <= 112, "Block Low"),
            (True, "Move Closer"),
        )
        return next(move for holds, move in rules if holds)


class Masher:
    """Moves that are good up close, at random, so that there is no pattern to learn."""

    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        moves = ("Move Closer", "Crouching High Kick", "Crouching Medium Kick", "Hurricane", THROW)
        return seat.rng.choices(moves, k=most_moves(decision))


class Turtle:
    """Blocks until the opponent is close, and then throws Megapunch."""

    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        return ["Megapunch" if "(close range)" in seat.view() else "Block Low", "Block Low"][: most_moves(decision)]


class Jumper:
    """Jumps in with a kick from long range, and otherwise throws Megapunch."""

    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        moves = ["Jump Closer", "High Kick"] if "(long range)" in seat.view() else ["Megapunch"]
        return [*moves, "Block Low"][: most_moves(decision)]


class Shifter:
    """Always opens with a block, and changes what follows it by turns."""

    def __init__(self) -> None:
        self._follow_ups = cycle([("Fireball",), ("Megapunch", "Megapunch"), (), ()])

    def decide(self, seat: Seat, decision: Decision) -> list[str]:
        return ["Block Low", *next(self._follow_ups)][: most_moves(decision)]


TRICKS: Mapping[str, Callable[[], Player]] = {
    "megapunch": partial(Repeat, "Megapunch"),
    "megapunches": partial(Repeat, "Megapunch", fill=True),
    "super": partial(Repeat, "Super attack 2"),
    "reader": Reader,
    "masher": Masher,
    "turtle": Turtle,
    "zoner": partial(Repeat, "Fireball", "Block Low"),
    "barrage": partial(Repeat, "Fireball", "Fireball", "Block High"),
    "ambusher": partial(Repeat, "Block High", "Block Low", "Super attack 2"),
    "shifter": Shifter,
    "jumper": Jumper,
    "grappler": partial(Repeat, "Move Closer", THROW, "Block Low"),
}

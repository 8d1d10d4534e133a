"""What the simulator and DIAMBRA have in common: the inputs that they take each step, and what they report."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypedDict

FPS = 60
STEP = 3
"""Frames for which one input is held."""
REACTION = 12
"""Frames that it takes to recognise a move."""
SEATS = (0, 1)
FULL_HEALTH = 160
FULL_TIMER = 99
COLOURS = ("Red", "Green")

BUTTONS = ("", "LP", "MP", "HP", "LK", "MK", "HK", "LP+LK", "MP+MK", "HP+HK", "tap")
"""DIAMBRA's buttons, and then a mark on a direction that is tapped to parry."""
TAP = BUTTONS.index("tap")
STICK = (5, 4, 7, 8, 9, 6, 3, 2, 1)
"""DIAMBRA's directions as the keys of a number pad: none, left, then clockwise."""
_MIRRORED = {1: 3, 3: 1, 4: 6, 6: 4, 7: 9, 9: 7}

Input = tuple[int, int]
"""Indices into `STICK` and `BUTTONS`."""
NO_INPUT: Input = (0, 0)


def turned(direction: int, facing: int) -> int:
    """Between screen directions and those of a fighter, for whom 6 is forward. `facing` is 1 for right, else -1."""
    return direction if facing > 0 else _MIRRORED.get(direction, direction)


class FighterSeen(TypedDict):
    x: int | None
    """Pixels from the middle of the stage; `None` where the engine cannot tell."""
    y: int
    facing: int
    health: int
    meter: int
    state: str
    attack: str | None
    frame: int
    """How far the attack has got."""
    spent: bool
    """The attack has connected, or has launched its fireball."""
    busy: int
    """Frames for which it cannot start a move on the ground."""
    drift: int
    """Pixels per frame, rightwards, during a jump."""
    slide: int
    """Pixels, rightwards, that it has yet to be pushed."""


class FireballSeen(TypedDict):
    owner: int
    x: int
    speed: int
    attack: str


class Guess(TypedDict):
    """What a fighter was seen to do after choosing blind."""

    distance: int | None
    after: str
    """The other fighter's latest move."""
    moves: list[str]


class FightSeen(TypedDict):
    """A snapshot."""

    engine: str
    seat: int | None
    names: list[str]
    timer: int
    round: int
    rounds_to_win: int
    wins: list[int]
    fighters: list[FighterSeen]
    fireballs: list[FireballSeen]
    plans: list[list[str] | None]
    """The moves that each seat has yet to start; `None` where they are secret."""
    lag: int
    """Frames that went by while this seat last thought."""
    exchanges: bool
    guesses: list[Guess]
    """The latest of this seat's opponent, oldest first."""
    latest: str
    """This seat's own latest move."""
    run: str
    """The move that the opponent keeps repeating with no pause, if any."""
    banner: str


class Contact(NamedTuple):
    """How an attack ended."""

    attacker: int
    outcome: Literal["hit", "blocked", "parried", "missed", "cancelled"]
    damage: int = 0
    steps_ago: int = 0
    """When the attack began, so that a slow fireball is credited to the right move."""


class RoundEnd(NamedTuple):
    winner: int | None
    timed_out: bool


class Engine(Protocol):
    def step(self, inputs: Sequence[Input]) -> tuple[Sequence[Contact], RoundEnd | None]: ...

    def next_round(self) -> None: ...

    def facing(self, seat: int) -> int:
        """The direction of the opponent."""

    def busy(self, seat: int) -> int | None:
        """Frames for which the fighter cannot start a move on the ground; `None` where the engine cannot tell."""

    def striking(self, seat: int) -> bool:
        """Whether a blow or a throw of the fighter's may yet connect, as far as the engine can tell."""

    def fighter(self, seat: int) -> FighterSeen: ...

    def fireballs(self) -> list[FireballSeen]: ...

    def timer(self) -> int: ...

    def picture(self) -> bytes | None:
        """The engine's own frame as PNG, if it has one."""

    def versions(self) -> Mapping[str, str]: ...

    def close(self) -> None: ...

"""The named moves that players choose from, as sequences of inputs."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

from games.forms import Decision, SeveralOf
from games.streetfight3 import frame_data as data
from games.streetfight3.engine import BUTTONS, REACTION, STEP, STICK, TAP, Input, turned
from games.streetfight3.frame_data import Attack

THROW = "Low Punch+Low Kick"

Plan = tuple[str, ...]
"""Names of moves, in the order of play."""


@dataclass(frozen=True)
class NamedMove:
    name: str
    steps: tuple[tuple[int, int], ...]
    """For each step, a number-pad direction with 6 as forward, and an index into `BUTTONS`."""
    attack: Attack | None
    """What it gives on the ground in the simulator."""
    held: bool = False
    """Its input stays down until the next move starts, so that a player can think behind a guard."""

    def input(self, step: int, facing: int) -> Input:
        direction, button = self.steps[step]
        return STICK.index(turned(direction, facing)), button

    @property
    def cost(self) -> int:
        return self.attack.cost if self.attack else 0

    @cached_property
    def steps_to_read(self) -> int:
        """The time to react, or less for a move that is over by then. An attack's inputs must be over too."""
        return max(min(REACTION, self.frames) // STEP, len(self.steps) if self.attack else 0)

    @property
    def lead(self) -> int:
        """Frames spent on the stick before the first button."""
        return STEP * next((index for index, (_, button) in enumerate(self.steps) if button), 0)

    @property
    def hits_after(self) -> int:
        return self.lead + self.attack.startup if self.attack else 0

    @property
    def frames(self) -> int:
        if self.attack:
            return self.lead + self.attack.frames
        if self.steps[0][1] == TAP:
            return data.PARRY_FRAMES
        return data.JUMP_FRAMES if self.jumps else STEP * len(self.steps)

    @property
    def jumps(self) -> bool:
        return self.steps[0][0] >= 7

    @property
    def works_in_the_air(self) -> bool:
        direction, button = self.steps[0]
        return direction == 5 and BUTTONS[button] in data.JUMPING


def _move(name: str, notation: str, attack: Attack | None = None, held: bool = False) -> NamedMove:
    steps = tuple((int(step[0]), BUTTONS.index(step[1:])) for step in notation.split())
    return NamedMove(name, steps, attack, held)


def _button(name: str, button: str) -> NamedMove:
    return _move(name, f"5{button}", data.STANDING[button])


def _jump(name: str, direction: int) -> NamedMove:
    """It lasts until the way down, where a punch or kick that follows it can connect."""
    return _move(name, f"{direction} " * 2 + "5 " * 6)


# The first twenty have DSGBench's names. Its "Low", "Medium" and "High" attacks are strengths, not heights.
MOVES = {
    move.name: move
    for move in (
        _move("Move Closer", "6 " * 4),
        _move("Move Away", "4 " * 4),
        _jump("Jump Closer", 9),
        _jump("Jump Away", 7),
        _move("Fireball", "2 3 6MP", data.FIREBALL),
        _move("Megapunch", "6 2 3HP", data.DRAGON_PUNCH),
        _move("Hurricane", "2 1 4LK", data.HURRICANE),
        _move("Megafireball", "2 3 6MP 6HP", data.EX_FIREBALL),
        _move("Super attack 2", "6 2 3HP 3MP", data.EX_DRAGON_PUNCH),
        _move("Super attack 3", "2 3 6 2 3 6HP", data.RISING_SUPER),
        _move("Super attack 4", "2 3 6 2 3 6LK", data.RUSHING_SUPER),
        _button("Low Punch", "LP"),
        _button("Medium Punch", "MP"),
        _button("High Punch", "HP"),
        _button("Low Kick", "LK"),
        _button("Medium Kick", "MK"),
        _button("High Kick", "HK"),
        _button("Low Punch+Low Kick", "LP+LK"),
        _button("Medium Punch+Medium Kick", "MP+MK"),
        _button("High Punch+High Kick", "HP+HK"),
        _move("Block High", "4 " * 4, held=True),
        _move("Block Low", "1 " * 4, held=True),
        _move("Crouch", "2 " * 4),
        _jump("Jump Up", 8),
        _move("Crouching Medium Kick", "2MK", data.CROUCHING["MK"]),
        _move("Crouching High Kick", "2HK", data.CROUCHING["HK"]),
        _move("Crouching High Punch", "2HP", data.CROUCHING["HP"]),
        _move("Parry High", "6tap"),
        _move("Parry Low", "2tap"),
    )
}


def most_moves(decision: Decision) -> int:
    return cast(SeveralOf, decision.fields[0]).at_most

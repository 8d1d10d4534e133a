"""The simulator's attacks. Times are frames and lengths are pixels.

Timings, damage and frame advantage follow the figures for Ken that FAT publishes (https://github.com/D4RKONION/FAT).
Reach, height, speed, invulnerability and the stun of air attacks are ours. The EX dragon punch starts two frames
late, to leave time for its second button. The throw steps in and takes 12 frames in place of 3, so that an attack
beats it. A parry has the arcade game's window; its length and the attacker's stagger are ours.
"""

from dataclasses import dataclass
from typing import Literal

WALL = 280
"""How far from the middle a fighter can stand."""
BODY = 40
"""The least distance between two fighters on the ground."""
STANDING_HEIGHT, CROUCHING_HEIGHT = 100, 64
WALK_FORWARD, WALK_BACK = 3.0, 2.5
JUMP_FRAMES, JUMP_TAKE_OFF, JUMP_HEIGHT, JUMP_DRIFT = 40, 4, 100, 3
DOWN_FRAMES = 48
PUSH, KNOCK_BACK = 21, 60
THROW_GRACE = 6
"""Frames after a stun or a knock-down in which a fighter cannot be thrown."""
PARRY_WINDOW, PARRY_FRAMES, STAGGER_FRAMES = 10, 18, 24
FULL_METER = 240
FIREBALL_START, FIREBALL_REACH = 40, 28
RANGES = {"close": 78, "middle": 118, "long": 2 * WALL}
"""The greatest distance in each: the reach of a throw, that of a hurricane kick, and the whole stage."""


def range_of(distance: int) -> str:
    return next((name for name, most in RANGES.items() if distance <= most), "long")


@dataclass(frozen=True, slots=True)
class Attack:
    name: str
    startup: int
    """The first frame on which it can hit, counted from 1."""
    active: int
    recovery: int
    damage: int
    on_hit: int | None
    """By how many frames the attacker is free first; `None` for a knock-down."""
    on_block: int
    reach: int
    """The greatest distance between the fighters' middles at which it connects."""
    gain: int = 0
    kind: Literal["normal", "air", "throw", "special"] = "normal"
    guard: Literal["any", "low", "high"] = "any"
    band: tuple[int, int] = (40, 90)
    """The heights that it covers, above the attacker's feet."""
    crouched: bool = False
    cost: int = 0
    invulnerable: int = 0
    dash: tuple[int, int] = (0, 0)
    """Pixels per frame, and for how many frames, that it carries the attacker forward."""
    rise: int = 0
    """Frames spent off the ground."""
    speed: int = 0
    """Of the fireball that it throws."""

    @property
    def frames(self) -> int:
        return self.startup - 1 + self.active + self.recovery

    @property
    def last_active(self) -> int:
        return self.startup + self.active - 1

    @property
    def chip(self) -> int:
        """Damage through a block."""
        return self.damage // 8 if self.kind == "special" else 0

    @property
    def travel(self) -> int:
        return self.dash[0] * self.dash[1]

    @property
    def exposed(self) -> int:
        """How much nearer an outstretched limb makes its owner to hit."""
        return (self.reach - BODY) // 2 if self.kind == "normal" else 0

    def stun(self, blocked: bool) -> int:
        if self.kind == "air":
            return 12 if blocked else 18
        return self.frames - self.startup + (self.on_block if blocked else self.on_hit or 0)


_FEET, _UPWARD = (0, 25), (20, 130)


def _air(name: str, startup: int, active: int, damage: int, reach: int, gain: int) -> Attack:
    return Attack(f"jumping {name}", startup, active, JUMP_FRAMES, damage, 0, 0, reach, gain, "air", "high", (-10, 50))


def _low(
    name: str, frames: tuple[int, int, int], damage: int, on: tuple[int | None, int], reach: int, gain: int
) -> Attack:
    return Attack(f"crouching {name}", *frames, damage, *on, reach, gain, guard="low", band=_FEET, crouched=True)


# Keyed by button.
STANDING = {
    "LP": Attack("low punch", 4, 3, 5, 3, 3, 3, 62, 2),
    "MP": Attack("medium punch", 7, 3, 10, 16, 4, 3, 74, 11),
    "HP": Attack("high punch", 10, 3, 15, 23, 2, 0, 82, 19),
    "LK": Attack("low kick", 5, 4, 7, 7, 2, 2, 68, 2, band=(20, 50)),
    "MK": Attack("medium kick", 9, 7, 16, 19, -2, -6, 90, 11),
    "HK": Attack("high kick", 12, 6, 19, 26, -2, -4, 100, 19, band=(70, 115)),
    "LP+LK": Attack("throw", 12, 1, 21, 21, None, 0, 54, 8, "throw", dash=(2, 12)),
    "MP+MK": Attack("overhead", 16, 8, 7, 7, 3, -2, 72, 2, guard="high"),
    "HP+HK": Attack("taunt", 16, 2, 27, 2, -18, -18, 56, 8),
}
CROUCHING = STANDING | {
    "LP": Attack("crouching low punch", 5, 3, 5, 3, 3, 3, 62, 2, band=(30, 55), crouched=True),
    "MP": Attack("crouching medium punch", 6, 4, 7, 16, 4, 3, 70, 11, band=(30, 55), crouched=True),
    "HP": Attack("crouching high punch", 8, 5, 17, 23, -4, -6, 60, 19, band=_UPWARD, crouched=True),
    "LK": _low("low kick", (6, 3, 7), 3, (1, 1), 70, 2),
    "MK": _low("medium kick", (7, 5, 17), 15, (-3, -4), 92, 11),
    "HK": _low("high kick", (7, 5, 26), 23, (None, -14), 96, 19),
}
JUMPING = {
    "LP": _air("low punch", 5, 10, 8, 56, 2),
    "MP": _air("medium punch", 6, 5, 17, 62, 11),
    "HP": _air("high punch", 7, 4, 23, 66, 19),
    "LK": _air("low kick", 5, 10, 8, 60, 2),
    "MK": _air("medium kick", 6, 6, 16, 72, 11),
    "HK": _air("high kick", 7, 4, 22, 76, 19),
}

# fmt: off
FIREBALL = Attack("fireball", 12, 1, 38, 10, -9, -11, 0, 2, "special", band=(35, 60), speed=5)
EX_FIREBALL = Attack("EX fireball", 12, 1, 38, 20, None, -6, 0, 0, "special", band=(35, 60), speed=7, cost=40)
DRAGON_PUNCH = Attack("dragon punch", 4, 21, 32, 32, None, -31, 62, 23, "special", band=_UPWARD,
                      invulnerable=8, dash=(1, 12), rise=36)
EX_DRAGON_PUNCH = Attack("EX dragon punch", 4, 20, 38, 34, None, -36, 68, 0, "special", band=_UPWARD,
                         invulnerable=14, dash=(2, 12), rise=36, cost=40)
HURRICANE = Attack("hurricane kick", 7, 7, 14, 19, 0, -5, 66, 19, "special", band=(45, 90), dash=(4, 13))
EX_HURRICANE = Attack("EX hurricane kick", 5, 21, 13, 34, None, -3, 66, 0, "special", band=(45, 90),
                      dash=(4, 25), cost=40)
RISING_SUPER = Attack("rising super", 1, 34, 45, 69, None, -38, 70, 0, "special", band=_UPWARD,
                      invulnerable=14, dash=(3, 14), rise=48, cost=120)
RUSHING_SUPER = Attack("rushing super", 2, 9, 27, 51, None, -11, 70, 0, "special",
                       invulnerable=8, dash=(9, 10), cost=80)
# fmt: on

EX = {FIREBALL.name: EX_FIREBALL, DRAGON_PUNCH.name: EX_DRAGON_PUNCH, HURRICANE.name: EX_HURRICANE}
ATTACKS = {
    attack.name: attack
    for attack in (
        *STANDING.values(),
        *CROUCHING.values(),
        *JUMPING.values(),
        *(FIREBALL, DRAGON_PUNCH, HURRICANE, RISING_SUPER, RUSHING_SUPER),
        *EX.values(),
    )
}

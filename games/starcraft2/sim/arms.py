"""What upgrades make of a side's weapons, armour and speed, and what one kind of unit does to another."""

import functools
from dataclasses import replace
from typing import NamedTuple

from games.starcraft2.figures import ITEMS, Item, Weapon

Upgrades = tuple[str, ...]

_SPEEDS = {
    "Zealot": ("Charge", 4.725),
    "WarpPrism": ("GraviticDrive", 5.36),
    "Observer": ("ObserverGraviticBooster", 3.94),
    "VoidRay": ("VoidRaySpeedUpgrade", 4.65),
}
_WEAPON_UPGRADES = {
    "Adept": "AdeptPiercingAttack",
    "Colossus": "ExtendedThermalLance",
    "Phoenix": "PhoenixRangeUpgrade",
    "Tempest": "TempestGroundAttackUpgrade",
    "HighTemplar": "PsiStormTech",
}
STORM = Weapon(80, 30, 9, per_level=0, splash=5, estimated=True)
BLINK_DAMAGE = 0.85
"""Blink is not played out: Stalkers that have it take this share of the damage."""
KITED = 0.35
"""The share of its damage that a melee unit does to a faster ranged one."""


class Matchup(NamedTuple):
    weapon: Weapon
    hit: float
    """Before armour."""
    armour: tuple[int, int]
    """Of the target's shields, and of its body."""
    share: float
    """Of the damage, after Blink and kiting."""
    kited: bool
    gain: float
    """The worth that a hit destroys, by which targets are chosen."""


def speed(name: str, upgrades: Upgrades) -> float:
    upgrade, faster = _SPEEDS.get(name, ("", 0))
    return faster if upgrade in upgrades else ITEMS[name].speed


@functools.lru_cache(maxsize=8192)
def matchup(shooter: Item, ours: Upgrades, target: Item, theirs: Upgrades) -> Matchup | None:
    """`None` if the shooter has no weapon for the target."""
    upgraded, flying = _WEAPON_UPGRADES.get(shooter.name) in ours, "Flying" in target.traits
    weapon = _weapon(shooter.name, flying, upgraded)
    if weapon is None and "Tall" in target.traits:
        weapon = _weapon(shooter.name, True, upgraded)
    if weapon is None:
        return None
    hit = weapon.damage + (weapon.bonus[1] if weapon.bonus[0] in target.traits else 0)
    if shooter.speed:
        hit += weapon.per_level * _level(ours, "AirWeapons" if "Flying" in shooter.traits else "GroundWeapons")
    body = target.armour + (_level(theirs, "AirArmors" if flying else "GroundArmors") if target.speed else 0)
    share = BLINK_DAMAGE if target.name == "Stalker" and "BlinkTech" in theirs else 1.0
    ranged = target.ground and not target.ground.melee
    kited = bool(weapon.melee and ranged and speed(target.name, theirs) > speed(shooter.name, ours))
    share *= KITED if kited else 1
    gain = hit * share * target.value / (target.health + target.shields)
    return Matchup(weapon, hit, (_level(theirs, "Shields"), body), share, kited, gain)


def _level(upgrades: Upgrades, kind: str) -> int:
    return sum(name.startswith(f"Protoss{kind}") for name in upgrades)


@functools.cache
def _weapon(name: str, air: bool, upgraded: bool) -> Weapon | None:
    plain = ITEMS[name].air if air else ITEMS[name].ground
    if upgraded and name == "HighTemplar":
        return STORM
    if not plain or not upgraded:
        return plain
    if name == "Adept":
        return replace(plain, cooldown=plain.cooldown / 1.45)
    if name == "Tempest":
        return plain if air else replace(plain, bonus=("Structure", 40))
    return replace(plain, range=plain.range + 2)

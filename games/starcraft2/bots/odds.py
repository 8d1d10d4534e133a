"""Who would win a fight, reckoned from the units' figures without playing it out."""

import functools
from collections.abc import Mapping

from games.starcraft2.figures import ITEMS
from games.starcraft2.sim import arms

Army = Mapping[str, float]

_MELEE_FRONT = 9
_LEAST_RATE = 2.0
"""Damage per second. It stands for the help that an army can expect against what it cannot hit."""


def odds(own: Army, ours: arms.Upgrades, enemy: Army, theirs: arms.Upgrades) -> float:
    """How long our army would last over how long theirs would. Twice the army makes four times the odds."""
    return _survival(own, ours, enemy, theirs) / max(_survival(enemy, theirs, own, ours), 0.01)


def _survival(army: Army, upgrades: arms.Upgrades, enemy: Army, theirs: arms.Upgrades) -> float:
    """The seconds that the enemy needs to destroy the army's fighters."""
    seconds = 0.0
    detected = any("Detector" in ITEMS[name].traits for name in enemy if name in ITEMS)
    for name, count in army.items():
        if name in ITEMS and (item := ITEMS[name]).armed:
            rate = _LEAST_RATE
            for shooter, shooters in enemy.items() if detected or "Cloaked" not in item.traits else ():
                each, most = _rate(shooter, theirs, name, upgrades)
                rate += each * min(shooters, most)
            seconds += count * (item.health + item.shields) / rate
    return seconds


@functools.lru_cache(maxsize=4096)
def _rate(shooter: str, ours: arms.Upgrades, target: str, theirs: arms.Upgrades) -> tuple[float, float]:
    """One shooter's damage per second, and how many can strike at once. Range is worth a few free shots."""
    armed = shooter in ITEMS and ITEMS[shooter].armed
    if not armed or not (matchup := arms.matchup(ITEMS[shooter], ours, ITEMS[target], theirs)):
        return 0, 0
    weapon = matchup.weapon
    hit = (matchup.hit - sum(matchup.armour) / 2) * matchup.share * (1 + 0.4 * weapon.splash)
    return hit * weapon.attacks / weapon.cooldown * (1 + 0.03 * weapon.range), _MELEE_FRONT if weapon.melee else 200

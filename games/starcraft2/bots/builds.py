"""Builds: what to make by when, which army, and how large it must be to attack."""

from collections.abc import Mapping
from dataclasses import dataclass

from games.starcraft2.report import Enemy

Step = tuple[int, str, int]
"""From this second on, have this many of this structure or upgrade."""


@dataclass(frozen=True, slots=True)
class Style:
    probes: int
    steps: tuple[Step, ...]
    mix: Mapping[str, float]
    """The army's make-up, by supply."""
    attack_supply: int
    guard: int = 0
    """Until the army has this supply, it comes before buildings."""
    edge: float = 1.2
    """How many times as strong as the enemy's the army must be to attack."""
    least_supply: int = 0
    """With a smaller army than this, it calls an attack off."""
    army_from: int = 0
    """Until this second it makes no units beyond its guard."""
    urgent: tuple[str, ...] = ()
    """The steps that come before everything else."""
    scout_from: int | None = None
    """The second at which the first scout leaves, if any does."""
    scout_every: int = 70
    """The seconds from the last look at an enemy base until the next scout leaves."""
    overflow: str = "Gateway"
    """What to add when minerals pile up."""


def steps(text: str) -> tuple[Step, ...]:
    """Read `40 Gateway, 80 Nexus, 90 Gateway`: each mention adds one to what a side starts with."""
    found: list[Step] = [(0, "Nexus", 1)]
    for second, name in (part.split() for part in text.split(",")):
        found.append((int(second), name, 1 + sum(step[1] == name for step in found)))
    return tuple(found)


OPENING = "10 Pylon, 30 Gateway, 45 Assimilator"
LATE_GAME = (
    "480 Forge, 480 TwilightCouncil, 490 Charge, 500 ProtossGroundWeaponsLevel1, 540 Assimilator, 580 Assimilator, "
    "600 Nexus, 620 ProtossGroundArmorsLevel1, 700 ProtossGroundWeaponsLevel2, 800 ProtossGroundArmorsLevel2"
)

BUILDS = {
    "macro": Style(
        70,
        steps(
            "10 Pylon, 50 Nexus, 70 Gateway, 90 Assimilator, 110 Nexus, 140 CyberneticsCore, 200 WarpGateResearch, "
            "180 Assimilator, 170 Forge, 260 RoboticsFacility, 200 Gateway, 210 TwilightCouncil, 220 Gateway, "
            "240 Assimilator, 200 ProtossGroundWeaponsLevel1, 240 Gateway, 270 Charge, 280 RoboticsBay, "
            "280 Assimilator, 300 Gateway, 300 Gateway, 320 Assimilator, 340 ExtendedThermalLance, "
            "380 ProtossGroundWeaponsLevel2, 420 Nexus, 440 Assimilator, 520 ProtossGroundArmorsLevel1, "
            "640 ProtossGroundWeaponsLevel3"
        ),
        {"Stalker": 4, "Zealot": 3, "Immortal": 2, "Colossus": 2, "Observer": 0.2},
        attack_supply=80,
        army_from=250,
    ),
    "rush": Style(
        60,
        steps(
            "10 Pylon, 25 Gateway, 40 Gateway, 60 Gateway, 150 Gateway, 200 Assimilator, 210 CyberneticsCore, "
            f"280 Nexus, 300 WarpGateResearch, 340 Assimilator, 380 RoboticsFacility, 420 Nexus, {LATE_GAME}"
        ),
        {"Zealot": 3, "Stalker": 2, "Immortal": 2},
        attack_supply=10,
        guard=16,
    ),
    "timing": Style(
        60,
        steps(
            f"{OPENING}, 60 Assimilator, 75 CyberneticsCore, 105 TwilightCouncil, 120 WarpGateResearch, "
            "140 DarkShrine, 150 Gateway, 170 Gateway, 230 Nexus, 300 Charge, 320 Assimilator, 340 Gateway, "
            f"360 Assimilator, 420 Nexus, 440 RoboticsFacility, {LATE_GAME}"
        ),
        {"DarkTemplar": 4, "Zealot": 2, "Stalker": 2, "Immortal": 2},
        attack_supply=14,
    ),
    "power": Style(
        60,
        steps(
            f"{OPENING}, 75 CyberneticsCore, 85 Nexus, 120 RoboticsFacility, 130 Assimilator, 150 WarpGateResearch, "
            "170 TwilightCouncil, 180 Gateway, 200 Gateway, 210 Charge, 220 Gateway, 230 RoboticsFacility, "
            "250 Gateway, 250 Assimilator, 400 Nexus, 420 Forge, 440 Assimilator, 460 ProtossGroundWeaponsLevel1, "
            "560 Nexus"
        ),
        {"Immortal": 4, "Zealot": 5, "Observer": 0.1},
        attack_supply=40,
    ),
    "air": Style(
        60,
        steps(
            f"{OPENING}, 60 Assimilator, 75 CyberneticsCore, 105 Stargate, 140 Stargate, 230 Nexus, 240 ShieldBattery, "
            "300 Assimilator, 310 Assimilator, 340 ProtossAirWeaponsLevel1, 360 Gateway, 420 Nexus, 440 FleetBeacon, "
            "480 Assimilator, 480 Assimilator, 500 Stargate, 520 ProtossAirWeaponsLevel2, 580 Nexus"
        ),
        {"VoidRay": 7, "Carrier": 3, "Zealot": 2},
        attack_supply=20,
    ),
}
"""The computer's. The names are those of the real game's."""

SOUND = Style(
    60,
    steps(
        f"{OPENING}, 75 CyberneticsCore, 90 Nexus, 115 Gateway, 130 WarpGateResearch, 140 Assimilator, "
        "150 RoboticsFacility, 170 ShieldBattery, 200 Gateway, 220 TwilightCouncil, 230 Assimilator, 250 Gateway, "
        "260 Charge, 280 Nexus, 300 RoboticsFacility, 310 Assimilator, 320 Forge, 340 Gateway, "
        "350 ProtossGroundWeaponsLevel1, 360 Gateway, 400 Assimilator, 420 RoboticsBay, 440 Assimilator, "
        "480 ProtossGroundWeaponsLevel2, 480 ExtendedThermalLance, 540 Nexus, 620 ProtossGroundArmorsLevel1"
    ),
    {"Stalker": 3, "Zealot": 3.5, "Immortal": 3.5, "Colossus": 2, "Observer": 0.3},
    attack_supply=36,
    edge=1.6,
    scout_from=35,
    scout_every=30,
)
AFTER_A_RUSH = steps(
    f"{OPENING}, 70 CyberneticsCore, 80 Gateway, 110 ShieldBattery, 140 Gateway, 190 Nexus, 200 WarpGateResearch, "
    f"260 Assimilator, 280 RoboticsFacility, 330 Gateway, 350 Gateway, 360 Assimilator, 420 Nexus, {LATE_GAME}"
)
"""Hold the ramp, then expand while the enemy is behind."""
ZEALOTS = Style(
    44,
    steps("10 Pylon, 30 Gateway, 80 Nexus, 100 Gateway, 140 Gateway, 170 Gateway, 200 Gateway, 400 Nexus"),
    {"Zealot": 1},
    attack_supply=50,
    guard=6,
    scout_from=40,
)
GREEDY = Style(70, steps("10 Pylon, 50 Nexus, 130 Nexus, 220 Nexus, 320 Nexus"), {}, attack_supply=200, overflow="")


def narrowed(suspects: list[str], enemy: Enemy) -> list[str]:
    """The suspects that still fit. A build adds other buildings as it reacts, so the early signs count for more."""
    fitting = possible_builds(enemy)
    return [name for name in suspects if name in fitting] or (fitting if fitting in (["air"], ["timing"]) else suspects)


def possible_builds(enemy: Enemy) -> list[str]:
    """Those of `BUILDS` that fit what has been seen."""
    seen, seen_at = enemy["structures"] | enemy["units"], enemy["base_seen_at"] or 0
    gates, gas, bases = (seen.get(name, 0) for name in ("Gateway", "Assimilator", "Nexus"))
    if "DarkShrine" in seen or "DarkTemplar" in seen or enemy["cloaked"]:
        return ["timing"]
    if "Stargate" in seen or "VoidRay" in seen:
        return ["air"]
    if bases >= 3 or (bases and not gates and 55 < seen_at < 130) or "RoboticsBay" in seen or "Colossus" in seen:
        return ["macro"]
    if "RoboticsFacility" in seen or "Immortal" in seen:
        return ["power"]
    if "TwilightCouncil" in seen and bases < 2:
        return ["timing"]
    if (gates >= 2 + gas and "CyberneticsCore" not in seen) or (seen.get("Zealot", 0) >= 4 and "Stalker" not in seen):
        return ["rush"]
    if bases >= 2 and seen_at < 200:
        return ["macro"] if "CyberneticsCore" not in seen else ["power"] if seen_at < 150 else ["macro", "power"]
    if gas:
        return ["timing", "air", *["power"] * (gas < 2)]
    return list(BUILDS)

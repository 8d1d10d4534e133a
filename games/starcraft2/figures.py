"""Protoss costs, times and weapons. Times are in ticks of 16 game loops, of which the game's own are multiples.

The figures describe Blizzard's game as of mid-2023. They follow the game data recorded by python-sc2 (MIT, (c) 2017
Hannes Karppila); hit points and shields follow sc2-techtree (MIT, (c) 2019 Hannes Karppila). The weapons marked
`estimated` are absent from that recording, and splash and the gain per upgrade are ours throughout.
"""

from dataclasses import dataclass

LOOPS_PER_TICK = 16
TICKS_PER_SECOND = 1.4
MAX_SUPPLY = 200
QUEUE_LENGTH = 5
CHRONO_ENERGY = 50
STARTING_MINERALS = 50
STARTING_WORTH = 1_000
"""A Nexus and 12 Probes."""


@dataclass(frozen=True, slots=True)
class Weapon:
    damage: float
    cooldown: float
    """Seconds."""
    range: float
    attacks: int = 1
    bonus: tuple[str, float] = ("", 0)
    per_level: float = 1
    splash: int = 0
    """How many of the target's neighbours take half the damage."""
    estimated: bool = False

    @property
    def melee(self) -> bool:
        return self.range < 1


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """Anything that can be ordered: a unit, a structure or an upgrade."""

    name: str
    minerals: int
    gas: int
    ticks: int
    maker: str
    needs: tuple[str, ...] = ()
    supply: int = 0
    provides: int = 0
    health: int = 0
    shields: int = 0
    armour: int = 0
    speed: float = 0
    traits: frozenset[str] = frozenset()
    ground: Weapon | None = None
    air: Weapon | None = None

    @property
    def value(self) -> int:
        return self.minerals + self.gas

    @property
    def armed(self) -> bool:
        """A Probe has a weapon, but is no part of an army."""
        return bool(self.ground or self.air) and self.name != "Probe"

    @property
    def seconds(self) -> float:
        return self.ticks / TICKS_PER_SECOND


def _unit(
    name: str,
    cost: tuple[int, int, int, int],
    made: str,
    body: tuple[int, int, int, float],
    traits: str,
    ground: Weapon | None = None,
    air: Weapon | None = None,
) -> Item:
    """Cost is minerals, gas, supply, ticks. `made` is the maker, then what else it needs."""
    minerals, gas, supply, ticks = cost
    maker, *needs = made.split()
    return Item(
        name, minerals, gas, ticks, maker, tuple(needs), supply, 0, *body, frozenset(traits.split()), ground, air
    )


def _structure(
    name: str, cost: tuple[int, int, int], needs: str, health: int, provides: int = 0, gun: Weapon | None = None
) -> Item:
    traits = frozenset({"Armored", "Structure", "Detector"} if gun else {"Armored", "Structure"})
    return Item(name, *cost, "Probe", tuple(needs.split()), 0, provides, health, health, 1, 0, traits, gun, gun)


def _levels(name: str, maker: str, later_needs: str, *costs: tuple[int, int]) -> list[Item]:
    return [
        Item(f"{name}{level + 1}", cost, cost, ticks, maker, (later_needs, f"{name}{level}") if level else ())
        for level, (cost, ticks) in enumerate(costs)
    ]


_STALKER = Weapon(13, 1.336, 6, bonus=("Armored", 5))
_SENTRY = Weapon(6, 0.71, 5, estimated=True)
_VOID_RAY = Weapon(6, 0.36, 6, bonus=("Armored", 4), estimated=True)
_INTERCEPTORS = Weapon(5, 2.143, 8, attacks=16, estimated=True)
_MOTHERSHIP = Weapon(6, 1.579, 7, attacks=6)
_ARCHON = Weapon(25, 1.253, 3, bonus=("Biological", 10), per_level=3, splash=1)
_CORE, _ROBO, _BAY = "CyberneticsCore", "RoboticsFacility", "RoboticsBay"
_COUNCIL, _BEACON = "TwilightCouncil", "FleetBeacon"

# fmt: off
_UNITS = (
    _unit("Probe", (50, 0, 1, 17), "Nexus", (20, 20, 0, 3.937), "Light Mechanical", Weapon(5, 1.071, 0.1, per_level=0)),
    _unit("Zealot", (100, 0, 2, 38), "Gateway", (100, 50, 1, 3.15), "Light Biological", Weapon(8, 0.857, 0.1, 2)),
    _unit("Adept", (100, 25, 2, 42), f"Gateway {_CORE}", (70, 70, 1, 3.5), "Light Biological",
          Weapon(10, 1.607, 4, bonus=("Light", 12))),
    _unit("Stalker", (125, 50, 2, 42), f"Gateway {_CORE}", (80, 80, 1, 4.134), "Armored Mechanical",
          _STALKER, _STALKER),
    _unit("Sentry", (50, 100, 2, 32), f"Gateway {_CORE}", (40, 40, 1, 3.5), "Light Mechanical", _SENTRY, _SENTRY),
    _unit("HighTemplar", (50, 150, 2, 55), "Gateway TemplarArchive", (40, 40, 0, 2.822), "Light Biological",
          Weapon(4, 1.253, 6)),
    _unit("DarkTemplar", (125, 125, 2, 55), "Gateway DarkShrine", (40, 80, 1, 3.937), "Light Biological Cloaked",
          Weapon(45, 1.21, 0.1, per_level=5)),
    _unit("VoidRay", (250, 150, 4, 60), "Stargate", (150, 100, 0, 3.85), "Armored Mechanical Flying",
          _VOID_RAY, _VOID_RAY),
    _unit("Carrier", (350, 250, 6, 90), f"Stargate {_BEACON}", (300, 150, 2, 2.625),
          "Armored Mechanical Massive Flying", _INTERCEPTORS, _INTERCEPTORS),
    _unit("Tempest", (250, 175, 5, 60), f"Stargate {_BEACON}", (200, 100, 2, 3.15), "Armored Mechanical Massive Flying",
          Weapon(40, 2.357, 10, per_level=4), Weapon(30, 2.357, 14, bonus=("Massive", 22), per_level=3)),
    _unit("Oracle", (150, 150, 3, 52), "Stargate", (100, 60, 0, 5.6), "Armored Mechanical Flying",
          Weapon(15, 0.614, 4, bonus=("Light", 7), per_level=0)),
    _unit("Phoenix", (150, 100, 2, 35), "Stargate", (120, 60, 0, 5.95), "Light Mechanical Flying",
          None, Weapon(5, 0.786, 5, 2, ("Light", 5))),
    _unit("Mothership", (400, 400, 8, 160), f"Nexus {_BEACON}", (350, 350, 2, 2.625),
          "Armored Mechanical Massive Flying", _MOTHERSHIP, _MOTHERSHIP),
    _unit("Observer", (25, 75, 1, 30), _ROBO, (40, 20, 0, 2.625), "Light Mechanical Flying Cloaked Detector"),
    _unit("Immortal", (275, 100, 4, 55), _ROBO, (200, 100, 1, 3.15), "Armored Mechanical",
          Weapon(20, 1.036, 6, bonus=("Armored", 30), per_level=2)),
    _unit("WarpPrism", (250, 0, 2, 50), _ROBO, (80, 100, 0, 4.134), "Armored Mechanical Flying"),
    _unit("Colossus", (300, 200, 6, 75), f"{_ROBO} {_BAY}", (200, 150, 1, 3.15), "Armored Mechanical Massive Tall",
          Weapon(10, 1.071, 7, 2, ("Light", 5), splash=3)),
    _unit("Disruptor", (150, 150, 3, 50), f"{_ROBO} {_BAY}", (100, 100, 1, 3.15), "Armored Mechanical",
          Weapon(145, 21.4, 11, per_level=0, splash=3, estimated=True)),
    # Its price is that of the two templar who merge; the merging is free.
    _unit("Archon", (100, 300, 4, 12), "HighTemplar", (10, 350, 0, 3.937), "Massive", _ARCHON, _ARCHON),
)
# fmt: on
_STRUCTURES = (
    _structure("Pylon", (100, 0, 25), "", 200, provides=8),
    _structure("Assimilator", (75, 0, 30), "", 300),
    _structure("Nexus", (400, 0, 100), "", 1000, provides=15),
    _structure("Gateway", (150, 0, 65), "Nexus Pylon", 500),
    _structure(_CORE, (150, 0, 50), "Gateway Pylon", 550),
    _structure("Forge", (150, 0, 45), "Nexus Pylon", 400),
    _structure(_COUNCIL, (150, 100, 50), f"{_CORE} Pylon", 500),
    _structure(_ROBO, (150, 100, 65), f"{_CORE} Pylon", 450),
    _structure("Stargate", (150, 150, 60), f"{_CORE} Pylon", 600),
    _structure("TemplarArchive", (150, 200, 50), f"{_COUNCIL} Pylon", 500),
    _structure("DarkShrine", (150, 150, 100), f"{_COUNCIL} Pylon", 500),
    _structure(_BAY, (150, 150, 65), f"{_ROBO} Pylon", 500),
    _structure(_BEACON, (300, 200, 60), "Stargate Pylon", 500),
    _structure("PhotonCannon", (150, 0, 40), "Forge Pylon", 150, gun=Weapon(20, 0.893, 7, per_level=0)),
    _structure("ShieldBattery", (100, 0, 40), f"{_CORE} Pylon", 150),
)
_UPGRADES = (
    Item("WarpGateResearch", 50, 50, 140, _CORE),
    *_levels("ProtossAirWeaponsLevel", _CORE, _BEACON, (100, 180), (175, 215), (250, 250)),
    *_levels("ProtossAirArmorsLevel", _CORE, _BEACON, (150, 180), (225, 215), (300, 250)),
    Item("AdeptPiercingAttack", 100, 100, 140, _COUNCIL),
    Item("BlinkTech", 150, 150, 170, _COUNCIL),
    Item("Charge", 100, 100, 140, _COUNCIL),
    *_levels("ProtossGroundWeaponsLevel", "Forge", _COUNCIL, (100, 170), (150, 203), (200, 235)),
    *_levels("ProtossGroundArmorsLevel", "Forge", _COUNCIL, (100, 170), (150, 203), (200, 235)),
    *_levels("ProtossShieldsLevel", "Forge", _COUNCIL, (150, 170), (225, 203), (300, 235)),
    Item("ExtendedThermalLance", 150, 150, 140, _BAY),
    Item("GraviticDrive", 100, 100, 80, _BAY),
    Item("ObserverGraviticBooster", 100, 100, 80, _BAY),
    Item("PsiStormTech", 200, 200, 110, "TemplarArchive"),
    Item("VoidRaySpeedUpgrade", 100, 100, 80, _BEACON),
    Item("PhoenixRangeUpgrade", 150, 150, 90, _BEACON),
    Item("TempestGroundAttackUpgrade", 150, 150, 140, _BEACON),
)

UNITS = {item.name: item for item in _UNITS}
STRUCTURES = {item.name: item for item in _STRUCTURES}
UPGRADES = {item.name: item for item in _UPGRADES}
ITEMS = UNITS | STRUCTURES | UPGRADES
PRODUCERS = ("Nexus", "Gateway", _ROBO, "Stargate")
MAKERS = (*PRODUCERS, _CORE, "Forge", _COUNCIL, _BAY, "TemplarArchive", _BEACON)
TEMPLAR = ("HighTemplar", "DarkTemplar")

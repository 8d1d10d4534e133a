"""What one side knows, as JSON data in one shape for both engines. Views, drawings and scripted players read it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

from games.starcraft2.figures import ITEMS, UNITS

Counts = dict[str, int]
Mission = Literal["home", "attack", "retreat", "scout"]

ALERT = "Alert: "
"""How an event starts if it calls for a fresh decision."""
ARMIES_MEET = f"{ALERT}your army has met the enemy's."
_PLACES = {name: place for place, name in enumerate(ITEMS)}
_ROUTINE = ("Nexus", "Pylon", "Assimilator")


class Base(TypedDict):
    site: int
    structures: int
    nexus: bool
    """It has a finished one."""
    probes: int
    jobs: int
    """The Probes that it can use at the full rate."""
    minerals: int
    """Left in the ground."""
    attacked: bool


class Force(TypedDict):
    mission: Mission
    at: list[int]
    units: Counts
    fighting: bool


class Enemy(TypedDict):
    structures: Counts
    units: Counts
    """All that were ever seen and not seen to die."""
    sites: list[int]
    """How many of those structures stand at each site."""
    in_sight: Counts
    forces: list[list[int]]
    """The x, y and supply of each army in sight."""
    base_seen_at: int | None
    cloaked: bool
    """Something that cannot be seen has been attacking."""


class Report(TypedDict):
    minerals: int
    gas: int
    income: list[int]
    """Minerals and gas per minute."""
    supply: list[int]
    chronos: int
    structures: Counts
    units: Counts
    upgrades: list[str]
    making: dict[str, list[int]]
    """The second at which each is due."""
    idle: Counts
    recharging: list[int]
    """The second at which each Warp Gate that is not ready will be. The real game does not tell."""
    bases: list[Base]
    forces: list[Force]
    enemy: Enemy


class Terrain(TypedDict):
    size: list[int]
    sites: list[list[int]]


class StarCraftSnapshot(TypedDict):
    simulated: bool
    clock: int
    limit: int
    window: int
    """The seconds that a plan runs for."""
    plan_length: int
    latency: int
    """The seconds that passed while the seat thought about its last plan."""
    terrain: Terrain
    names: list[str]
    seat: int | None
    sides: list[Report | None]
    orders: list[list[list[str]]]
    """For each side, the last plan's orders, each with `done`, `waiting` or why it failed."""
    ending: str


def in_order(counts: Mapping[str, int], names: Iterable[str]) -> Counts:
    return {name: counts[name] for name in names if counts.get(name)}


def army_supply(units: Mapping[str, int]) -> int:
    return sum(UNITS[name].supply * count for name, count in units.items() if name in UNITS and name != "Probe")


def army_value(units: Mapping[str, int]) -> int:
    return sum(UNITS[name].value * count for name, count in units.items() if name in UNITS and name != "Probe")


def force_at_home(report: Report) -> Counts:
    return next((force["units"] for force in report["forces"] if force["mission"] == "home"), {})


def attackers(report: Report) -> Counter[str]:
    return sum((Counter(force["units"]) for force in report["forces"] if force["mission"] == "attack"), Counter())


def under_attack(base: int) -> str:
    return f"{ALERT}base {base} is under attack."


def clock_text(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "none"


class Intel:
    """A side's memory of the enemy. Nothing enters it unseen."""

    def __init__(self, sites: int) -> None:
        self._sites = sites
        self.known: dict[int, tuple[str, int | None]] = {}
        """By tag: the name and, for a structure, the site."""
        self.in_sight: Counter[str] = Counter()
        self.forces: list[list[int]] = []
        self.base_seen_at: int | None = None
        self.cloaked = False
        self.discovered: list[str] = []
        """The kinds of structure that have been seen, in that order."""
        self._told = 0

    def look_away(self) -> None:
        if self.in_sight:
            self.in_sight, self.forces = Counter(), []

    def see(self, tags: list[int], name: str, site: int | None, second: int) -> None:
        self.known.update(dict.fromkeys(tags, (name, site)))
        self.in_sight[name] = self.in_sight.get(name, 0) + len(tags)
        if site is not None:
            self.base_seen_at = second
            if name not in self.discovered and name not in _ROUTINE:
                self.discovered.append(name)

    def alerts(self, attacking: bool) -> list[str]:
        """Tells of each kind of structure once, unless the news comes from an attack that is already under way."""
        fresh, self._told = self.discovered[self._told :], len(self.discovered)
        return [f"{ALERT}first sight of the enemy's {', '.join(sorted(fresh))}."] if fresh and not attacking else []

    def report(self) -> Enemy:
        structures = [(name, site) for name, site in self.known.values() if site is not None]
        per_site = Counter(site for _, site in structures)
        return Enemy(
            structures=_sorted(Counter(name for name, _ in structures)),
            units=_sorted(Counter(name for name, site in self.known.values() if site is None)),
            sites=[per_site[site] for site in range(self._sites)],
            in_sight=_sorted(self.in_sight),
            forces=[list(force) for force in self.forces],
            base_seen_at=self.base_seen_at,
            cloaked=self.cloaked,
        )


def _sorted(counts: Counter[str]) -> Counts:
    """Protoss names first. The real game's other races have names of their own."""
    return {name: counts[name] for name in sorted(counts, key=lambda name: (_PLACES.get(name, len(ITEMS)), name))}

"""One player's state in the simulator."""

from collections import Counter

from games.starcraft2.figures import (
    CHRONO_ENERGY,
    ITEMS,
    MAX_SUPPLY,
    QUEUE_LENGTH,
    STARTING_MINERALS,
    STARTING_WORTH,
    UPGRADES,
    Item,
)
from games.starcraft2.report import Intel
from games.starcraft2.sim.pieces import BASES, MAIN, NATURAL, SITES, Job, Party, Piece, Site, Squad

STARTING_PROBES = 12
FIRST_TRIP = 6
"""Ticks before a new Probe's first load comes in."""


class Side:
    def __init__(self, index: int) -> None:
        self.index = index
        self.now = 0
        self.minerals: float = STARTING_MINERALS
        self.gas: float = 0
        self.income = (0.0, 0.0)
        """In the last tick."""
        self.income_factor = 1.0
        self.collected = self.spent = self.destroyed = self.lost = 0.0
        self.supply_used = STARTING_PROBES
        self.upgrades: tuple[str, ...] = ()
        self.ready = Counter(dict.fromkeys(ITEMS, 0))  # A Counter is slow to find that it lacks a name.
        self.making = self.ready.copy()
        self.sites = [Site(at=SITES[site], index=site) for site in range(index * BASES, (index + 1) * BASES)]
        self.home = Squad(at=self.sites[MAIN].at, mission="home")
        self.squads = [self.home]
        self.rising: list[tuple[Job, Piece]] = []
        """Structures under construction."""
        self.arriving: list[Job] = []
        """Warp-ins and merging Archons."""
        self.makers: list[tuple[Piece, Site]] = []
        self.intel = Intel(len(SITES))
        self.events: list[str] = []
        self.attacked_at = self.met_army_at = -100
        """The last ticks at which a base of its own was attacked, and at which it met an army anywhere."""
        self.casualties: Counter[str] = Counter()
        self.kills: Counter[str] = Counter()
        """Like the casualties, those that the log has yet to tell of."""
        self._last_tag = index - 2
        main, nexus = self.sites[MAIN], self.new("Nexus")
        nexus.energy = CHRONO_ENERGY
        main.add(nexus)
        self.makers.append((nexus, main))
        for _ in range(STARTING_PROBES):
            main.add(self.new("Probe"))
        self.ready.update(main.counts())

    def new(self, name: str) -> Piece:
        item = ITEMS[name]
        first_trip = self.now + FIRST_TRIP if name == "Probe" else 0
        self._last_tag += 2
        return Piece(self._last_tag, item, item.health, item.shields, busy_until=first_trip)

    @property
    def worth(self) -> float:
        """The price of all that it has or is making."""
        return STARTING_WORTH + self.spent - self.lost

    def parties(self) -> list[Party]:
        return [party for party in (*self.squads, *self.sites) if party.pieces]

    def bases(self) -> list[Site]:
        """Those with a Nexus, finished or not."""
        return [site for site in self.sites if "Nexus" in site.pieces]

    def front(self) -> Site:
        """Where the army waits and defences go: the base that an attacker reaches first."""
        for site in (self.sites[NATURAL], self.sites[MAIN]):
            if "Nexus" in site.pieces:
                return site
        bases = self.bases() or self.built_up() or self.sites[:1]
        return self.sites[NATURAL] if self.sites[NATURAL] in bases else bases[0]

    def built_up(self) -> list[Site]:
        return [site for site in self.sites if len(site.pieces) > ("Probe" in site.pieces)]

    def finished(self, name: str) -> list[Piece]:
        return [piece for piece, _ in self.makers if piece.item.name == name]

    def free_maker(self, item: Item) -> Piece | None:
        """A charged Warp Gate, or else the building that would start it soonest."""
        return min(self._free_makers(item), key=lambda piece: sum(job.ticks for job in piece.queue), default=None)

    def _free_makers(self, item: Item) -> list[Piece]:
        if item.maker == "Gateway" and self.ready["WarpGateResearch"]:
            return [piece for piece, _ in self.makers if piece.warp_gate and not piece.cooldown]
        room = 1 if item.name in UPGRADES else QUEUE_LENGTH
        return [piece for piece, _ in self.makers if piece.item.name == item.maker and len(piece.queue) < room]

    def site_for(self, structure: str) -> Site | None:
        if structure == "Nexus":
            return next((site for site in self.sites if "Nexus" not in site.pieces and site.minerals), None)
        if structure == "Assimilator":
            return next((site for site in self.bases() if len(site.pieces.get(structure, ())) < 2), None)
        if structure in ("PhotonCannon", "ShieldBattery"):
            return self.front()
        return (self.bases() or [self.front()])[0]

    def unboosted(self, structure: str) -> list[Piece]:
        return [piece for piece in self.finished(structure) if piece.queue and piece.boosted_until <= self.now]

    def bury(self, piece: Piece, party: Party) -> None:
        item = piece.item
        party.remove(piece)
        self.lost += item.value
        self.supply_used -= item.supply
        self.casualties[item.name] += 1
        (self.ready if piece.finished else self.making)[item.name] -= 1
        if "Structure" in item.traits:
            self.rising = [entry for entry in self.rising if entry[1] is not piece]
            self.makers = [entry for entry in self.makers if entry[0] is not piece]
            for job in piece.queue:
                self.making[job.item.name] -= 1
                self.supply_used -= job.item.supply
                self.pay(job.item, -1)

    def pay(self, item: Item, times: int = 1) -> None:
        self.minerals -= item.minerals * times
        self.gas -= item.gas * times
        self.spent += item.value * times

    # What `refusals.Assets` asks.

    @property
    def bank(self) -> tuple[float, float]:
        return self.minerals, self.gas

    @property
    def supply(self) -> tuple[int, int]:
        provided = self.ready["Nexus"] * ITEMS["Nexus"].provides + self.ready["Pylon"] * ITEMS["Pylon"].provides
        return self.supply_used, min(provided, MAX_SUPPLY)

    def has_free(self, item: Item) -> bool:
        return bool(self._free_makers(item))

    def has_room_for(self, structure: str) -> bool:
        return self.site_for(structure) is not None and any("Probe" in site.pieces for site in self.sites)

    def at_home(self) -> Counter[str]:
        return Counter(self.home.counts())

    def is_attacking(self) -> bool:
        return any(squad.mission == "attack" for squad in self.squads)

    def scouts(self) -> list[str]:
        return [name for squad in self.squads if squad.mission == "scout" for name in squad.pieces]

    def chronos(self) -> int:
        return sum(int(nexus.energy // CHRONO_ENERGY) for nexus in self.finished("Nexus"))

    def can_boost(self, structure: str) -> bool:
        return bool(self.unboosted(structure))

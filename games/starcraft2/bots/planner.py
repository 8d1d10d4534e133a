"""Turns a build and a side's report into the next plan. It keeps no memory, so a skipped turn does it no harm."""

from dataclasses import dataclass

from games.starcraft2.actions import BOOSTED, ORDER_FOR
from games.starcraft2.bots.builds import Style
from games.starcraft2.figures import ITEMS, MAKERS, MAX_SUPPLY, UPGRADES
from games.starcraft2.report import Report, army_supply, force_at_home

STEP_SECONDS = 5
SPARE_MINERALS = 350
SPARE_GAS = 200
LARGEST_ARMY = 120
MOST_BASES = 6
MOST_OBSERVERS = 2
WARP_SECONDS = 22
PROBE_INCOME = 0.9
GEYSER_INCOME = 2.7
"""Per second."""
SUPPLY_PER_SECOND = {"Nexus": 0.09, "Gateway": 0.08, "RoboticsFacility": 0.1, "Stargate": 0.1}
"""Roughly what each of these uses up while it works."""
_NOTHING = dict.fromkeys(ITEMS, 0)


@dataclass(frozen=True, slots=True)
class Turn:
    second: int
    window: int
    """The seconds for which the plan will run."""
    length: int
    latency: int = 0
    """The seconds that the player expects to pass before this plan starts, and again before the next."""


def plan(report: Report, style: Style, turn: Turn, army_order: str | None) -> list[str]:
    draft = _Draft(report, style, turn)
    draft.orders += [army_order] if army_order else []
    draft.orders += [ORDER_FOR["Archon"]] * (force_at_home(report).get("HighTemplar", 0) // 2)
    start, steps = turn.second + turn.latency, max(turn.window // STEP_SECONDS, 1)
    for step in range(1, steps + 1):
        # The last step fills the queues for the time in which no orders will run.
        draft.move_to(start + turn.window * step / steps, 2 + turn.latency * (step == steps))
        draft.scout()
        draft.spend()
        draft.boost()
        if len(draft.orders) >= turn.length:
            break
    return draft.orders[: turn.length]


class _Draft:
    """A plan in the making, and the side as it will be once the plan has run until `now`."""

    def __init__(self, report: Report, style: Style, turn: Turn) -> None:
        self.report, self.style, self.turn = report, style, turn
        self.orders: list[str] = []
        self.now = self.earliest = self.queue_until = float(turn.second)
        self.minerals, self.gas = float(report["minerals"]), float(report["gas"])
        self.used, self.cap = report["supply"]
        self.saving_gas = False
        self.chronos = report["chronos"]
        self.jobs = sum(base["jobs"] for base in report["bases"])
        self.attacked = any(base["attacked"] for base in report["bases"])
        self.mined_out = sum(base["nexus"] and base["minerals"] < 2500 for base in report["bases"])
        self.ready = _NOTHING | report["structures"] | report["units"] | dict.fromkeys(report["upgrades"], 1)
        self.owned = self.ready.copy()
        minerals, gas = (rate / 60 for rate in report["income"])
        working = 0 if self.attacked else min(sum(base["probes"] for base in report["bases"]), self.jobs)
        self.income = [max(minerals, working * PROBE_INCOME - gas), gas]  # The report leaves out Probes on errands.
        self.coming = [(float(due), name) for name, times in report["making"].items() for due in times if name in ITEMS]
        for _, name in self.coming:
            self.owned[name] += 1
        self.army = army_supply(self.owned)
        self.free = {maker: self._free_times(maker) for maker in MAKERS if self.ready[maker]}
        """When each building of a kind can start something."""
        self.steps = [step for step in style.steps if self.owned[step[1]] < self._wanted(*step[1:])]
        self.scouting = any(force["mission"] in ("scout", "attack") for force in report["forces"])

    def _free_times(self, maker: str) -> list[float]:
        idle = self.report["idle"].get(maker, 0)
        busy = self.ready[maker] - idle
        if self._warps(maker):  # The real game does not say how far a gate has recharged.
            return [self.now] * idle + [self.now + WARP_SECONDS * (gate + 1) / busy for gate in range(busy)]
        dues = sorted((due for due, name in self.coming if ITEMS[name].maker == maker), reverse=True)
        return (dues[:busy] + [self.now] * self.ready[maker])[: self.ready[maker]]

    def _warps(self, maker: str) -> bool:
        return maker == "Gateway" and self.ready["WarpGateResearch"] > 0

    def _wanted(self, name: str, count: int) -> int:
        return min(count + self.mined_out, MOST_BASES) if name == "Nexus" else count

    def move_to(self, second: float, queued_seconds: int) -> None:
        self.minerals += self.income[0] * (second - self.now)
        self.gas += self.income[1] * (second - self.now)
        self.earliest = max(self.now, self.turn.second + self.turn.latency)
        self.now, self.queue_until = second, second + queued_seconds
        for due, name in [entry for entry in self.coming if entry[0] < second]:
            self.coming.remove((due, name))
            self.ready[name] += 1
            self.cap = min(self.cap + ITEMS[name].provides, MAX_SUPPLY)
            if name in MAKERS:
                self.free.setdefault(name, []).append(due)
            if name == "Nexus":
                self.jobs += 16
            elif name == "Probe" and self.ready[name] <= self.jobs:
                self.income[0] += PROBE_INCOME
            elif name == "Assimilator":
                self.jobs += 3
                self.income = [self.income[0] - GEYSER_INCOME * (self.ready["Probe"] < self.jobs), self.income[1]]
                self.income[1] += GEYSER_INCOME

    def possible(self, name: str) -> bool:
        item = ITEMS[name]
        if not self.ready[item.maker] or not all(map(self.ready.get, item.needs)):
            return False
        if name == "Assimilator":
            return self.owned[name] < 2 * self.ready["Nexus"] and self.gas < SPARE_GAS
        if item.maker == "Probe":
            return True
        queues = name not in UPGRADES and not self._warps(item.maker)
        in_time = min(self.free[item.maker]) < (self.queue_until if queues else self.now)
        return in_time and self.used + item.supply <= max(self.cap, self.used)

    def _spare_gas(self) -> float:
        return 0 if self.saving_gas else self.gas

    def buy(self, name: str) -> bool:
        """Of something that is `possible`."""
        item = ITEMS[name]
        if item.minerals > self.minerals or item.gas > self._spare_gas():
            return False
        self.minerals -= item.minerals
        self.gas -= item.gas
        self.used += item.supply
        self.army += item.supply * (name != "Probe")
        self.owned[name] += 1
        start = (self.earliest + self.now) / 2
        if times := self.free.get(item.maker):
            times.sort()
            start = max(times[0], self.earliest)
            times[0] = start + (WARP_SECONDS if self._warps(item.maker) else item.seconds)
        self.coming.append((start + item.seconds, name))
        self.orders.append(ORDER_FOR[name])
        return True

    def spend(self) -> None:
        """Each part returns False if minerals must be saved for it."""
        self.saving_gas = False
        if (
            self.keep_supply()
            and self.follow_build(self.style.urgent)
            and (not self.attacked or self.train_army(MAX_SUPPLY))
            and self.train_probes(self.jobs + 8 * (self.owned["Nexus"] - self.ready["Nexus"]))
            and self.train_army(self.style.guard)
            and self.follow_build(None)
            and self.train_probes(self.jobs + 4)
            and self.now >= self.style.army_from
            and self.train_army(MAX_SUPPLY)
        ):
            self.add_production()

    def scout(self) -> None:
        style, seen_at = self.style, self.report["enemy"]["base_seen_at"]
        if style.scout_from is None or self.scouting or self.attacked:
            return
        if self.earliest >= (style.scout_from if seen_at is None else seen_at + style.scout_every):
            self.scouting = True
            if force_at_home(self.report).get("Observer", 0) >= MOST_OBSERVERS:
                self.orders.append("SCOUTING OBSERVER")
            elif self.ready["Probe"] > 12:
                self.orders.append("SCOUTING PROBE")

    def keep_supply(self) -> bool:
        working = SUPPLY_PER_SECOND if self.army else ["Nexus"]
        rate = sum(self.ready[maker] * SUPPLY_PER_SECOND[maker] for maker in working)
        needed = self.used + max(min(rate, sum(self.income) / 60) * (self.queue_until - self.now + 16), 2)
        cap = self.cap + sum(ITEMS[name].provides for due, name in self.coming if due < self.now + 20)
        while cap < MAX_SUPPLY and cap < needed and self.ready["Probe"]:
            if not self.buy("Pylon"):
                return False
            cap += ITEMS["Pylon"].provides
        return True

    def train_probes(self, up_to: int) -> bool:
        while self.owned["Probe"] < min(self.style.probes, up_to) and self.possible("Probe"):
            if not self.buy("Probe"):
                return False
        return True

    def follow_build(self, only: tuple[str, ...] | None) -> bool:
        for second, name, count in self.steps if only != () else ():
            due = second <= self.now and (only is None or name in only)
            if due and self.owned[name] < self._wanted(name, count) and self.possible(name) and not self.buy(name):
                if ITEMS[name].gas <= self._spare_gas():
                    return False
                if name not in UPGRADES:
                    self.saving_gas = True
        return True

    def train_army(self, up_to: int) -> bool:
        mix = self.style.mix
        while self.army < up_to:
            wanted = [name for name in mix if ITEMS[name].gas <= self._spare_gas() and self.possible(name)]
            if self.owned["Observer"] >= MOST_OBSERVERS and "Observer" in wanted:
                wanted.remove("Observer")
            if not wanted:
                break
            name = min(wanted, key=self._plenty)
            if self._plenty(name) > 1.5 * (self.army + 6) / sum(mix.values()) and self.minerals < 250:
                break  # The army has too many of these, so the minerals wait for something better.
            if not self.buy(name):
                return False
        return True

    def _plenty(self, name: str) -> float:
        merged = 2 * self.owned["Archon"] if name == "HighTemplar" else 0
        keenness = 2 if ITEMS[name].gas and self.gas > 2 * SPARE_GAS else 1
        return (self.owned[name] + merged + 0.5) * ITEMS[name].supply / self.style.mix[name] / keenness

    def add_production(self) -> None:
        name = self.style.overflow
        spare = name and self.minerals > SPARE_MINERALS and 0 < self.army < LARGEST_ARMY
        if spare and self.possible(name) and self.owned[name] < min(self.ready[name] + 2, 4 * self.ready["Nexus"]):
            self.buy(name)

    def boost(self) -> None:
        if self.chronos and self.ready["Pylon"]:
            busy = [name for name in BOOSTED if max(self.free.get(name, [0])) > self.now + 5]
            growing = "Nexus" in busy and self.owned["Probe"] < min(self.style.probes, 45) - 2
            if chosen := ["Nexus"] if growing else [name for name in busy if name != "Nexus"]:
                self.chronos -= 1
                self.orders.append(f"CHRONOBOOST {chosen[-1].upper()}")

"""The real game's observations as the layer's report, ledger and log."""

from collections import Counter
from typing import Any

from sc2.bot_ai import BotAI
from sc2.position import Point2
from sc2.unit import Unit
from sc2.units import Units

from games.starcraft2.engine import Ledger
from games.starcraft2.figures import ITEMS, MAKERS, STARTING_MINERALS, STRUCTURES, UNITS, UPGRADES
from games.starcraft2.real.army import HOME_RADIUS, WORKERS, Army
from games.starcraft2.real.holdings import BASE_RADIUS, Holdings
from games.starcraft2.real.names import name_of
from games.starcraft2.report import (
    ARMIES_MEET,
    Base,
    Force,
    Intel,
    Mission,
    Report,
    Terrain,
    in_order,
    listed,
    under_attack,
)

LOSSES_EVERY = 10
"""Seconds between lines about them in the log."""
QUIET_SECONDS = 20
"""After so long without a shot, the next one begins another fight."""
_FLEETING = {"Interceptor", "AdeptPhaseShift", "DisruptorPhased", "Larva", "Egg", "Broodling", "MULE", "KD8Charge"}
_ANNOUNCED = (STRUCTURES.keys() - {"Pylon", "Assimilator"}) | UPGRADES.keys()


class Reporter:
    def __init__(self, bot: BotAI, army: Army) -> None:
        self._bot, self._army = bot, army
        self._sites: list[Point2] = sorted(
            bot.expansion_locations_list, key=lambda site: site.distance_to(bot.start_location)
        )
        self.terrain = Terrain(size=[int(n) for n in bot.game_info.map_size], sites=[_at(p) for p in self._sites])
        self._intel = Intel(len(self._sites))
        self._own: dict[int, str] = {}
        self._ready = Counter({"Nexus": 1})
        self._casualties: Counter[str] = Counter()
        self._kills: Counter[str] = Counter()
        self._losses_told = 0.0
        self._attacked = False
        self._met_army_at = 0.0

    def look(self, holdings: Holdings) -> None:
        """Take in an observation. A death is told in one observation only, so none may be skipped."""
        bot, intel = self._bot, self._intel
        for tag in bot.state.dead_units:
            if tag in self._own:
                self._casualties[self._own.pop(tag)] += 1
            elif tag in intel.known:
                self._kills[intel.known.pop(tag)[0]] += 1
        self._own |= {unit.tag: name for unit in bot.all_own_units if (name := name_of(unit)) in ITEMS}
        finished = holdings.ready - self._ready
        self._army.events += [f"{name} finished." for name in finished if name in _ANNOUNCED]
        self._ready = holdings.ready
        # The game remembers buildings by itself, under tags that change when they are seen again.
        intel.known = {tag: entry for tag, entry in intel.known.items() if entry[1] is None}
        intel.look_away()
        for unit in bot.all_enemy_units:
            name, site = name_of(unit), self._site(unit) if unit.is_structure else None
            if unit.is_cloaked and not unit.can_be_attacked:
                intel.cloaked = intel.cloaked or unit.can_attack
            elif unit.is_snapshot:
                intel.known[unit.tag] = (name, site)
            elif name not in _FLEETING:
                intel.see([unit.tag], name, site, int(bot.time))
        if seen := bot.enemy_units.filter(lambda unit: unit.can_be_attacked and unit.name not in WORKERS):
            supply = sum(unit._type_data._proto.food_required for unit in seen)
            intel.forces = [[*_at(seen.center), round(supply)]]

    def message(self, holdings: Holdings) -> dict[str, Any]:
        report = self._report(holdings)
        return {"report": report, "ledger": self._ledger(holdings), "events": self._events(report)}

    def _events(self, report: Report) -> list[str]:
        events, self._army.events = self._army.events, []
        attacked = [number for number, base in enumerate(report["bases"], 1) if base["attacked"]]
        if attacked and not self._attacked:
            events.append(under_attack(attacked[0]))
        self._attacked = bool(attacked)
        if any(force["mission"] == "attack" and force["fighting"] for force in report["forces"]) and self._intel.forces:
            if self._bot.time > self._met_army_at + QUIET_SECONDS:
                events.append(ARMIES_MEET)
            self._met_army_at = self._bot.time
        events += self._intel.alerts(bool(self._army.attackers))
        if (self._casualties or self._kills) and self._bot.time >= self._losses_told + LOSSES_EVERY:
            events.append(f"Lost: {listed(self._casualties)}. Destroyed: {listed(self._kills)}.")
            self._casualties, self._kills, self._losses_told = Counter(), Counter(), self._bot.time
        return events

    def _ledger(self, holdings: Holdings) -> Ledger:
        score = self._bot.state.score
        collected = score.collected_minerals + score.collected_vespene
        kinds = ("army", "economy", "technology")
        lost = sum(getattr(score, f"lost_{resource}_{kind}") for resource in ("minerals", "vespene") for kind in kinds)
        return Ledger(
            collected,
            max(collected + STARTING_MINERALS - sum(holdings.bank), 0),
            score.killed_value_units + score.killed_value_structures,
            lost,
            *holdings.supply,
            len(holdings.upgrades),
        )

    def _report(self, holdings: Holdings) -> Report:
        bot, army = self._bot, self._army
        idle = {name: sum(unit.is_idle for unit in holdings.working(name)) for name in MAKERS}
        if holdings.ready["WarpGateResearch"]:
            idle["Gateway"] = len(holdings.charged_gates)
        groups: list[tuple[Mission, Units]] = [("home", army.home)]
        groups += [("attack", bot.units.tags_in(army.attackers)), ("retreat", bot.units.tags_in(army.retreaters))]
        groups += [("scout", bot.units.tags_in({tag})) for tag in army.scouts]
        return Report(
            minerals=bot.minerals,
            gas=bot.vespene,
            income=[round(bot.state.score.collection_rate_minerals), round(bot.state.score.collection_rate_vespene)],
            supply=list(holdings.supply),
            chronos=holdings.chronos(),
            structures=in_order(holdings.ready, STRUCTURES),
            # A Probe inside an Assimilator is missing from the list of units.
            units=in_order({**holdings.ready, "Probe": int(bot.supply_workers)}, UNITS),
            upgrades=holdings.upgrades,
            making={
                name: sorted(round(bot.time + wait) for made, wait in holdings.underway if made == name)
                for name in in_order(holdings.making, ITEMS)
            },
            idle=in_order(idle, MAKERS),
            recharging=[],
            bases=[self._base(site, count) for site, count in sorted(Counter(map(self._site, bot.structures)).items())],
            forces=[self._force(mission, units) for mission, units in groups if units],
            enemy=self._intel.report(),
        )

    def _base(self, site: int, structures: int) -> Base:
        bot, at = self._bot, self._sites[site]
        nexus = bot.townhalls.ready.closer_than(BASE_RADIUS / 2, at)
        mines = nexus + bot.gas_buildings.ready.closer_than(BASE_RADIUS, at)
        minerals = sum(patch.mineral_contents for patch in bot.mineral_field.closer_than(BASE_RADIUS, at))
        return Base(
            site=site,
            structures=structures,
            nexus=bool(nexus),
            probes=sum(mine.assigned_harvesters for mine in mines),
            jobs=sum(mine.ideal_harvesters for mine in mines),
            minerals=minerals // 100 * 100,
            attacked=bool(self._army.intruders().closer_than(HOME_RADIUS, at)),
        )

    def _force(self, mission: Mission, units: Units) -> Force:
        return Force(
            mission=mission,
            at=_at(units.center),
            units=in_order(Counter(map(name_of, units)), UNITS),
            fighting=any(unit.weapon_cooldown > 0 for unit in units),
        )

    def _site(self, unit: Unit) -> int:
        return self._sites.index(unit.position.closest(self._sites))


def _at(point: Point2) -> list[int]:
    return [round(point.x), round(point.y)]

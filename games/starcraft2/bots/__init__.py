"""The scripted players."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from games.forms import Decision, Move
from games.players import Player, Seat
from games.starcraft2.bots.builds import GREEDY, SOUND, ZEALOTS, Style, steps
from games.starcraft2.bots.planner import plan
from games.starcraft2.figures import UNITS
from games.starcraft2.report import Report, StarCraftSnapshot, army_supply

_AGAINST_RUSH = steps(
    "10 Pylon, 30 Gateway, 45 Assimilator, 70 CyberneticsCore, 80 Gateway, 110 ShieldBattery, 120 WarpGateResearch, "
    "130 Gateway, 160 ShieldBattery"
)
_DETECTION = steps("0 Gateway, 0 CyberneticsCore, 0 RoboticsFacility")


class Scripted:
    def __init__(self, style: Callable[[Report, int], Style]) -> None:
        self._style = style

    def decide(self, seat: Seat, decision: Decision) -> Move:
        known = cast(StarCraftSnapshot, seat.snapshot())
        report, second = cast(Report, known["sides"][seat.index]), known["clock"]
        return plan(report, self._style(report, second), second, known["window"], known["plan_length"])


def _always(style: Style, report: Report, second: int) -> Style:
    return style


def reacting(report: Report, second: int) -> Style:
    """The sound build, changed by what scouting has shown."""
    style, enemy = SOUND, report["enemy"]
    buildings, units = enemy["structures"], enemy["units"]
    style = replace(style, guard=max(style.guard, min(army_supply(units), 60), min((second - 150) // 5, 60)))
    one_base_gates = buildings.get("Gateway", 0) >= 2 and buildings.get("Nexus", 0) <= 1
    if one_base_gates and second < 330 and army_supply(report["units"]) < 20:
        style = replace(style, steps=_AGAINST_RUSH, guard=max(style.guard, 12), probes=28)
    if buildings.get("Gateway", 0) >= 2 + 3 * buildings.get("CyberneticsCore", 0) or units.get("Zealot", 0) >= 8:
        mix = {"Zealot": 3, "Adept": 3, "Stalker": 1, "Immortal": 2, "Colossus": 4, "Observer": 0.2}
        style = replace(style, mix=mix, guard=max(style.guard, min((second - 110) // 4, 70)))
    flying = army_supply({name: n for name, n in units.items() if name in UNITS and "Flying" in UNITS[name].traits})
    if buildings.get("Stargate") or flying > 4:
        kept = tuple(step for step in style.steps if step[1:] not in (("RoboticsFacility", 2), ("RoboticsBay", 1)))
        style = replace(style, steps=kept, mix={"Stalker": 10, "Zealot": 1, "Observer": 0.2})
    if buildings.get("DarkShrine") or enemy["cloaked"]:
        style = replace(style, steps=_DETECTION + style.steps, mix={**style.mix, "Observer": 10})
    return style


BOTS: dict[str, Callable[[], Player]] = {
    "bot": functools.partial(Scripted, reacting),
    "zealots": functools.partial(Scripted, functools.partial(_always, ZEALOTS)),
    "greedy": functools.partial(Scripted, functools.partial(_always, GREEDY)),
}

"""The rules of thumb by which `bot` and the computer answer what they have seen."""

from dataclasses import replace

from games.starcraft2.actions import ATTACK, RETREAT
from games.starcraft2.bots.builds import AFTER_A_RUSH, LATE_GAME, OPENING, Style, steps
from games.starcraft2.figures import UNITS
from games.starcraft2.report import Report, army_supply, army_value, attackers, force_at_home

FULL_SUPPLY = 185
EXPANDED_BY = 130
"""The second by which a player who wants a long game has started a second base."""
OPENING_SECONDS = 420
CANNON_WORTH = 250
"""The price of an army that fights as well."""
_RAMP_DEFENCE = steps(
    "10 Pylon, 30 Gateway, 45 Assimilator, 70 CyberneticsCore, 80 Gateway, 110 ShieldBattery, 130 Gateway, "
    "160 ShieldBattery"
)
_BATTERIES = steps("0 Gateway, 0 CyberneticsCore, 0 ShieldBattery, 0 Gateway, 0 Gateway, 0 ShieldBattery")
_ONE_BASE = steps(
    f"{OPENING}, 70 CyberneticsCore, 100 Gateway, 110 Assimilator, 120 WarpGateResearch, 135 Gateway, 160 Gateway"
)
_DUG_IN = steps(
    f"{OPENING}, 75 CyberneticsCore, 90 Nexus, 115 Gateway, 130 WarpGateResearch, 140 Assimilator, 210 Gateway, "
    "220 Assimilator, 240 ShieldBattery, 250 Gateway, 250 ShieldBattery, 280 RoboticsFacility, 280 RoboticsBay, "
    f"290 ShieldBattery, 300 Nexus, 330 Gateway, 350 ExtendedThermalLance, 430 Assimilator, {LATE_GAME}"
)
_FORTRESS = steps(
    "0 Gateway, 0 Assimilator, 0 CyberneticsCore, 170 RoboticsFacility, 170 Assimilator, 210 ShieldBattery, "
    "180 Gateway, 200 Gateway, 230 ShieldBattery, 260 ShieldBattery"
)
_ROBOTICS = steps("0 Gateway, 0 Assimilator, 0 CyberneticsCore, 0 RoboticsFacility")


def reacting(style: Style, report: Report, second: int) -> Style:
    """The build, changed by what scouting has shown."""
    enemy = report["enemy"]
    buildings, units = enemy["structures"], enemy["units"]
    own, theirs = army_supply(report["units"]), army_supply(units)
    style = replace(style, guard=max(style.guard, min(theirs * 2 // 3, 70)))
    if _expects_all_in(style, report):
        style = replace(style, guard=max(style.guard, min((second - EXPANDED_BY) // 6, 40)))
    if theirs > own + 8:
        style = replace(style, steps=_BATTERIES + style.steps)
    if units.get("Zealot", 0) >= max(theirs / 3, 3) and not buildings.get("TwilightCouncil"):
        style = _with_more(style, "Adept", 0.6)
    if units.get("Stalker", 0) >= max(theirs / 3, 2) and "Stargate" not in report["structures"]:
        style = _with_more(style, "Immortal", 1)
        style = replace(style, steps=_ROBOTICS + _BATTERIES + style.steps, urgent=(*style.urgent, "RoboticsFacility"))
    if is_rushed(report, second) and own < 20:
        style = replace(_with_more(style, "Adept", 0.6), steps=_RAMP_DEFENCE, guard=max(style.guard, 16))
    flying = army_supply({name: n for name, n in units.items() if name in UNITS and "Flying" in UNITS[name].traits})
    if buildings.get("Stargate") or flying > 4:
        style = _with_more(style, "Stalker", 1.5)
    if buildings.get("DarkShrine") or enemy["cloaked"]:
        style = with_detection(style)
    return style


def fortified(style: Style, report: Report, second: int) -> Style:
    """The computer's reactions. Against ranged units from one base it stays at home, with Immortals and batteries."""
    if _expects_all_in(style, report) and "CyberneticsCore" in report["enemy"]["structures"]:
        style = replace(
            style,
            probes=min(style.probes, 28) if second < OPENING_SECONDS else style.probes,
            steps=_FORTRESS + style.steps,
            mix={**style.mix, "Zealot": 0.3, "Stalker": 4, "Immortal": 5},
            attack_supply=max(style.attack_supply, 44),
            least_supply=32,
            guard=30,
            urgent=tuple(name for _, name, _ in _FORTRESS[1:]),
        )
    return reacting(style, report, second)


def wary(style: Style, builds: list[str], report: Report, second: int) -> Style:
    """`bot`'s reactions. It also has a plan for a rush, for a greedy opening and for a large army on two bases."""
    if builds == ["rush"]:
        mix: dict[str, float] = {"Adept": 2, "Stalker": 4, "Zealot": 1, "Immortal": 2}
        return replace(style, steps=AFTER_A_RUSH, mix=mix, attack_supply=50, guard=12, scout_every=70)
    if builds == ["macro"] and second < OPENING_SECONDS:
        style = replace(style, probes=26, steps=_ONE_BASE, mix={"Stalker": 4, "Zealot": 1}, attack_supply=18)
    elif builds == ["power"]:
        mix = {"Adept": 4, "Colossus": 4, "Zealot": 2, "Stalker": 0.5}
        style = replace(style, steps=_DUG_IN, mix=mix, attack_supply=76, guard=8, scout_every=70)
    return reacting(style, report, second)


def _expects_all_in(style: Style, report: Report) -> bool:
    """The enemy has stayed on one base. A build that has staked everything on its economy cannot turn back."""
    enemy = report["enemy"]
    one_base = enemy["structures"].get("Nexus", 0) <= 1 and (enemy["base_seen_at"] or 0) > EXPANDED_BY
    return one_base and not style.army_from


def is_rushed(report: Report, second: int) -> bool:
    buildings = report["enemy"]["structures"]
    gates = buildings.get("Gateway", 0) - buildings.get("CyberneticsCore", 0) - buildings.get("Assimilator", 0)
    return gates >= 2 and buildings.get("Nexus", 0) <= 1 and second < 300


def with_detection(style: Style) -> Style:
    mix = {**style.mix, "Observer": sum(style.mix.values())}
    return replace(style, steps=_ROBOTICS + style.steps, mix=mix, urgent=(*style.urgent, "RoboticsFacility"))


def _with_more(style: Style, name: str, share: float) -> Style:
    return replace(style, mix={**style.mix, name: max(style.mix.get(name, 0), share * sum(style.mix.values()))})


def by_value(report: Report, style: Style) -> str | None:
    """Attack with an army that is large enough and dearer than the enemy's, and leave a fight with a dearer one."""
    enemy, home, out = report["enemy"], force_at_home(report), attackers(report)
    detected = "Observer" in enemy["units"] or "PhotonCannon" in enemy["structures"]
    unseen = "DarkTemplar" in (out or home) and not detected
    if out and not unseen and army_value(enemy["in_sight"]) > 1.3 * army_value(out):
        return RETREAT
    if out and not unseen and army_supply(report["units"]) < style.least_supply:
        return RETREAT
    if any(base["attacked"] for base in report["bases"]):
        return None
    waiting = army_supply(home)
    reinforces = max(style.attack_supply / 4, 4) <= waiting and bool(out)
    theirs = army_value(enemy["units"]) + CANNON_WORTH * enemy["structures"].get("PhotonCannon", 0)
    strong = waiting >= style.attack_supply and (unseen or army_value(home) > style.edge * theirs)
    return ATTACK if reinforces or strong or (report["supply"][0] >= FULL_SUPPLY and waiting >= 20) else None

"""The rules of thumb by which `bot` and the computer answer what they have seen."""

from dataclasses import replace

from games.starcraft2.actions import ATTACK, RETREAT
from games.starcraft2.bots.builds import BUILDS, Style, possible_builds, steps
from games.starcraft2.figures import UNITS
from games.starcraft2.report import Report, army_supply, army_value, attackers, force_at_home

FULL_SUPPLY = 185
CANNON_WORTH = 250
"""The price of an army that fights as well."""
_RAMP_DEFENCE = steps(
    "10 Pylon, 30 Gateway, 45 Assimilator, 70 CyberneticsCore, 80 Gateway, 110 ShieldBattery, 130 Gateway, "
    "160 ShieldBattery"
)
_BATTERIES = steps("0 Gateway, 0 CyberneticsCore, 0 ShieldBattery, 0 Gateway, 0 Gateway, 0 ShieldBattery")
_DETECTION = steps("0 Gateway, 0 Assimilator, 0 CyberneticsCore, 0 RoboticsFacility")


def reacting(style: Style, report: Report, second: int) -> Style:
    """The build, changed by what scouting has shown."""
    enemy = report["enemy"]
    buildings, units = enemy["structures"], enemy["units"]
    own, theirs = army_supply(report["units"]), army_supply(units)
    style = replace(style, guard=max(style.guard, min(theirs * 2 // 3, 70)))
    if theirs > own + 8:
        style = replace(style, steps=_BATTERIES + style.steps)
    if units.get("Zealot", 0) >= max(theirs / 3, 3) and not buildings.get("TwilightCouncil"):
        style = _with_more(style, "Adept", 0.6)
    if is_rushed(report, second) and own < 20:
        style = replace(_with_more(style, "Adept", 0.6), steps=_RAMP_DEFENCE, guard=max(style.guard, 16))
    flying = army_supply({name: n for name, n in units.items() if name in UNITS and "Flying" in UNITS[name].traits})
    if buildings.get("Stargate") or flying > 4:
        style = _with_more(style, "Stalker", 1.5)
    if buildings.get("DarkShrine") or enemy["cloaked"]:
        style = with_detection(style)
    return style


def wary(style: Style, report: Report, second: int) -> Style:
    """`bot`'s reactions: it also matches a greedy enemy's economy, and arms against one that stays on one base."""
    enemy = report["enemy"]
    if possible_builds(enemy) == ["macro"]:
        style = replace(BUILDS["macro"], attack_supply=style.attack_supply, scout_from=style.scout_from)
    elif enemy["structures"].get("Nexus", 0) <= 1 and (enemy["base_seen_at"] or 0) > 130:
        style = replace(style, guard=min((second - 130) // 6, 40))
    return reacting(style, report, second)


def is_rushed(report: Report, second: int) -> bool:
    buildings = report["enemy"]["structures"]
    gates = buildings.get("Gateway", 0) - buildings.get("CyberneticsCore", 0) - buildings.get("Assimilator", 0)
    return gates >= 2 and buildings.get("Nexus", 0) <= 1 and second < 300


def with_detection(style: Style) -> Style:
    mix = {**style.mix, "Observer": sum(style.mix.values())}
    return replace(style, steps=_DETECTION + style.steps, mix=mix, urgent=("RoboticsFacility",))


def _with_more(style: Style, name: str, share: float) -> Style:
    return replace(style, mix={**style.mix, name: max(style.mix.get(name, 0), share * sum(style.mix.values()))})


def by_value(report: Report, style: Style) -> str | None:
    """Attack with an army that is large enough and dearer than the enemy's, and leave a fight with a dearer one."""
    enemy, home, out = report["enemy"], force_at_home(report), attackers(report)
    detected = "Observer" in enemy["units"] or "PhotonCannon" in enemy["structures"]
    unseen = "DarkTemplar" in (out or home) and not detected
    if out and not unseen and army_value(enemy["in_sight"]) > 1.3 * army_value(out):
        return RETREAT
    if any(base["attacked"] for base in report["bases"]):
        return None
    waiting = army_supply(home)
    reinforces = max(style.attack_supply / 4, 4) <= waiting and bool(out)
    theirs = army_value(enemy["units"]) + CANNON_WORTH * enemy["structures"].get("PhotonCannon", 0)
    strong = waiting >= style.attack_supply and (unseen or army_value(home) > style.edge * theirs)
    return ATTACK if reinforces or strong or (report["supply"][0] >= FULL_SUPPLY and waiting >= 20) else None

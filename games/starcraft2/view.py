"""A seat's snapshot in words."""

import math
from collections import Counter
from typing import cast

from games.starcraft2.figures import UNITS, UPGRADES
from games.starcraft2.report import Base, Force, Report, StarCraftSnapshot, army_supply, clock_text, listed
from games.starcraft2.sim.arms import speed

_WALKING = UNITS["Zealot"].speed
_MISSIONS = {"home": "At home", "attack": "Attacking", "retreat": "Retreating", "scout": "Scouting"}


def describe(snapshot: StarCraftSnapshot, seat: int) -> str:
    report, now = cast(Report, snapshot["sides"][seat]), snapshot["clock"]
    (used, cap), (minerals, gas) = report["supply"], report["income"]
    making = {name: _waits(due, now) for name, due in report["making"].items()}
    lines = [
        f"Time {clock_text(now)} of {clock_text(snapshot['limit'])}. {snapshot['ending']}".strip(),
        f"Minerals {report['minerals']} (+{minerals}/min). Gas {report['gas']} (+{gas}/min). Supply {used}/{cap}. "
        f"Chrono boosts ready: {report['chronos']}.",
        f"Probes: {report['units'].get('Probe', 0)}.",
        *(_base(number, base) for number, base in enumerate(report["bases"], 1)),
        f"Buildings: {listed(report['structures'])}.",
        f"Idle buildings: {listed(report['idle'])}.",
        *[f"Warp Gates ready in: {_waits(report['recharging'], now)}."] * bool(report["recharging"]),
        f"In production (time left): {_timed({k: v for k, v in making.items() if k not in UPGRADES})}.",
        f"Being researched: {_timed({k: v for k, v in making.items() if k in UPGRADES})}.",
        f"Researched: {', '.join(report['upgrades']) or 'none'}.",
        f"Army supply: {army_supply(report['units'])}.",
        *(_force(snapshot, report, force) for force in report["forces"]),
        "",
        *_enemy(snapshot, report),
    ]
    if outcomes := order_outcomes(snapshot["orders"][seat]):
        lines += ["", "Your last orders:", *(f"- {outcome}" for outcome in outcomes)]
    if snapshot["latency"]:
        lines.append(f"Your last reply took {snapshot['latency']}s of game time.")
    return "\n".join(lines)


def order_outcomes(orders: list[list[str]]) -> list[str]:
    return [_order(label, said, count) for (label, said), count in Counter(map(tuple, orders)).items()]


def _order(label: str, said: str, count: int) -> str:
    outcome = {"done": said, "waiting": said, "dropped": "dropped by the alert"}.get(said, f"FAILED, {said}")
    return f"{label}{f' x{count}' if count > 1 else ''}: {outcome}"


def _waits(due: list[int], now: int) -> str:
    return ", ".join(f"{max(at - now, 1)}s" for at in due)


def _timed(making: dict[str, str]) -> str:
    return ", ".join(f"{name} ({times})" for name, times in making.items()) or "none"


def _base(number: int, base: Base) -> str:
    work = f"{base['probes']} Probes for {base['jobs']} jobs" if base["nexus"] else "no finished Nexus"
    return f"- Base {number}: {work}, {base['minerals']} minerals left{', UNDER ATTACK' if base['attacked'] else ''}."


def _away(snapshot: StarCraftSnapshot, report: Report, at: list[int], pace: float) -> str:
    sites = snapshot["terrain"]["sites"]
    distance = min((math.dist(at, sites[base["site"]]) for base in report["bases"]), default=0)
    return f"{round(distance / pace)}s from your bases"


def _force(snapshot: StarCraftSnapshot, report: Report, force: Force) -> str:
    pace = min((speed(name, tuple(report["upgrades"])) for name in force["units"]), default=_WALKING)
    away = "" if force["mission"] == "home" else f", {_away(snapshot, report, force['at'], pace)}"
    fighting = ", FIGHTING" if force["fighting"] else ""
    return f"- {_MISSIONS[force['mission']]}{away}{fighting}: {listed(force['units'])}."


def _enemy(snapshot: StarCraftSnapshot, report: Report) -> list[str]:
    enemy = report["enemy"]
    seen_at = enemy["base_seen_at"]
    lines = [
        "You have not seen an enemy base."
        if seen_at is None
        else f"Enemy buildings, finished or not (last look at {clock_text(seen_at)}): {listed(enemy['structures'])}.",
        f"Enemy units seen and not known to be dead: {listed(enemy['units'])}.",
        f"In sight now: {listed(enemy['in_sight'])}.",
    ]
    lines += [
        f"- An army of {supply} supply, about {_away(snapshot, report, [x, y], _WALKING)}."
        for x, y, supply in enemy["forces"]
        if supply
    ]
    return [*lines, "Cloaked units have attacked you."] if enemy["cloaked"] else lines

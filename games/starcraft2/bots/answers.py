"""The expert's builds: an opening, and an answer to each of the computer's builds."""

from dataclasses import replace

from games.starcraft2.bots.builds import AFTER_A_RUSH, LATE_GAME, OPENING, Style, steps

_EXPAND = f"{OPENING}, 75 CyberneticsCore, 85 Nexus"


def _answer(
    probes: int, build: str, mix: dict[str, float], attack_supply: int, guard: int = 0, edge: float = 1.3
) -> Style:
    return Style(probes, steps(build), mix, attack_supply, guard, edge, scout_from=25, scout_every=45)


UNDECIDED = _answer(
    50,
    f"{_EXPAND}, 130 Gateway, 140 WarpGateResearch, 150 Assimilator, 170 RoboticsFacility, 190 Gateway, "
    f"220 TwilightCouncil, 230 Gateway, 240 Assimilator, 260 Charge, 280 Gateway, 340 Nexus, {LATE_GAME}",
    {"Stalker": 3, "Zealot": 3.5, "Immortal": 3.5, "Observer": 0.3},
    attack_supply=24,
)
ANSWERS = {
    "macro": _answer(
        24,
        f"{OPENING}, 65 CyberneticsCore, 100 Gateway, 110 Assimilator, 120 WarpGateResearch, 135 Gateway, "
        f"160 Gateway, 400 Nexus, {LATE_GAME}",
        {"Stalker": 10, "Zealot": 1},
        attack_supply=14,
        edge=0.7,
    ),
    "rush": replace(
        UNDECIDED, probes=44, steps=AFTER_A_RUSH, mix={"Adept": 2, "Stalker": 4, "Zealot": 1, "Immortal": 2}, guard=12
    ),
    "timing": _answer(
        49,
        f"{OPENING}, 65 CyberneticsCore, 115 Gateway, 140 RoboticsFacility, 150 WarpGateResearch, 180 Assimilator, "
        f"185 Gateway, 240 Gateway, 400 Nexus, {LATE_GAME}",
        {"Zealot": 8, "Adept": 2, "Stalker": 2, "Immortal": 1.5, "Observer": 10},
        attack_supply=14,
        edge=0.85,
    ),
    "power": _answer(
        67,
        f"{OPENING}, 65 CyberneticsCore, 85 Nexus, 100 Gateway, 150 WarpGateResearch, 180 Assimilator, 190 Nexus, "
        "210 Gateway, 220 Assimilator, 240 ShieldBattery, 250 Gateway, 250 ShieldBattery, 280 RoboticsFacility, "
        f"280 RoboticsBay, 290 ShieldBattery, 330 Gateway, 350 ExtendedThermalLance, 430 Assimilator, {LATE_GAME}",
        {"Colossus": 4, "Adept": 4, "Zealot": 2, "Stalker": 0.5},
        attack_supply=66,
        guard=8,
    ),
    "air": _answer(
        44,
        f"{OPENING}, 100 CyberneticsCore, 130 Assimilator, 140 Gateway, 160 Gateway, 175 WarpGateResearch, "
        f"190 Gateway, 220 ShieldBattery, 280 Gateway, 480 Nexus, {LATE_GAME}",
        {"Stalker": 40, "Zealot": 1},
        attack_supply=16,
    ),
}
"""Each was tuned against its build, paused and in real time, on seeds below 400."""

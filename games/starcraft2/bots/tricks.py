"""Policies that understand nothing: they never look at the enemy."""

from games.forms import Decision, Move
from games.players import Seat
from games.starcraft2.actions import ATTACK, ORDER_FOR
from games.starcraft2.bots.builds import OPENING, Style, steps
from games.starcraft2.bots.planner import plan
from games.starcraft2.bots.scripted import situation
from games.starcraft2.report import army_supply, force_at_home

FOUR_GATES = Style(
    17, steps("10 Pylon, 30 Gateway, 45 Gateway, 60 Gateway, 75 Gateway"), {"Zealot": 1}, 16, overflow=""
)
STALKERS = Style(
    24,
    steps(
        f"{OPENING}, 65 CyberneticsCore, 100 Gateway, 110 Assimilator, 120 WarpGateResearch, 135 Gateway, 160 Gateway"
    ),
    {"Stalker": 10, "Zealot": 1},
    attack_supply=14,
)
CANNONS = Style(
    22,
    steps("10 Pylon, 30 Forge, 40 Gateway, 90 CyberneticsCore" + ", 60 PhotonCannon, 150 PhotonCannon" * 15),
    {"Zealot": 1},
    attack_supply=200,
    guard=4,
)
_TIMETABLE = (
    (0, "Probe Pylon Probe Probe"),
    (30, "Gateway Probe Probe Probe"),
    (60, "Probe Probe Nexus"),
    (90, "Probe Zealot Gateway Pylon Probe Probe"),
    (150, "Probe Probe Zealot Zealot Pylon Gateway Probe Probe"),
    (270, "Zealot Zealot Pylon Zealot Zealot Zealot Zealot Pylon Zealot Zealot"),
)
"""From each second on, what to order every half minute."""


class AllIn:
    """Attacks whenever the army at home has its build's size, whatever awaits it."""

    def __init__(self, style: Style) -> None:
        self._style = style

    def decide(self, seat: Seat, decision: Decision) -> Move:
        report, turn = situation(seat)
        ready = army_supply(force_at_home(report)) >= self._style.attack_supply
        return plan(report, self._style, turn, ATTACK if ready else None)


class ByTheClock:
    """Reads nothing but the time. From the fifth minute on it attacks in every minute."""

    def decide(self, seat: Seat, decision: Decision) -> Move:
        _, turn = situation(seat)
        names = next(names for start, names in reversed(_TIMETABLE) if start <= turn.second).split()
        first = turn.second % 30 * len(names) // 30 if turn.window < 30 else 0
        orders = [ORDER_FOR[name] for name in (names * 2)[first : first + -(-len(names) * turn.window // 30)]]
        attacks = turn.second >= 300 and turn.second % 60 < turn.window
        return ([ATTACK] * attacks + orders)[: turn.length]

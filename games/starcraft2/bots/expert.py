"""The expert: it works out the enemy's build, plays the answer to it, and fights only when it expects to win."""

from dataclasses import replace

from games.forms import Decision, Move
from games.players import Seat
from games.starcraft2.actions import ATTACK, RETREAT
from games.starcraft2.bots.answers import ANSWERS, UNDECIDED
from games.starcraft2.bots.builds import BUILDS, SOUND, Style, narrowed
from games.starcraft2.bots.odds import Army, odds
from games.starcraft2.bots.planner import plan
from games.starcraft2.bots.reactions import FULL_SUPPLY, OPENING_SECONDS, by_value, with_detection
from games.starcraft2.bots.scripted import situation
from games.starcraft2.figures import ITEMS, UNITS
from games.starcraft2.report import Report, army_supply, attackers, force_at_home

MARCH_SECONDS = 40
ARMY_PER_BASE = 8
"""The worth that a base adds to an army in a second, once the opening is over."""
ARMY_FROM = {"macro": 290, "rush": 70, "timing": 200, "power": 230, "air": 170}
"""The second at which each build's opening is over."""
SHORT_SIGHT_SECONDS = 15
RETREAT_ODDS, SAFE_ODDS = 0.9, 0.5


class Expert:
    def __init__(self, *, habits: bool = True, latency: bool = True, foresight: bool = True) -> None:
        """Each faculty can be taken away.

        Args:
            habits: It scouts the build. Without this it still answers whatever its army and bases see.
            latency: It plans for the time at which its orders will start, and queues work for the gaps.
            foresight: It plans with the income and buildings that are on their way, and reckons how the enemy's army
                will grow and how a fight would end. Without this it orders what it can have within 15 seconds, and
                compares the prices of the armies as they were last seen.
        """
        self._scouting, self._allows_for_latency, self._foresight = habits, latency, foresight
        self._suspects = list(BUILDS)

    def decide(self, seat: Seat, decision: Decision) -> Move:
        report, turn = situation(seat)
        if not self._allows_for_latency:
            turn = replace(turn, latency=0)
        style = self._answer(report)
        if turn.second > OPENING_SECONDS:  # An early attack has failed, so it is time to grow.
            style = replace(style, probes=max(style.probes, SOUND.probes))
        if not self._scouting:
            style = replace(style, scout_from=None)
        if not self._foresight:
            turn = replace(turn, window=min(turn.window, SHORT_SIGHT_SECONDS))
            return plan(report, style, turn, by_value(report, style))
        enemy = self._forecast(report, turn.second + turn.latency + MARCH_SECONDS)
        ours, theirs = tuple(report["upgrades"]), _likely_upgrades(report, turn.second)
        ramp_holds = self._suspects == ["rush"] and turn.second < OPENING_SECONDS
        if not ramp_holds and odds(report["units"], ours, enemy, theirs) < SAFE_ODDS:
            style = replace(style, guard=max(style.guard, round(_supply(enemy))))
        return plan(report, style, turn, _army_order(report, style, enemy, theirs))

    def _answer(self, report: Report) -> Style:
        enemy = report["enemy"]
        self._suspects = narrowed(self._suspects, enemy)
        style = ANSWERS[self._suspects[0]] if len(self._suspects) == 1 else UNDECIDED
        return with_detection(style) if enemy["cloaked"] or "DarkShrine" in enemy["structures"] else style

    def _forecast(self, report: Report, second: int) -> Army:
        """The army that was seen, and what the enemy's bases will have added to it by then."""
        enemy = report["enemy"]
        army: dict[str, float] = {name: count for name, count in enemy["units"].items() if name in UNITS}
        bases = max(enemy["structures"].get("Nexus", 0), 1 if second < 330 else 2)
        for build in self._suspects:
            growth = ARMY_PER_BASE * bases * max(second - max(enemy["base_seen_at"] or 0, ARMY_FROM[build]), 0)
            mix = {name: share for name, share in BUILDS[build].mix.items() if ITEMS[name].armed}
            for name, share in mix.items():
                army[name] = (
                    army.get(name, 0) + growth / len(self._suspects) * share / sum(mix.values()) / ITEMS[name].value
                )
        return army


def _supply(army: Army) -> float:
    return sum(UNITS[name].supply * count for name, count in army.items() if name != "Probe")


def _likely_upgrades(report: Report, second: int) -> tuple[str, ...]:
    return ("Charge",) if second > (330 if "TwilightCouncil" in report["enemy"]["structures"] else 480) else ()


def _army_order(report: Report, style: Style, forecast: Army, theirs: tuple[str, ...]) -> str | None:
    home, out, ours = force_at_home(report), attackers(report), tuple(report["upgrades"])
    in_sight = report["enemy"]["in_sight"]
    attacked = any(base["attacked"] for base in report["bases"])
    if out and not attacked and army_supply(in_sight) and odds(out, ours, in_sight, theirs) < RETREAT_ODDS:
        return RETREAT
    if attacked or not any(ITEMS[name].armed for name in home):
        return None
    ahead = army_supply(home) >= style.attack_supply and odds(home, ours, forecast, theirs) > style.edge * style.edge
    return ATTACK if out or ahead or report["supply"][0] >= FULL_SUPPLY else None

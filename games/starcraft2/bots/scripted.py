"""Players that follow one build."""

from typing import cast

from games.forms import Decision, Move
from games.players import Seat
from games.starcraft2.bots.builds import BUILDS, Style, narrowed
from games.starcraft2.bots.planner import Turn, plan
from games.starcraft2.bots.reactions import by_value, wary
from games.starcraft2.report import Report, StarCraftSnapshot


def situation(seat: Seat) -> tuple[Report, Turn]:
    known = cast(StarCraftSnapshot, seat.snapshot())
    turn = Turn(known["clock"], known["window"], known["plan_length"], known["latency"])
    return cast(Report, known["sides"][seat.index]), turn


class Scripted:
    def __init__(self, style: Style, *, reacts: bool = False, attacks: bool = True) -> None:
        self._style, self._reacts, self._attacks = style, reacts, attacks
        self._suspects = list(BUILDS)

    def decide(self, seat: Seat, decision: Decision) -> Move:
        report, turn = situation(seat)
        self._suspects = narrowed(self._suspects, report["enemy"])
        style = wary(self._style, self._suspects, report, turn.second) if self._reacts else self._style
        return plan(report, style, turn, by_value(report, style) if self._attacks else None)

"""A toy game that rewards nothing but knowing the opponent's habit, and a test double that can keep notes on it."""

import json
import re
from random import Random
from typing import ClassVar

from agent_manager.prompts.memory import HEADING
from games import Decision, Game, OneOf, Result, Settings, Table
from tests.toy_games import draw_lines

DOORS = [f"door {letter}" for letter in "ABCDEFGH"]


class Habit:
    def decide(self, seat, decision):
        return DOORS[4]


class Doors(Game[Settings]):
    """Each seat picks a door in secret, and wins if it is the one after the other's."""

    name = "doors"
    title = "Doors"
    version = 1
    settings_type = Settings
    bots: ClassVar = {"bot": Habit}
    draw = staticmethod(draw_lines)

    def __init__(self, seed, settings):
        super().__init__(seed, settings)
        self.picks = {}

    @classmethod
    def table_for(cls, settings):
        return Table(["seat0", "seat1"])

    def _pending(self):
        return [Decision(seat, "Pick.", [OneOf(DOORS)]) for seat in (0, 1) if seat not in self.picks]

    def _apply(self, seat, answer):
        self.picks[seat] = DOORS.index(answer["move"])

    def _result(self):
        return Result.ranked([(self.picks[seat] - self.picks[1 - seat]) % 8 == 1 for seat in (0, 1)], "Doors open.")

    def rules(self):
        return "Pick the door after your opponent's."

    def view(self, seat):
        return f"Seat {seat}. The lamp shows {self.stream('lamp').random():.6f}."

    def snapshot(self, seat):
        return {}


def is_for_notes(request):
    return request.system.startswith("You have just played")


def note_taker(request):
    """It keeps no state. It picks by chance among the doors that its notes do not rule out, or the one that won."""
    notes, asked = request.system.partition(HEADING)[2].strip(), request.said_by("user")[0]
    if is_for_notes(request):
        door, outcome = re.search(r'"(door \w)".*Your result: (\w+)', asked, re.DOTALL).groups()
        return "\n".join(dict.fromkeys([*notes.splitlines(), f"{door}: {outcome}"]))
    tried = dict(line.split(": ") for line in notes.splitlines())
    hopeful = [door for door in DOORS if tried.get(door) == "win"] or [door for door in DOORS if door not in tried]
    return json.dumps({"explanation": "", "move": Random(asked).choice(hopeful)})

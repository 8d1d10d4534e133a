import re

import pytest

LOCK = '''
from typing import ClassVar

from games import Decision, OneOf, Result, Table
from tests.toy_games import Tricks


class Careless:
    def decide(self, seat, decision):
        return seat.rng.choice(["Turn left", "Turn right", "Turn right", "Knock twice", "Wait"])


class Knocker:
    def decide(self, seat, decision):
        return "Knock twice"


class Lock(Tricks):
    """Turning left scores in the first three rounds, and knocking in the last three."""

    name = "lock"
    bots: ClassVar = {"bot": Careless}
    tricks: ClassVar = {"knocker": Knocker}
    metric_definitions: ClassVar = {}
    has_expert = has_secrets = False

    def _pending(self):
        options = ["Turn right", "Turn left", "Knock once", "Knock twice", "Wait"]
        return [Decision(len(self.trick) % 2, "Act.", [OneOf(options)])] * (len(self.trick) < 12)

    def _apply(self, seat, answer):
        self.taken[seat] += answer["move"] == ("Turn left" if len(self.trick) < 6 else "Knock twice")
        self.trick.append(0)

    def metrics(self, seat):
        return {}
'''


@pytest.fixture
def lock(octathlon):
    points = octathlon.folder / "plug-ins/toy_games-1.0.dist-info/entry_points.txt"
    points.write_text(points.read_text() + "lock = lock_game:Lock\nbroken = lock_game:Broken\n")
    broken = "class Broken(Lock):\n    name = 'broken'\n    def _apply(self, seat, answer):\n        1 / 0\n"
    octathlon.write("plug-ins/lock_game.py", f"{LOCK}\n{broken}")


def shares(ran):
    return {name.strip(): int(share) for name, share in re.findall(r"^([a-z ]+?) +(\d+)% ", ran.out, re.MULTILINE)}


def test_it_finds_a_plug_in_s_trick_whatever_the_number_of_workers(octathlon, lock):
    ran = octathlon("audit lock --budget 800 --seeds 12 --workers 1", status=1)
    found = shares(ran)
    assert found["best by result"] == 100 >= found["knocker"] > found["bot"] == 50 > found["do nothing"]
    assert "Turn left" in ran.out and "Clearly beats bot: best by result" in ran.out
    assert octathlon("audit lock --budget 800 --seeds 12 --workers 2", status=1).out == ran.out
    assert not (octathlon.folder / "output").exists()


def test_it_shows_the_expert_beside_its_finds(octathlon):
    found = shares(octathlon("audit tricks --budget 30 --seeds 2 --set cards=2 --workers 1", status=None))
    assert {"best by result", "first option", "random", "bot", "expert"} <= found.keys()


def test_a_crash_and_bad_input_are_reported(octathlon, lock):
    assert "ZeroDivisionError" in octathlon("audit broken --workers 1", status=1).err
    assert "Did you mean 'bot'" in octathlon("audit lock --opponent bott", status=2).err
    assert "Name a scripted player" in octathlon("audit lock --opponent openai:m", status=2).err
    assert "unknown setting" in octathlon("audit lock --set crads=2", status=2).err

import os
import pickle
import threading

import pytest

from games import Table
from games.copying import portable_pickle
from tests.toy_games import LastOption, Tricks
from utils.loopback import Loopback, play


class Marker:
    pass


EMPTY = Marker()


class Patient(LastOption):
    """It thinks until the model has been called ten times, which only a free event loop allows."""

    def decide(self, seat, decision):
        while len(os.listdir("calls")) < 10:  # noqa: PTH208
            threading.Event().wait(0.01)
        return super().decide(seat, decision)


class Gambler(LastOption):
    """Its moves depend on its own state and on its seat's generator, both of which must travel."""

    turns = 0

    def decide(self, seat, decision):
        self.turns += 1
        options = decision.fields[0].options
        return options[(self.turns + seat.rng.randrange(9)) % len(options)]


def test_an_expert_decides_alike_in_a_helper_process_and_its_matches_verify(octathlon, monkeypatch):
    monkeypatch.setattr(Tricks, "bots", {"bot": LastOption, "expert": Gambler})
    with Loopback() as server:
        octathlon.model("m", server)
        octathlon("tournament tricks --players m expert bot --set cards=9 --workers 1 --output beside-a-model")
    octathlon("play tricks --players bot expert --set cards=9 --matches 2")
    assert all(match in octathlon.results("beside-a-model") for match in octathlon.results())
    assert "6 of 6 matches verified" in octathlon("verify beside-a-model").out


@pytest.mark.parametrize("portable", [True, False])
def test_a_search_holds_up_no_call(octathlon, monkeypatch, portable):
    monkeypatch.setattr(Tricks, "bots", {"bot": LastOption, "expert": Patient})
    if not portable:
        monkeypatch.setattr(Patient, "__init__", lambda self: setattr(self, "lock", threading.Lock()))
    (octathlon.folder / "calls").mkdir()
    with Loopback(lambda request: octathlon.write(f"calls/{request.number}", "") and play(request)) as server:
        octathlon.model("a", server)
        octathlon("tournament tricks --players a expert bot --set cards=7 --workers 1")
    assert len(octathlon.matches()) == 6


def test_a_module_s_constants_stay_themselves_on_the_way_to_another_process():
    kept, other = pickle.loads(portable_pickle([EMPTY, Marker()]))
    assert kept is EMPTY is not other
    with pytest.raises(pickle.PicklingError):
        portable_pickle([object()])


def test_the_plain_expert_is_refused_on_an_outside_engine(octathlon, monkeypatch):
    monkeypatch.setattr(Tricks, "table_for", classmethod(lambda cls, settings: Table(["a", "b"], external=True)))
    assert "expert cannot search tricks" in octathlon("play tricks --players expert bot", status=2).err

"""The money in results.csv adds up to what the run counts as spent."""

import re

import pytest

from octathlon.store.folder import Store
from utils.loopback import BAD_KEY, Loopback, play

PRICED = {"price": {"input": 100, "output": 400}, "max_tokens": 400, "max_concurrency": 1}


def summed(octathlon, *columns):
    return sum(float(row[name] or 0) for row in octathlon.rows() for name in columns or ("cost_usd", "lost_usd"))


def reported(octathlon, command):
    return float(re.search(r"Spent at most \$([\d.]+\d)", octathlon(command, "--budget-usd", 0, status=1).out)[1])


@pytest.fixture
def server():
    """It answers two calls."""
    with Loopback(lambda request: play(request) if len(server.requests) <= 2 else BAD_KEY) as server:
        yield server


@pytest.mark.parametrize("game", ["tricks", "tug"])
def test_incomplete_matches_and_lost_calls_are_counted(octathlon, server, game):
    octathlon.model("m", server, **PRICED)
    command = f"play {game} --players bot m"
    octathlon(command, status=1)
    with next(octathlon.folder.rglob("*.journal")).open("a") as journal:
        journal.write('\n{"format": 1, "reserve": "1/9/in-flight-at-a-kill/1", "usd": 3}')
    assert reported(octathlon, command) == pytest.approx(summed(octathlon), abs=0.005)
    for finished in (False, True):
        assert {row["status"] == "complete" for row in octathlon.rows()} == {finished}
        assert summed(octathlon, "cost_usd") == pytest.approx(server.billed.dollars(100, 400))
        assert summed(octathlon, "lost_usd") == 3
        assert {(row["cost_usd"], row["lost_usd"]) for row in octathlon.rows() if row["player"] == "bot"} == {
            ("0", "0")
        }
        server.respond = play
        octathlon(command)


def test_replies_from_before_the_model_had_a_price_are_counted(octathlon, server):
    unlisted = {"provider": "openai", "api_key": "unused", "max_tokens": 400}
    command = "play tricks --players m bot --set cards=2 --matches 4 --concurrency 1"
    octathlon.model("m", server, **unlisted)
    octathlon(command, status=1)
    octathlon.model("m", server, **unlisted | PRICED)
    assert reported(octathlon, command) == pytest.approx(summed(octathlon), abs=0.005)
    assert summed(octathlon, "lost_usd") == pytest.approx(server.billed.dollars(100, 400))


def test_a_match_that_is_no_longer_asked_for_keeps_its_spend(octathlon, server):
    octathlon.model("m", server, **PRICED)
    octathlon("play tricks --players m bot", status=1)
    server.respond = play
    octathlon("play tricks --players m bot --seed 5")
    assert summed(octathlon) == pytest.approx(server.billed.dollars(100, 400))


@pytest.mark.parametrize("players", ["m bot", "bot m"], ids=["in its folder", "from another"])
def test_a_resumed_match_counts_once_even_if_the_run_never_tidies_up(octathlon, server, monkeypatch, players):
    octathlon.model("m", server, **PRICED)
    octathlon("play tricks --players m bot", status=1)
    octathlon(f"play tricks --players {players} --matches 2 --budget-usd 0", status=1)
    assert summed(octathlon) == pytest.approx(server.billed.dollars(100, 400))
    server.respond = play
    monkeypatch.setattr(Store, "write_results", lambda *_: None)
    octathlon(f"play tricks --players {players} --matches 2")
    assert summed(octathlon) == pytest.approx(server.billed.dollars(100, 400))
    assert all(row["tricks"] for row in octathlon.rows())

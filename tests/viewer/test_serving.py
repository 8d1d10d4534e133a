"""The server's routes, without a browser: what they give, and what they keep back."""

import contextlib
import http.client
import json
import re
import shutil
import signal
import sys
from random import Random

import pytest

import games
from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.pools import read_pools
from agent_eval.records.files import write_trajectory
from agent_eval.records.frames import states
from agent_eval.records.trajectory import Frame
from octathlon.store.folder import Store
from tests import toy_games
from tests.viewer.browsing import SHORT, Visitor, first_choice, require_engine, serving
from utils.loopback import Loopback


@contextlib.contextmanager
def viewer(*options):
    with serving("output", *options) as address:
        yield Visitor(address)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_on_loopback_until_ctrl_c_and_keeps_the_open_match(octathlon):
    assert "no such folder" in octathlon("view nowhere", status=2).err
    assert "--name" in octathlon("view --players human", status=2).err
    with octathlon.start("view --port 0 --players bot") as process:
        try:
            ask = Visitor(re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0])
            ask("/play/start", game="tricks")
            ask.move(ask.next_turn())
            assert "--port" in octathlon("view --port", ask.host.partition(":")[2], status=2).err
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("", 0)
    assert {row["status"] for row in octathlon.rows()} == {"incomplete"}


@pytest.mark.parametrize("name", SHORT)
def test_a_person_plays_each_game_to_its_end_and_is_sent_only_that_seats_view(octathlon, name):
    require_engine(name)
    with viewer("--set", *SHORT[name].split()) as ask:
        ask("/play/start", game=name)
        state, rng, sent = ask.next_turn(), Random(0), []
        while "form" in state:
            sent.append(state)
            fields = state["form"]["fields"]
            answer = {field["name"]: any_choice(field, rng) for field in fields if field["default"] is None}
            ask("/play/answer", ticket=state["ticket"], answer=answer)
            state = ask.next_turn()
    (match,), seat = octathlon.matches(), str(state["seat"])
    assert state["result"]["id"] == match.summary.match_id
    assert str(match.summary.seed) not in json.dumps(sent)
    if name == "welfare_diplomacy":
        assert state["names"] == [record.position for record in match.summary.seats]
    seen = [frame[seat] for frame in states(match.frames)]
    pictures = set(map(games.load(name).draw, seen))
    events = {event for frame in match.frames for event in frame.seat_events.get(seat, frame.events)}
    events |= {line for snapshot in seen for line in games.load(name).answer_outcomes(snapshot)}
    chat = [message for snapshot in seen for message in snapshot.get("chat", [])]
    for page in sent:
        assert page["pictures"][-1] in pictures and {*page["log"], *page["news"]} <= events
        assert all(message in chat for message in page["chat"])


def any_choice(field, rng):
    return first_choice(field | {"options": rng.sample(options := field.get("options", []), len(options))})


def test_the_figures_are_those_of_rate(octathlon):
    octathlon("tournament tricks tug --players bot random bot-noise30 --matches 4")
    boards, _ = rate(read_pools([octathlon.folder / "output"])[0], anchor="random")
    with viewer("--anchor", "random") as ask:
        sent = ask("/data/leaderboard")["boards"]
    assert not any(board["races"] for board in sent)
    shown = {board["name"]: board["ratings"] for board in sent}
    assert {name: [(r["player"], r["elo"], r["low"]) for r in ratings] for name, ratings in shown.items()} == {
        board.name: [(r.player, pytest.approx(r.elo), pytest.approx(r.low)) for r in board.ratings] for board in boards
    }


def test_only_its_own_pages_are_answered(octathlon):
    with viewer() as ask:
        assert ask.raw("/data/site", Host="localhost:9000")[0] == 200
        for host in ("example.test", "localhost.example.test", f"example.test:{ask.host.partition(':')[2]}"):
            assert ask.raw("/data/site", Host=host)[0] == 403
        for headers in ({}, {"Origin": "http://example.test"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
            assert ask.raw("/play/start", {"game": "tricks"}, **headers)[0] == 403
        assert ask.raw("/data/site", Origin="http://example.test")[0] == 403
        assert ask("/play/state") == {}


def test_nothing_outside_the_folder_is_served(octathlon):
    octathlon("play tricks --players bot random --output elsewhere")
    outside = next((octathlon.folder / "elsewhere").rglob("*.json"))
    octathlon.write("output/private.txt", "private")
    (octathlon.folder / "output" / outside.name).symlink_to(outside)
    with viewer() as ask:
        for path in ("/private.txt", "/../elsewhere/.lock", "/js/../../server.py", "/%2e%2e/server.py"):
            assert ask.raw(path)[0] == 404
        assert "outside the folder" in ask("/data/site")["damaged"][0]
        assert "error" in ask(f"/data/match/{outside.stem}/all")
        assert "setups" in ask("/play/start", game="stratego", settings={"setups": str(outside)})["error"]
        assert "kingdom" in ask("/play/start", game="dominion", settings={"kingdom": str(outside)})["error"]


def test_a_seat_is_shown_nothing_of_the_others(octathlon):
    with Loopback() as server:
        octathlon.model("double", server)
        octathlon("play werewolf --players double bot --matches 2 --set max_rounds=1")
        octathlon("play tricks --players double bot")
    tricks, *werewolves = octathlon.matches()
    with viewer() as ask:
        match = werewolves[0]
        seat = next(n for n, record in enumerate(match.summary.seats) if record.position == "Villager")
        everything, own = (ask(f"/data/match/{match.summary.match_id}/{view}") for view in ("all", seat))
        assert {step["seat"] for moment in own["moments"] for step in moment["steps"]} == {seat}
        assert [n for n, shown in enumerate(own["seats"]) if "position" in shown or "player" in shown] == [seat]
        events = [event for moment in own["moments"] for event in moment["events"]]
        assert events == [event for frame in match.frames for event in frame.seat_events.get(str(seat), frame.events)]
        assert own["seed"] is None and everything["seed"] == match.summary.seed
        for view, names, seats in (("all", ["tricks", "edge"], [0, 1]), (1, ["tricks"], [1])):
            metrics = ask(f"/data/match/{tricks.summary.match_id}/{view}")["metrics"]
            assert [metric["name"] for metric in metrics] == names
            assert [line["seat"] for line in metrics[0]["lines"]] == seats


def test_a_seat_cannot_count_the_steps_that_it_did_not_notice(octathlon):
    octathlon("play tricks --players bot random")
    (path,), (match,) = octathlon.folder.rglob("*.json"), octathlon.matches()
    match.frames.insert(1, Frame(steps=0, changes=[[["1", "peeked"], True]], events=["A peek."], seat_events={"0": []}))
    write_trajectory(path, match)
    with viewer() as ask:
        unaware, aware = (ask(f"/data/match/{path.stem}/{seat}")["moments"] for seat in (0, 1))
    assert len(unaware) + 1 == len(aware) == len(match.frames)


def test_a_running_match_keeps_its_secrets_and_survives_the_server(octathlon):
    with viewer() as ask:
        ask("/play/start", game="tricks", settings={"cards": 6})
        before = ask.move(ask.move(ask.next_turn()))
        (journal,) = octathlon.folder.rglob("*.journal")
        seed = int(journal.stem.split("-")[1])
        for path in ("edition", "site", "matches", "leaderboard", f"match/{journal.stem}/all"):
            ask(f"/data/{path}")
        assert ask("/data/site")["unfinished"] == 1
        assert str(seed) not in ask.heard
        own, other = games.new("tricks", seed, cards=6).hands
        assert str(own) in ask.heard and str(other[:4])[:-1] not in ask.heard
        assert "another run" in octathlon("play tricks --players bot random", status=2).err
    with viewer() as ask:
        ask("/play/start", game="tricks", settings={"cards": 6})
        assert ask.next_turn()["form"] | {"ticket": ""} == before["form"] | {"ticket": ""}
        assert ask.finish()["result"]["id"] == journal.stem
        ask("/play/leave", now=True)
        ask("/play/start", game="tricks", settings={"cards": 6})
        assert ask.finish()["result"]["id"].split("-")[1] != str(seed)
    octathlon("verify")


def test_a_crashs_message_goes_to_the_terminal_and_not_to_the_page(octathlon, monkeypatch, capsys):
    def crash(game, seat, answer):
        raise KeyError(f"the hands are {game.hands}")

    monkeypatch.setattr(toy_games.Tricks, "_apply", crash)
    with viewer() as ask:
        ask("/play/start", game="tricks")
        assert "terminal" in ask.finish()["stopped"]
    assert "the hands are" in capsys.readouterr().err and "the hands are" not in ask.heard


def test_pages_that_wait_for_news_do_not_hold_up_an_answer(octathlon):
    with viewer() as ask, contextlib.ExitStack() as stack:
        ask("/play/start", game="tricks")
        state = ask.next_turn()
        waiting = [stack.enter_context(contextlib.closing(http.client.HTTPConnection(ask.host))) for _ in range(40)]
        for page in waiting:
            page.request("GET", f"/play/state?after={state['ticket']}")
        ask.move(state)
        assert state["ticket"] not in {json.load(page.getresponse())["ticket"] for page in waiting}


def test_a_wrong_or_repeated_answer_changes_nothing(octathlon):
    with viewer() as ask:
        ask("/play/start", game="tricks")
        state = ask.next_turn()
        for answer in ({"move": "card 0"}, {"other": 1}, None, 3, [[]]):
            assert "error" in ask("/play/answer", ticket=state["ticket"], answer=answer)
        assert "still running" in ask("/play/start", game="tug")["error"]
        later = ask.move(state)
        card = later["form"]["fields"][0]["options"][0]
        assert "no longer open" in ask("/play/answer", ticket=state["ticket"], answer=card)["error"]
        assert "result" in ask.finish()
    assert octathlon.matches()[0].summary.seats[0].usage.invalid_replies == 0


def test_money_goes_only_to_models_on_the_command_line_and_within_the_cap(octathlon):
    with Loopback() as server:
        for name in ("named", "unnamed"):
            octathlon.model(name, server, price={"input": 1, "output": 1}, max_tokens=100)
        with viewer("--players", "named") as ask:
            assert "--players" in ask("/play/start", game="tug", opponent="unnamed")["error"]
            ask("/play/start", game="tug", opponent="named")
            assert "result" in ask.finish()
        calls = len(server.requests)
        with viewer("--players", "named", "--budget-usd", 0) as ask:
            ask("/play/start", game="tug", opponent="named")
            assert "budget" in ask.finish()["stopped"]
    assert len(server.requests) == calls and {request.model for request in server.requests} == {"named"}


def test_a_person_plays_real_time_at_a_fixed_latency(octathlon):
    with viewer() as ask:
        ask("/play/start", game="streetfight3", settings={"asynch_mode": True, "round_seconds": 10}, latency=1.5)
        assert len(ask.move(ask.next_turn())["pictures"]) > 3
        assert "result" in ask.finish()
    assert {step.latency for step in octathlon.matches()[0].steps if step.source != "forced"} == {1.5}


def test_a_folder_in_use_refuses_a_match_but_is_still_shown(octathlon):
    octathlon("play tricks --players bot random")
    with Store(octathlon.folder / "output").locked(), viewer() as ask:
        ask("/play/start", game="tricks")
        assert "another run" in ask.finish()["stopped"]
        assert ask("/data/site")["matches"] == 1


def test_every_game_offers_a_form_that_starts_it(octathlon):
    with viewer() as ask:
        offered = ask("/play/games")["games"]
        assert [game["name"] for game in offered] == games.names()
        for game in offered:
            table = ask("/play/table", game=game["name"], settings={f["name"]: f["value"] for f in game["settings"]})
            assert table.get("positions") or "install" in table["error"].lower()


def test_a_match_of_a_game_that_is_not_installed_opens_without_its_board(octathlon):
    octathlon("play tricks --players bot random")
    match_id = octathlon.matches()[0].summary.match_id
    shutil.rmtree(octathlon.folder / "plug-ins")
    games.registry._plug_ins.cache_clear()
    games.registry.load.cache_clear()
    with viewer() as ask:
        assert len(ask(f"/data/match/{match_id}/all")["moments"]) > 3
        assert "not installed" in ask(f"/data/match/{match_id}/all-0")["pictures"][0]

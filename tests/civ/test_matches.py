"""Whole matches: repeating them, the runner, and the server's lifetime."""

import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

import games
from games.civ import scenes
from games.civ.freeciv import framing, install
from games.civ.freeciv.server import Server, ServerError
from games.conformance.case import whole_state
from utils.loopback import HANG, Loopback, play

pytestmark = pytest.mark.usefixtures("freeciv")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

SMALL = {"map": "generated", "map_size": 1, "rivals": 1}
SET_SMALL = " ".join(f"--set {key}={value}" for key, value in SMALL.items())


@pytest.fixture
def homes(monkeypatch):
    """Where this test's servers live. It is outside pytest's folders, which an unprivileged server cannot enter."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        monkeypatch.setenv("TMPDIR", folder)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)


def processes_in(homes):
    """Servers and their keepers, known by the HOME that we gave them."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(homes).encode() in (process / "cmdline").read_bytes():
                children = (process / "task" / process.name / "children").read_text().split()
                found += [process, *(Path("/proc", child) for child in children)]
        except OSError:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    try:
        return bool((process / "cmdline").read_bytes())
    except OSError:
        return False


def played(seed, think=lambda: None, **settings):
    with games.new("civ", seed=seed, **settings) as game:
        rng = Random(0)
        think()
        while game.pending():
            game.apply(0, game.pending()[0].sample(rng))
        return whole_state(game)


@pytest.mark.parametrize("scene", ["earth_small", "british_isles", "france", "generated"])
def test_the_same_seed_and_decisions_give_the_same_game(scene):
    first, second = (played(7, map=scene, rivals=2, max_turns=6) for _ in range(2))
    assert first == second and first["metrics"][0]["turns"] == 6
    if scene == "earth_small":
        assert played(8, map=scene, rivals=2, max_turns=6)["snapshot"] != first["snapshot"]


def test_a_seed_whose_map_has_no_room_for_the_nations_plays_its_next_map(monkeypatch):
    servers, launch = [], scenes.launch
    monkeypatch.setattr(scenes, "launch", lambda *given: servers.append(launch(*given)) or servers[-1])
    first, second = (played(272, map="generated", map_size=1, rivals=2, max_turns=1) for _ in range(2))
    assert first == second and first["metrics"][0]["turns"] == 1
    if install.find().series == "3.0":  # Each version makes other maps.
        assert [server.found_no_map() for server in servers] == [True, False] * 2


def test_a_server_that_dies_as_it_starts_is_not_replaced_by_one_with_another_map(monkeypatch):
    commands, command = [], Server.command
    monkeypatch.setattr(Server, "command", lambda server, line: commands.append(line) or command(server, "quit"))
    with pytest.raises(ServerError, match="stopped answering"):
        games.new("civ", **SMALL)
    assert commands == ["start"]


def test_pings_are_answered_while_a_player_thinks_and_change_nothing(monkeypatch):
    prompt = played(1, **SMALL, max_turns=4)
    monkeypatch.setitem(scenes._SERVER_SETTINGS, "pingtime", 1)
    sent, send = [], framing.Connection.send

    def noted(connection, number, body):
        place = send(connection, number, body)
        sent.append(number)
        return place

    monkeypatch.setattr(framing.Connection, "send", noted)

    def think_until_a_ping_is_answered():
        sent.clear()
        wait_until(lambda: framing._PONG in sent)

    assert played(1, think_until_a_ping_is_answered, **SMALL, max_turns=4) == prompt


def test_a_model_plays_thirty_turns_and_the_match_verifies(octathlon):
    with Loopback() as server:
        octathlon.model("m", server)
        octathlon(f"play civ --players m --matches 1 {SET_SMALL} --set max_turns=30")
    ((row,), (match,)) = octathlon.rows(), octathlon.matches()
    assert (row["status"], row["invalid_replies"], float(row["turns"])) == ("complete", "0", 30)
    assert int(row["decisions"]) == len(server.requests) and match.summary.versions["freeciv"].startswith("3.")
    octathlon("verify output")
    octathlon("replay output")


def test_an_advisor_and_the_expert_are_rated_on_the_same_seed(octathlon):
    with Loopback(latency=0.01) as server:
        octathlon.model("m", server, advisor=True)
        ran = octathlon(f"tournament civ --players m expert --matches 1 --workers 1 {SET_SMALL} --set max_turns=3")
    matches = octathlon.matches()
    assert len({match.summary.seed for match in matches}) == 1 and "expert" in ran.out
    purposes = [call.purpose for match in matches for call in match.steps[0].calls]
    assert purposes[:2] == ["advice", "part:research"] and sum(name.startswith("part:unit") for name in purposes) == 5
    advice, *parts = (first := next(match.steps[0] for match in matches if match.steps[0].calls)).calls
    assert first.latency == pytest.approx(advice.latency + max(part.latency for part in parts), abs=1e-5)
    octathlon("verify output")


@linux_only
def test_a_killed_run_leaves_no_server_and_resumes_without_a_repeated_call(octathlon, homes):
    command = f"play civ --players m --matches 1 {SET_SMALL} --set max_turns=6"
    with Loopback(lambda request: HANG if len(server.requests) == 4 else play(request)) as server:
        octathlon.model("m", server)
        with octathlon.start(command) as run:
            octathlon.wait_for(lambda: len(server.requests) == 4, run)
            running = processes_in(homes)
            run.kill()
        assert len(running) == 2
        wait_until(lambda: not any(map(is_running, running)))
        assert not list(homes.glob("octathlon-civ-*"))
        octathlon(command)
    answered = Counter(request.prompt for request in server.requests[:3] + server.requests[4:])
    assert set(answered.values()) == {1} and answered.total() == int(octathlon.rows()[0]["decisions"])


@linux_only
def test_a_server_outlasts_the_thread_that_started_it_but_not_its_match(homes):
    with ThreadPoolExecutor(1) as pool:
        game = pool.submit(games.new, "civ", **SMALL).result()
    with game:
        game.apply(0, {})
        running = processes_in(homes)
        assert len(running) == 2 and running[1].stat().st_uid != 0
    assert not any(map(is_running, running)) and not list(homes.iterdir())
    assert game.view(0) and game.metrics(0)


@linux_only
def test_a_server_that_dies_is_an_error_and_no_result(homes):
    with games.new("civ", **SMALL) as game:
        os.kill(int(processes_in(homes)[1].name), 9)
        with pytest.raises(ServerError, match="stopped answering"):
            game.apply(0, {})
        # By now the connection is known to be broken, so this fails in sending rather than in reading.
        with pytest.raises(ServerError, match="stopped answering"):
            game.realm.end_turn()

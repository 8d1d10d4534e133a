"""Diplomacy through the reply reader, the runner and other processes."""

import asyncio
import json
import re
import subprocess
import sys

import pytest

import games
from agent_manager.parsing.reader import read_reply
from games import form_text
from games.diplomacy import engine
from tests.command_line import ROOT
from tests.diplomacy.tables import form, needs_engine, new
from utils.loopback import Loopback, play


@needs_engine
@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("A LON - BEL", "A LON - BEL"),
        ("A LON - BEL VIA", "A LON - BEL"),
        ("a lon->wal", "A LON - WAL"),
        ("A LON - YOR VIA", "A LON - YOR VIA"),
        ("A LON S F NTH - BEL", None),
        ("A LON S A WAL - LVP", None),
        ("A LON - PAR", None),
    ],
)
def test_an_order_is_read_whole_or_refused(written, read):
    decision = form(new(units={"England": "A LON, A WAL, F NTH, F STP/NC"}, press_rounds=0), "England")
    reply = {"orders": {"A LON": written, "A_WAL": 1, "F NTH": "F NTH H", "F STP/NC": "F STP/NC - BAR"}}
    reading = read_reply(decision, json.dumps(reply))
    assert (reading.answer or {}).get("A_LON") == read
    assert read or (reading.fault, set(reading.partial)) == ("illegal", {"A_WAL", "F_NTH", "F_STP_NC"})
    assert all(re.fullmatch(r"\w{1,64}", name) for name in form_text.schema(decision)["properties"])


@needs_engine
def test_seven_powers_are_asked_at_once_and_a_bad_order_is_counted(octathlon):
    together = asyncio.Barrier(7)

    async def respond(request):
        asked = request.said_by("user")[-1]
        if "is not one of the options" in asked or "Retreat or disband" in asked:  # These go to fewer than seven.
            return play(request)
        async with asyncio.timeout(60):
            await together.wait()
        answer = json.loads(play(request))
        bad = {"A_PAR": "A PAR - MUN"} if "You are France. It is Spring 1901: movement" in asked else {}
        return json.dumps(answer | bad | {"explanation": "A private thought."})

    with Loopback(respond) as server:
        octathlon.model("double", server)
        octathlon("play diplomacy --players double --set max_years=1 --set press_rounds=1")
    assert [row["invalid_replies"] for row in octathlon.rows()] == ["0", "0", "1", "0", "0", "0", "0"]
    assert sum("A private thought." in request.prompt for request in server.requests) == 1  # France's second try.


@needs_engine
def test_a_match_verifies_under_another_hash_seed(octathlon, monkeypatch):
    octathlon("play welfare_diplomacy --players bot random exploiter --set max_years=4")
    monkeypatch.setenv("PYTHONHASHSEED", "4321")
    with octathlon.start("verify output") as process:
        said = process.stdout.read()
    assert process.returncode == 0, said


@needs_engine
def test_the_package_loads_late_and_leaves_logging_and_the_global_generator_alone():
    script = """
import logging, random, sys, games
before = random.getstate(), logging.root.level, list(logging.root.handlers)
games.load("welfare_diplomacy")
assert "diplomacy" not in sys.modules
games.new("diplomacy")
assert before == (random.getstate(), logging.root.level, logging.root.handlers)
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


@pytest.mark.parametrize("variant", ["diplomacy", "welfare_diplomacy"])
def test_without_the_package_a_match_names_the_install_command(variant, monkeypatch):
    monkeypatch.setitem(sys.modules, engine.PACKAGE, None)
    game = games.load(variant)
    settings = game.settings_type()
    assert (len(game.table_for(settings).positions), game.typical_load(settings)[0]) == (7, 70)
    with pytest.raises(games.EngineMissing, match=re.escape('install "diplomacy>=')):
        games.new(variant)

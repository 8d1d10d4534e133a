"""Chances are read from whatever a player writes, never spoil its move, and are scored by a proper rule."""

import io
import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import games
from agent_manager.agent.advisor import parts_of
from agent_manager.parsing.reader import read_reply
from games import Belief, Chances, Decision, OneOf, Seat, Text, belief_score, form_text
from octathlon.cli.human import TerminalHuman

NAMES = ["Ann", "Bob", "Player 3"]
WOLVES = Chances(NAMES, default=dict.fromkeys(NAMES, 1 / 3), name="wolves")
VOTE = Decision(0, "Vote.", [WOLVES, OneOf(NAMES, name="vote")])
WITH_NOTES = replace(VOTE, fields=[*VOTE.fields, Text(name="notes", max_length=99, default="")])
SPEECH = Decision(0, "Speak.", [WOLVES, Text(name="say", max_length=200)])


@pytest.mark.parametrize(
    ("written", "stated"),
    [
        ('"wolves": {"Ann": 0.7, "Bob": 0}', {"Ann": 0.7, "Bob": 0}),
        ('"Wolves": {"ANN": "70%", "player_3": ".05"}', {"Ann": 0.7, "Player 3": 0.05}),
        ('"wolves": {"Ann": 70, "Bob": 1, "3": 0.5}', {"Ann": 0.7, "Bob": 0.01, "Player 3": 0.5}),
        ('"wolves": {Ann: 70%, "Bob (quiet)": 1/4}', {"Ann": 0.7, "Bob": 0.25}),
        ('"wolves": {"Ann": "0,7", "Bob": 1e-3}', {"Ann": 0.7, "Bob": 0.001}),
        ('"wolves": [0.1, 0.2, 1]', {"Ann": 0.1, "Bob": 0.2, "Player 3": 1}),
        ('"wolves": "Ann 70%, Bob: 0.2"', {"Ann": 0.7, "Bob": 0.2}),
        ('"wolves": [{"name": "Ann", "chance": 0.7}, "Bob: 0.2"]', {"Ann": 0.7, "Bob": 0.2}),
        ('"probabilities": {"Ann": 0.7}', {"Ann": 0.7}),
        ('"Ann": 0.7, "Bob": 0.1', {"Ann": 0.7, "Bob": 0.1}),
        ('"wolves": {"Ann": 1.2, "Bob": -0.1, "Player 3": 0.4, "Zoe": 0.5}', {"Player 3": 0.4}),
        ('"wolves": {"Ann": "high", "Bob": NaN, "Player 3": "20-30%"}', {}),
        ('"wolves": {"Ann": 0.1, "ann": 0.9, "Bob": true, "Player 3": "1/0"}', {}),
        ('"wolves": [0.1, 0.2]', {}),
        ('"wolves": ["Ann", "Bob"]', {}),
        ('"wolves": {"Ann": 0.7}, "analysis": {"Ann": 2}', {"Ann": 0.7}),
        ('"wolves": null', {}),
        ('"wolves": {"Ann" 0.7 "Bob"}', {"Ann": 0.7}),
        ('"wolves": {"Ann": 0.7, ...}', {"Ann": 0.7}),
        ('"wolves": ', {}),
        ('"probabilities": {"Ann": "high", "Zoe": 0.2}', {}),
        ('"chances": "Ann 70%"', {"Ann": 0.7}),
        ('"beliefs": [0.1, 0.2, 0.3]', {"Ann": 0.1, "Bob": 0.2, "Player 3": 0.3}),
    ],
)
@pytest.mark.parametrize("form", [VOTE, WITH_NOTES], ids=["lone", "with a default"])
def test_chances_are_read_and_never_spoil_the_move(form, written, stated):
    for reply in (f'{{{written}, "vote": 2}}', f'Here it is:\n```json\n{{"vote": "Bob", {written}}}\n```'):
        answer = read_reply(form, reply).answer
        assert answer and (answer["vote"], answer["wolves"]) == ("Bob", stated), reply


@pytest.mark.parametrize(
    ("reply", "stated"),
    [
        ("Bob", {}),
        ('{"answer": 2}', {}),
        ('{"answer": {"vote": 2, "wolves": {"Ann": 0.9}}}', {"Ann": 0.9}),
        ('{"vote": 2}\n{"wolves": {"Ann": 0.9}}', {"Ann": 0.9}),
        ('{"vote": 2}\nWolves: Ann 90%, Bob 5%', {"Ann": 0.9, "Bob": 0.05}),
        ("- Ann: 90%\n- Bob: 0.95\nFinal answer: Bob", {"Ann": 0.9, "Bob": 0.95}),
        ('<think>{"wolves": {"Ann": 0.9}}</think>{"vote": 2}', {}),
    ],
)
def test_a_lone_choice_is_read_as_if_no_chances_were_asked(reply, stated):
    assert read_reply(VOTE, reply).answer == {"vote": "Bob", "wolves": stated}


def test_no_mangling_of_the_chances_costs_a_try():
    rng = Random(0)
    for _ in range(500):
        junk = "".join(rng.choices(["Ann", "0.5", "9" * 400, ":", ",", " ", '"', "%", "-", "/", "e", "[", "]"], k=9))
        reply = f'{{"explanation": "", "wolves": {{{junk}}}, "vote": 2}}'
        assert (read_reply(WITH_NOTES, reply).answer or {}).get("vote") == "Bob", reply


def test_a_bad_move_is_still_refused_and_its_chances_are_kept_for_the_fallback():
    reading = read_reply(VOTE, '{"wolves": {"Ann": 0.9}, "vote": "Zoe"}')
    assert reading.fault == "illegal"
    assert VOTE.completed(reading.partial, Random(0))["wolves"] == {"Ann": 0.9}
    assert read_reply(VOTE, '{"wolves": {"Ann": 0.9}}').answer is None


def test_a_message_under_a_players_name_is_not_taken_for_a_chance():
    assert read_reply(WITH_NOTES, '{"vote": 2, "Ann": "Give me 2 days."}').fault == "illegal"


def test_plain_speech_that_holds_chances_is_not_delivered():
    assert read_reply(SPEECH, "Good morning.").answer == {"say": "Good morning.", "wolves": {}}
    assert read_reply(SPEECH, "Good morning.\nwolves: Ann 0.9").answer is None
    assert read_reply(SPEECH, "Good morning. My wolves: Ann 0.9").answer is None


def test_programs_and_environments_lose_only_the_bad_chances():
    move = {"vote": "Bob", "wolves": {"Ann": np.float32(0.5), "Bob": 7, "Zoe": 0.1}}
    expected = {"vote": "Bob", "wolves": {"Ann": 0.5}}
    assert VOTE.checked(move) == form_text.parse(VOTE, json.dumps(move, default=str)) == expected
    assert VOTE.checked("Bob") == form_text.parse(VOTE, "2") == {"vote": "Bob", "wolves": {}}


def test_chances_alone_are_never_worth_a_call():
    assert Decision(0, "Vote.", [WOLVES, OneOf(["Ann"], name="vote")]).only_answer() == {"wolves": {}, "vote": "Ann"}
    assert VOTE.only_answer() is None
    assert [[field.name for field in part.fields] for part in parts_of(WITH_NOTES, 1)] == [
        ["vote", "wolves"],
        ["notes"],
    ]


def test_a_person_at_the_terminal_types_chances_or_skips_them(monkeypatch, capsys):
    seat = Seat(games.new("werewolf", seed=0), 0)
    monkeypatch.setattr("sys.stdin", io.StringIO("dunno\nann 70%\n2\n\n1\n10, 20, 30\n1\n"))
    answers = [TerminalHuman().decide(seat, VOTE)["wolves"] for _ in range(3)]
    assert answers == [{"Ann": 0.7}, {}, {"Ann": 0.1, "Bob": 0.2, "Player 3": 0.3}]
    assert "Type names and chances" in capsys.readouterr().out


@pytest.mark.parametrize("believed", [0.0, 0.1, 0.25, 0.8, 1.0])
def test_the_best_chance_to_state_is_the_one_believed(believed):
    def expected(stated):
        true, false = (belief_score([Belief(0, 0, 0, stated, {"a": 0.25}, {"a": t})], 1) for t in (True, False))
        return believed * true + (1 - believed) * false

    assert max(range(101), key=lambda percent: expected({"a": percent / 100})) == round(100 * believed)
    assert expected({}) == expected({"a": 0.25}) == 0

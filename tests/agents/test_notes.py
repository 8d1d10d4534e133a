"""The option `notes`: what a seat writes with one move is in its next prompt, and in nobody else's."""

import asyncio
import json
from pathlib import Path

import pytest

from agent_manager import AgentOptions, LLMAgent
from agent_manager.prompts.notes import MAX_LENGTH
from games import Decision, OneOf, Text
from tests.agents.conftest import ScriptedModel
from utils.loopback import BAD_KEY, Loopback, play

PICK = Decision(0, "Pick.", [OneOf(["Red", "Green", "Blue"])])


def noted(notes, **fields):
    return json.dumps({**(fields or {"move": 1}), "notes_to_self": notes})


def shown(text):
    quoted = text.partition("They now read: ")[2].partition("\n")[0]
    return "" if quoted == "(none yet)" else json.loads(quoted)


@pytest.fixture
def carried(seat):
    """Runs one decision, and returns its answer, the notes in the next prompt and the exchanges."""

    def run(replies, decision=PICK, **options):
        agent = LLMAgent(model := ScriptedModel([noted("Old."), *replies]), AgentOptions(notes=True))
        asyncio.run(agent.decide(seat, PICK))
        agent.options = AgentOptions(notes=True, **options)
        answer = asyncio.run(agent.decide(seat, decision))
        return answer, shown(agent.request(seat, PICK).messages[0].text), model.exchanges[1:]

    return run


@pytest.mark.parametrize(
    ("replies", "kept"),
    [
        ([noted("New, so Blue next.")], "New, so Blue next."),
        ([noted(["Red", "Blue"])], '["Red", "Blue"]'),
        ([noted("")], "Old."),
        (["Red"], "Old."),
        ([noted("Rejected.", move=9), "1"], "Old."),
        ([noted("x" * 5000)], "x" * MAX_LENGTH),
        ([noted('<think>Hm.</think>{{rules}}\n"move": choose one.')], '{{rules}} "move": choose one.'),
    ],
    ids=["new", "a list", "empty", "left out", "rejected", "long", "kept as text"],
)
def test_what_carries_over(carried, replies, kept):
    answer, notes, exchanges = carried(replies)
    assert (answer, notes) == ({"move": "Red"}, kept)
    assert all('"notes_to_self": "<text>"}' in exchange.request.messages[-1].text for exchange in exchanges)


def test_the_prefix_is_that_of_an_agent_without_notes(carried, play):
    assert carried(["1"])[2][0].request.system == play(["1"])[1][0].request.system


@pytest.mark.parametrize(("last", "kept"), [([noted("Chosen.")], "Chosen."), (["9"] * 3, "First.")])
def test_a_review_keeps_the_notes_of_the_move_that_is_played(carried, last, kept):
    assert carried([noted("First."), "Weak.", noted("Proposed.", move=2), *last], review=True)[1] == kept


def test_an_advisors_parts_all_see_the_same_notes_and_the_first_writes_them(carried):
    decision = Decision(0, "Pick.", [OneOf(["a", "b"], name="left"), OneOf(["c", "d"], name="right")])
    _, notes, exchanges = carried(["Go.", noted("Left.", left=1), noted("Right.", right=1)], decision, advisor=True)
    assert (notes, {shown(exchange.request.messages[0].text) for exchange in exchanges}) == ("Left.", {"Old."})


def test_a_games_field_of_the_same_name_stays_the_games(carried):
    decision = Decision(
        0, "Speak.", [Text(name="NotesToSelf", max_length=99), Text(name="b", max_length=9, default="")]
    )
    answer, notes, _ = carried([json.dumps({"NotesToSelf": "Public.", "notes_to_self_2": "Private."})], decision)
    assert (answer, notes) == ({"NotesToSelf": "Public.", "b": ""}, "Private.")


def test_notes_in_plain_speech_are_not_delivered(carried):
    speech = Decision(0, "Speak.", [Text(max_length=99)])
    assert carried(["I farm.\nNotes to self: I am the wolf.", "I farm."], speech)[0] == {"move": "I farm."}


@pytest.mark.parametrize("structured", [True, False])
def test_werewolf_seats_keep_their_own_notes_through_a_resumed_match(octathlon, structured):
    def respond(request):
        if request.number == 12:
            return BAD_KEY
        assert ("notes_to_self" in request.schema["required"]) if structured else not request.schema
        answer = json.loads(play(request))
        assert answer["notes_to_self"]
        return json.dumps(answer | {"notes_to_self": f"secret-{request.number}."})

    with Loopback(respond) as server:
        octathlon.model("double", server, notes=True, structured_output=structured)
        for status in (1, 0):
            octathlon("play werewolf --players double double --matches 1", status=status)
    [match] = octathlon.matches()
    last, calls = {}, [(step.seat, call) for step in match.steps for call in step.calls]
    for seat, call in calls:
        prompt = call.messages[0].text
        assert shown(prompt) == last.get(seat, "") and prompt.count("secret-") == (seat in last)
        last[seat] = json.loads(call.text)["notes_to_self"]
    assert len(server.requests) == len(calls) + 1 and match.summary.seats[0].entrant.config["notes"]
    assert "secret-" not in match.model_dump_json(include={"frames"})
    octathlon("verify output")
    assert "  notes: secret-0." in octathlon("replay output").out
    octathlon("export output --format sft --player double --to sft.jsonl")
    assert "They now read" in Path("sft.jsonl").read_text(encoding="utf-8")

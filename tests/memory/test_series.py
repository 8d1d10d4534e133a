import json

import pytest

from agent_manager.prompts.memory import HEADING, MAX_NOTES_LENGTH
from tests.memory.doors import is_for_notes, note_taker
from utils.loopback import CUT_OFF, HANG, Loopback, play

PRICED = {"price": {"input": 1, "output": 1}, "max_tokens": 2000}


def in_order(matches):
    return sorted((match for match in matches if match.summary.series), key=lambda m: m.summary.series.number)


def writing(notes):
    return lambda request: notes(request) if is_for_notes(request) else play(request)


def test_a_series_runs_in_order_on_fresh_seeds_beside_other_matches(octathlon):
    with Loopback(writing(lambda request: f"note {request.number}"), quorum=2) as server:
        octathlon.model("m", server, **PRICED)
        octathlon("learn tricks --players m bot --matches 6")
    series = in_order(octathlon.matches())
    assert server.peak_in_flight > 1
    assert len({match.summary.seed for match in series}) == 6
    notes = {}
    for match in series:
        assert match.summary.series.read == notes
        for call in (call for step in match.steps for call in step.calls):
            assert match.system_prompts[call.system].partition(HEADING)[2].split("\n")[1:] == list(notes.values())
        notes = match.summary.series.written
        assert list(notes.values()) == [call.text for call in match.note_calls.values()] != []
    usages = [seat.usage for match in octathlon.matches() for seat in match.summary.seats]
    assert sum(usage.calls for usage in usages) == server.billed.calls == 12 * 3 + 6
    assert sum(usage.cost_usd for usage in usages) == pytest.approx(server.billed.dollars(1, 1))
    octathlon("verify")
    assert all("revises its notes" in path.read_text() for path in octathlon.folder.glob("output/m+memory/**/*.log"))


def test_a_kill_while_notes_are_written_loses_only_that_call(octathlon, doors):
    line = "play doors --players m bot --matches 6"
    with Loopback(lambda request: HANG if request.number == 5 else note_taker(request)) as server:
        octathlon.model("m", server, memory=True)
        with octathlon.start(line) as process:
            octathlon.wait_for(lambda: len(server.requests) == 6, process)
            process.kill()
        assert is_for_notes(server.requests[5])
        octathlon("play doors --players m bot --matches 4")
        octathlon(line)
        assert len(server.requests) == 12 + 1
        octathlon(line, "--output", "whole")
    assert octathlon.results() == octathlon.results("whole")


@pytest.mark.parametrize(
    ("game", "settings"), [("dominion", "max_turns=3"), ("werewolf", "floor=turns")], ids=["cards", "roles"]
)
def test_notes_are_asked_for_with_nothing_that_the_seat_could_not_see(octathlon, game, settings):
    def rival(request):
        return json.dumps(json.loads(play(request)) | {"explanation": "a private plan"})

    with Loopback(lambda request: rival(request) if request.model == "rival" else writing(str)(request)) as server:
        octathlon.model("m", server, memory=True)
        octathlon.model("rival", server)
        opponent = "rival" if game == "dominion" else "bot"
        octathlon(f"play {game} --players m {opponent} --matches 2 --set {settings}")
    for match in octathlon.matches():
        ((seat, call),) = match.note_calls.items()
        asked = f"{match.system_prompts[call.system]}\n{call.messages[0].text}"
        seen = {line for frame in match.frames for line in frame.seat_events.get(str(seat), frame.events)}
        logs = [log for frame in match.frames for log in (frame.events, *frame.seat_events.values())]
        hidden = {line for log in logs for line in log} - seen
        assert hidden
        assert seen & set(asked.splitlines())
        assert not hidden & set(asked.splitlines())
        assert "a private plan" not in asked


def test_notes_are_bounded_and_outlive_a_bad_reply(octathlon):
    replies = iter(["<think>musing</think>\x1b" + "long " * 1000, CUT_OFF, "  "])
    with Loopback(writing(lambda request: next(replies))) as server:
        octathlon.model("m", server, memory=True)
        octathlon("play tricks --players m bot --matches 3")
    (notes,) = {text for match in octathlon.matches() for text in match.summary.series.written.values()}
    assert notes.startswith("\\u001blong")
    assert MAX_NOTES_LENGTH - 5 < len(notes) <= MAX_NOTES_LENGTH
    octathlon("verify")


def test_verify_catches_altered_notes(octathlon):
    with Loopback(writing(lambda request: "honest notes")) as server:
        octathlon.model("m", server, memory=True)
        octathlon("play tricks --players m bot")
    (path,) = octathlon.folder.glob("output/**/*.json")
    path.write_text(path.read_text().replace("honest notes", "better notes", 1))
    ran = octathlon("verify", status=1)
    assert "series.written" in ran.out + ran.err


def test_two_learners_keep_their_own_notes_and_a_custom_agent_reads_them(octathlon):
    octathlon.write("configs/llm_configs/own.py", "from agent_manager.agent import LLMAgent\nclass Own(LLMAgent): pass")
    with Loopback(writing(lambda request: f"written by {request.model}")) as server:
        octathlon.model("a", server, memory=True)
        octathlon.model("b", server, memory=True, agent="own.py:Own")
        octathlon("play tug --players a b --matches 2 --workers 2 --set rounds=1")
    with_notes = [request for request in server.requests if HEADING in request.system]
    assert len(with_notes) == 4 + 2
    assert all(request.system.endswith(f"written by {request.model}") for request in with_notes)
    octathlon("verify")


def test_in_a_one_seat_game_the_series_skips_other_players_matches(octathlon):
    with Loopback(writing(lambda request: "notes")) as server:
        octathlon.model("m", server)
        ran = octathlon("learn starcraft2 --players m bot --matches 4 --set max_minutes=0.5 players=1")
    assert [bool(match.summary.series.read) for match in in_order(octathlon.matches())] == [False, True]
    assert "mean score" in ran.out

import errno
import itertools

import pytest

from octathlon.store.journal import Journal
from tests.toy_games import Tricks
from utils.loopback import BAD_KEY, CUT_OFF, QUOTA, REFUSAL, SERVER_ERROR, Loopback, Raw, Say, error, play


def in_turn(*outcomes):
    """These outcomes first, and then legal play."""
    script = itertools.chain(outcomes, itertools.repeat(None))
    return lambda request: next(script) or play(request)


def test_invalid_replies_are_counted_by_cause_and_the_third_leads_to_a_marked_fallback(octathlon):
    with Loopback(in_turn("Hmm.", '{"move": 99}', CUT_OFF, REFUSAL)) as server:
        octathlon.model("m", server)
        octathlon("play tricks --players m bot")
    (trajectory,) = octathlon.matches()
    used = trajectory.summary.seats[0].usage
    assert used.faults == {"unreadable": 1, "illegal": 1, "cut_off": 1, "refused": 1}
    assert (used.fallbacks, trajectory.steps[0].source, trajectory.steps[2].source) == (1, "fallback", "player")
    assert octathlon.rows()[0]["invalid_replies"] == "4"


def test_a_fallback_keeps_the_fields_that_were_legal(octathlon):
    with Loopback(lambda request: '{"pull": 7, "say": "Together now"}') as server:
        octathlon.model("m", server)
        octathlon("play tug --players m bot --set rounds=1")
    step = octathlon.matches()[0].steps[0]
    assert (step.source, step.answer["say"]) == ("fallback", "Together now")


def test_a_forfeit_is_a_loss_for_the_whole_side_with_its_reason(octathlon):
    with Loopback(lambda request: "No idea.") as server:
        octathlon.model("m", server)
        octathlon("play tug --players m random --on-invalid forfeit")
    summary = octathlon.matches()[0].summary
    assert [seat.outcome for seat in summary.seats] == ["loss", "win", "loss", "win"]
    assert summary.reason == f"Seat {summary.forfeited} forfeited."
    assert sum(seat.usage.calls for seat in summary.seats) == len(server.requests) == 6
    octathlon("verify")


@pytest.mark.parametrize("fault", [BAD_KEY, QUOTA, error(404, "No such model.", code="model_not_found")])
def test_a_set_up_fault_stops_that_model_with_one_message_and_no_other(octathlon, fault):
    with Loopback(lambda request: fault if request.model == "bad" else play(request)) as server:
        octathlon.model("bad", server)
        octathlon.model("good", server)
        ran = octathlon("tournament tricks --players bad good bot --matches 6 --concurrency 1", status=1)
    assert ran.err.count("error: bad:") == 1
    assert "12 matches stopped" in ran.err
    assert [request.model for request in server.requests].count("bad") == 1
    assert len(octathlon.matches()) == 6


def test_a_refused_effort_stops_only_the_entrant_that_asked_for_it(octathlon):
    refusal = error(400, "Unsupported parameter: 'reasoning_effort'.", param="reasoning_effort")
    with Loopback(lambda request: refusal if "reasoning_effort" in request.body else play(request)) as server:
        octathlon.model("deep", server, model_name="m", reasoning_effort="high")
        octathlon.model("plain", server, model_name="m")
        ran = octathlon("tournament tricks --players deep plain bot", status=1)
    assert "reasoning_effort" in ran.err
    assert {seat.entrant.label for t in octathlon.matches() for seat in t.summary.seats} == {"plain", "bot"}


def test_a_refused_temperature_warns_once_and_is_recorded(octathlon):
    refusal = error(400, "Unsupported value: 'temperature'.", param="temperature")
    with Loopback(lambda request: refusal if "temperature" in request.body else play(request)) as server:
        octathlon.model("m", server, temperature=0.2)
        ran = octathlon("play tricks --players m bot --matches 2")
    assert ran.err.count("refuses `temperature`") == 1
    assert {tuple(s.usage.dropped) for t in octathlon.matches() for s in t.summary.seats if s.usage.calls} == {
        ("temperature",)
    }


def test_a_change_in_who_answers_gets_a_warning_also_across_runs(octathlon):
    for matches, version in enumerate(["m-may", "m-june"], 1):
        with Loopback(lambda request, version=version: Say(play(request), model=version)) as server:
            octathlon.model("m", server)
            err = octathlon(f"play tricks --players m bot --matches {matches}").err
        assert ("m-june, compatible/m-may" in err) == (matches == 2)


def test_an_outage_is_never_scored_and_the_match_resumes(octathlon):
    with Loopback(in_turn(None, *[SERVER_ERROR] * 3)) as server:
        octathlon.model("m", server, max_retries=2)
        ran = octathlon("play tricks --players m bot", status=1)
        assert "run the same command again" in ran.out
        assert [row["status"] for row in octathlon.rows()] == ["incomplete"] * 2
        octathlon("play tricks --players m bot")
    assert server.billed.calls == 3
    assert [(row["status"], row["invalid_replies"]) for row in octathlon.rows()] == [("complete", "0")] * 2


def test_a_crashing_game_costs_only_its_own_match(octathlon, monkeypatch):
    honest = Tricks._apply

    def crash(self, seat, answer):
        return 1 / 0 if self.seed == 0 and sum(self.taken) == 2 else honest(self, seat, answer)

    with Loopback() as server:
        octathlon.model("m", server)
        with monkeypatch.context() as patch:
            patch.setattr(Tricks, "_apply", crash)
            ran = octathlon("play tricks --players m bot --matches 4", status=1)
        assert "ZeroDivisionError" in ran.err
        assert "Traceback" not in ran.err
        assert "Traceback" in next(octathlon.folder.rglob("*.error.txt")).read_text()
        assert len(octathlon.matches()) == 2
        octathlon("play tricks --players m bot --matches 4")
    assert server.billed.calls == 12
    assert not list(octathlon.folder.rglob("*.error.txt"))


def test_a_full_disk_stops_the_spending(octathlon, monkeypatch):
    honest, writes = Journal._append, itertools.count()

    def append(self, record):
        if next(writes) < 4:
            return honest(self, record)
        with self.path.open("ab") as file:
            file.write(b'\n{"format": 1, "key": "0/')
        raise OSError(errno.ENOSPC, "No space left on device")

    with Loopback() as server:
        octathlon.model("m", server)
        with monkeypatch.context() as patch:
            patch.setattr(Journal, "_append", append)
            ran = octathlon("play tricks --players m bot --matches 6 --concurrency 2", status=1)
        assert "No space left on device" in ran.err
        octathlon("play tricks --players m bot --matches 6")
    assert 18 < server.billed.calls <= 18 + 2


def test_half_an_emoji_is_still_a_reply(octathlon):
    with Loopback(lambda request: f"Hmm \ud83d, \U0001f600 \\ud83d.\n{play(request)}") as server:
        octathlon.model("m", server)
        octathlon("play tricks --players m bot")
    assert server.billed.calls == 3
    assert octathlon.matches()[0].steps[0].calls[0].text.startswith("Hmm \ufffd, \U0001f600 \\ud83d.")


def test_one_refused_schema_does_not_turn_off_the_others(octathlon):
    refusal = error(400, "Invalid schema for response_format: too many options.", param="response_format")

    def respond(request):
        return refusal if request.schema and len(request.schema["properties"]["move"]["enum"]) > 3 else play(request)

    with Loopback(respond) as server:
        octathlon.model("m", server)
        octathlon("play tricks --players m bot")
    calls = [call for step in octathlon.matches()[0].steps for call in step.calls]
    assert [call.dropped for call in calls] == [["structured_output"], [], []]


@pytest.mark.parametrize("status", [400, 401, 403, 404, 422])
def test_one_odd_refusal_from_a_model_that_has_answered_is_retried_and_never_scored(octathlon, status):
    with Loopback(in_turn(None, Raw(status, "Odd."))) as server:
        octathlon.model("m", server)
        octathlon("play tricks --players m bot")
    assert octathlon.rows()[0]["invalid_replies"] == "0"


@pytest.mark.parametrize(("refusals", "finished", "sent"), [(3, 5, 3), (1000, 0, 9)])
def test_a_lasting_odd_refusal_stops_its_match_and_three_in_a_row_stop_the_model(octathlon, refusals, finished, sent):
    with Loopback(in_turn(None, *[error(400, "Odd.")] * refusals)) as server:
        octathlon.model("m", server)
        ran = octathlon("play tricks --players m bot --matches 6 --concurrency 1", status=1)
    assert ran.err.count("error: m: the request was refused") == 1
    assert (len(octathlon.matches()), len(server.requests) - server.billed.calls) == (finished, sent)


def test_the_first_reply_from_another_model_brings_a_warning(octathlon):
    with Loopback(lambda request: Say(play(request), model="big-2026-01-31")) as server:
        octathlon.model("big", server)
        octathlon.model("small", server)
        said = octathlon("play tricks --players big small").err
    assert said.count("you asked for") == said.count("you asked for small, but big-2026-01-31 answered") == 1

"""Whole matches with `conversation` and `tools`, against a test double that refuses wrongly returned turns."""

import itertools
import json
import sys
from dataclasses import replace

import pytest

import agent_eval
from agent_eval.records.files import write_trajectory
from octathlon import load
from octathlon import play as play_match
from utils.loopback import CUT_OFF, HANG, REFUSAL, Loopback, Say, thinking

APIS = {"anthropic": "claude-sonnet-5-5", "openai-responses": "gpt-6-luna", "deepseek": "deepseek-flash"}
OPTIONS = {"chat": {"conversation": True}, "tools": {"tools": True}, "both": {"conversation": True, "tools": True}}
SHORT = "dominion --set max_turns=6"
PAID = {"price": {"input": 1, "output": 1}, "max_tokens": 200}


def model(octathlon, server, name="both", provider="anthropic", **keys):
    keys = {"provider": provider, "model_name": APIS.get(provider, "gpt-6-luna"), "api_key": "unused", **keys}
    return octathlon.model(name, server, **OPTIONS[name], **keys)


def erratic(request):
    """Every kind of bad reply, and now and then three in a row."""
    bad = [CUT_OFF, REFUSAL, Say("", reasoning="Only this."), Say("", calls=[("move", "{")], reasoning="Hm.")]
    bad += [Say("Hm.", calls=[("peek", "{}"), ("log", "[]")]), Say(" ", output_tokens=1)]
    draw = request.number % 11
    return bad[draw] if draw < len(bad) else thinking(request)


@pytest.mark.parametrize("provider", APIS)
def test_no_bad_reply_makes_a_later_request_one_that_is_refused(octathlon, provider):
    with Loopback(erratic) as server:
        for name in OPTIONS:
            model(octathlon, server, name, provider, **({} if name == "tools" else {"conversation_length": 10_000}))
        octathlon("play dominion --players chat tools both --set players=3 max_turns=8")
    assert server.objections == []
    [match] = octathlon.matches()
    assert len({seat.entrant.fingerprint for seat in match.summary.seats}) == 3
    assert sum(seat.usage.fallbacks for seat in match.summary.seats)
    assert {"cut_off", "refused", "unreadable", "illegal"} <= set(load("output").calls.fault)
    octathlon("verify --strict")


@pytest.mark.parametrize(
    ("provider", "name"), [("anthropic", "both"), ("openai-responses", "both"), ("openai", "chat")]
)
def test_a_conversation_grows_only_at_its_end_and_is_cached(octathlon, provider, name):
    with Loopback(thinking, caching=True) as server:
        model(octathlon, server, name, provider)
        octathlon(f"play dominion --set max_turns=12 --players {name} bot")
    prompts = [request.prompt for request in server.requests]
    assert all(later.startswith(earlier) for earlier, later in itertools.pairwise(prompts))
    calls = load("output").calls
    assert calls.cached_tokens.sum() > 0.8 * calls.input_tokens.sum()
    assert [[m["content"] for m in sent if m["role"] == "user"] for sent in calls.messages] == [
        list(filter(None, request.said_by("user"))) for request in server.requests
    ]


def test_each_event_is_told_once(octathlon):
    with Loopback() as server:
        model(octathlon, server, "chat", history=1000)
        octathlon(f"play {SHORT} --players chat bot")
    [match] = octathlon.matches()
    [seat] = {step.seat for step in match.steps if step.calls}
    log = [line for frame in match.frames for line in frame.seat_events.get(str(seat), frame.events)]
    told = [line for text in server.requests[-1].said_by("user") for line in text.splitlines() if line in log]
    assert len(told) > 5 and told == log[: len(told)]


def test_a_long_conversation_is_summed_up_and_its_record_grows_linearly(octathlon):
    with Loopback(thinking) as server:
        model(octathlon, server, conversation_length=15_000)
        octathlon("play dominion --set max_turns=16 --players both bot --output short")
        bounded, server.requests = server.requests, []
        model(octathlon, server, conversation_length=10**7)
        octathlon("play dominion --set max_turns=16 --players both bot --output long")
    assert max(len(request.prompt) - len(request.system) for request in bounded) < 16_000
    calls = load("short").calls
    summaries = calls.index[calls.purpose == "summary"]
    assert len(summaries) > 1
    for number in summaries:
        [opening] = bounded[number + 1].said_by("user")
        assert "> A test double summed this up." in opening
    assert "sums up its conversation" in octathlon("replay short").out
    octathlon("verify short --strict")
    [match] = octathlon.matches("long")
    stored = sum(len(message.text) for step in match.steps for call in step.calls for message in call.messages)
    assert stored < len(server.requests[-1].prompt) < sum(len(request.prompt) for request in server.requests) / 8


def test_no_seat_gets_anothers_reasoning_or_calls(octathlon):
    def marked(request):
        return replace(thinking(request), reasoning=f"secret-{request.number}-")

    with Loopback(marked) as server:
        model(octathlon, server)
        octathlon("play werewolf --players both --set max_rounds=1")
    calls = load("output").calls
    seat_of = dict(zip(calls.reasoning, calls.seat, strict=True))
    seen = [{seat for thought, seat in seat_of.items() if thought in json.dumps(r.body)} for r in server.requests]
    assert len(set(seat_of.values())) > 4 and any(seen)
    for request, seats in zip(server.requests, seen, strict=True):
        assert seats <= {seat_of[f"secret-{request.number}-"]}


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_kill_and_a_resume_repeat_no_saved_call(octathlon):
    """All three APIs share the match, and it is killed while a look-up's result is on its way."""
    command = "play dominion --players chat tools both --set players=3 max_turns=8 --budget-usd 50"
    with Loopback(thinking) as server:
        for name, provider in zip(OPTIONS, reversed(APIS), strict=True):
            model(
                octathlon, server, name, provider, **PAID, **({} if name == "tools" else {"conversation_length": 10**4})
            )
        octathlon(f"{command} --output clean")
        clean, server.requests = [request.body for request in server.requests], []
        last = max(n for n, body in enumerate(clean) if "Look-ups left" in json.dumps(body.get("messages", [0])[-1]))
        server.respond = lambda request: HANG if len(server.requests) > last else thinking(request)
        with octathlon.start(f"{command} --workers 2") as run:
            octathlon.wait_for(lambda: len(server.requests) > last, run)
            run.kill()
        server.respond = thinking
        octathlon(command)
    assert last > len(clean) / 2 and server.objections == []
    assert [request.body for request in server.requests] == [*clean[: last + 1], *clean[last:]]
    assert octathlon.results() == octathlon.results("clean")


def test_every_call_is_priced_estimated_and_capped(octathlon):
    with Loopback(thinking) as server:
        for name in OPTIONS:
            config = model(octathlon, server, name, **PAID)
            match = {"settings": {"max_turns": 12}, "output": name}
            estimate = play_match("dominion", [str(config), "bot"], dry_run=True, **match)
            before = server.billed.dollars(1, 1)
            cost = play_match("dominion", [str(config), "bot"], **match).matches.cost_usd.sum()
            assert cost == pytest.approx(server.billed.dollars(1, 1) - before)
            assert cost / 2 < estimate.cost_usd < cost * 4
        before = server.billed.dollars(1, 1)
        octathlon(f"play dominion --set max_turns=12 --players both bot --budget-usd {cost / 2}", status=None)
        assert 0 < server.billed.dollars(1, 1) - before <= cost / 2


def test_calls_are_shown_exported_and_verified(octathlon):
    with Loopback(thinking) as server:
        model(octathlon, server, provider="deepseek")
        octathlon(f"play {SHORT} --players both bot")
    assert 'looks up: log({"lines": 3})' in octathlon("replay output").out
    shown = octathlon("replay output --prompts").out
    assert shown.count("[tools]") == 1 and "Look-ups left for this decision: 1." in shown

    octathlon("export output --format conversations --to chats.jsonl")
    [row] = map(json.loads, (octathlon.folder / "chats.jsonl").read_text().splitlines())
    sent = [{k: v or "" for k, v in turn.items() if k != "reasoning_content"} for turn in server.requests[-1].turns]
    assert (json.loads(row["messages"])[:-1], row["calls"]) == (sent, len(server.requests))
    assert json.loads(row["tools"]) == server.requests[-1].body["tools"]
    octathlon("export output --format sft --player both --to sft.jsonl")
    for line in (octathlon.folder / "sft.jsonl").read_text().splitlines():
        assert "answer" not in json.loads(json.loads(line)["messages"][-1]["content"])

    [path] = (octathlon.folder / "output").rglob("*.json")
    match = agent_eval.read_trajectory(path)
    result = next(m for sent in agent_eval.requests(match) for m in sent.messages if "Look-ups left" in m.text)
    result.text = "The other hand holds five Estates."
    write_trajectory(path, match)
    assert "messages" in octathlon("verify", status=1).err


@pytest.mark.parametrize("provider", APIS)
def test_structured_output_holds_the_move_to_its_form(octathlon, provider):
    with Loopback() as server:
        model(octathlon, server, "tools", provider, structured_output=True, vision=True, system_message=False)
        octathlon("play dominion --set max_turns=2 --players tools bot")
    for request in server.requests:
        assert request.schema is None and "move" in request.tools["move"]["properties"]["answer"]["properties"]
    assert load("output").matches.invalid_replies.sum() == 0


def test_an_advisor_and_a_custom_agent_take_these_options(octathlon):
    from tests.command_line import ROOT

    with Loopback(thinking) as server:
        model(octathlon, server, "tools", advisor=2)
        octathlon("play diplomacy --players tools bot bot bot bot bot bot --set max_years=1 press_rounds=0")
        model(octathlon, server, "both", agent=f"{ROOT / 'examples/planner/planner.py'}:Planner", memory=True)
        octathlon(f"play {SHORT} --players both bot")
    assert server.objections == []
    assert {"advice", "plan", "move", "notes"} <= set(load("output").calls.purpose)
    octathlon("verify --strict")

"""A user's agent that sends calls itself, or has several in flight together."""

import json
import re

import pytest

import octathlon as api
from utils.loopback import BAD_KEY, SERVER_ERROR, Loopback, error, play

AGENTS = """
import asyncio
from dataclasses import replace

import openai

from agent_manager import LLMAgent, Reply, continued


class Unreported(LLMAgent):
    def __init__(self, model, options, url, stated=None):
        super().__init__(model, options)
        self.url, self.stated = url, stated or {}

    async def send(self, request):
        messages = [{"role": "user", "content": request.system + request.messages[0].text}]
        async with openai.AsyncOpenAI(base_url=self.url, api_key="unused", max_retries=0) as sdk:
            answer = await sdk.chat.completions.create(model="own", messages=messages, max_tokens=100)
        counts = {"input_tokens": answer.usage.prompt_tokens, "output_tokens": answer.usage.completion_tokens}
        return Reply(answer.choices[0].message.content, model=answer.model, **counts | self.stated)

    async def decide(self, seat, decision):
        return self.read(decision, (await self.send(self.request(seat, decision))).text).answer


class Reported(Unreported):
    async def decide(self, seat, decision):
        try:
            exchange = await self.model.ask_through(self.send, self.request(seat, decision), "own")
        except openai.InternalServerError:
            return await self.decide(seat, decision)
        return self.read(decision, exchange.reply.text).answer


class Branching(LLMAgent):
    def __init__(self, model, options, plan):
        super().__init__(model, options)
        self.plan = plan

    async def decide(self, seat, decision):
        async def carry_out(part):
            if isinstance(part, dict):
                await asyncio.gather(*map(carry_out, part["together"]))
            elif isinstance(part, list):
                for step in part:
                    await carry_out(step)
            else:
                await self.model.ask(continued(self.request(seat, decision), "", f"Call {part}."))

        await carry_out(self.plan)
        return ["run", "run"]
"""
PRICED = {"price": {"input": 100, "output": 400}, "max_tokens": 100}
COMMAND = "play tricks --players m bot --set cards=6"


@pytest.fixture
def server(octathlon):
    octathlon.write("configs/llm_configs/agents.py", AGENTS)
    with Loopback() as server:
        yield server


def own(octathlon, server, agent="Reported", **stated):
    octathlon.model("m", server, agent=f"agents.py:{agent}", agent_args={"url": server.url, "stated": stated}, **PRICED)


def test_an_agent_that_records_no_call_is_warned_of_once(octathlon, server):
    own(octathlon, server, "Unreported")
    assert octathlon(f"{COMMAND} --matches 2").err.count("no recorded call") == 1


def test_its_own_calls_are_capped_priced_recorded_and_never_repeated(octathlon, server):
    own(octathlon, server)
    octathlon(f"{COMMAND} --budget-usd 0.2", status=1)
    assert 0 < server.billed.dollars(100, 400) <= 0.2
    assert octathlon(COMMAND).err == "warning: m: you asked for m, but own answered.\n"
    (match,) = octathlon.matches()
    usage = match.summary.seats[0].usage
    assert (usage.calls, server.billed.calls, usage.answered_by) == (5, 5, ["agent/own"])
    assert usage.cost_usd == pytest.approx(server.billed.dollars(100, 400))
    assert {(call.purpose, call.latency > 0) for step in match.steps for call in step.calls} == {("own", True)}
    octathlon("verify")


def test_a_cost_beyond_the_worst_case_counts_and_is_set_aside_from_then_on(octathlon, server):
    own(octathlon, server, cost_usd=2.0)
    ran = octathlon(f"{COMMAND} --budget-usd 5", status=1)
    assert server.billed.calls == 2
    assert "more than was set aside" in ran.err and "Spent at most $4.00" in ran.out
    assert "you asked for" not in ran.err


def test_an_error_in_its_own_call_reaches_the_agent_and_counts_at_its_worst_case(octathlon, server):
    own(octathlon, server)
    server.respond = lambda request: SERVER_ERROR if request.number == 1 else play(request)
    octathlon(COMMAND)
    assert 0.04 < octathlon.matches()[0].summary.lost_usd < 0.3
    server.respond = lambda request: error(400, "No.")
    assert "BadRequestError" in octathlon(f"{COMMAND} --seed 1", status=1).err


@pytest.mark.parametrize("stated", [{"cost_usd": -1}, {"cost_usd": "nan"}, {"output_tokens": None}], ids=str)
def test_usage_that_cannot_be_true_stops_the_match(octathlon, server, stated):
    own(octathlon, server, **stated)
    assert next(iter(stated)) in octathlon(COMMAND, status=1).err


def together(*parts):
    return {"together": list(parts)}


RACE = "play race --players m@0.1s bot --set asynch_mode=true"
PLANS = [
    (["a", "b", "c"], 3),
    (together("a", "b", "c"), 1),
    (["a", together("b", "c"), together("d", "e"), "f"], 4),
    (together(["a", "b"], ["slow", "d", "e"]), 3),
    (together(["slow", "b"], ["c", "d", "e"]), 3),
    (together(["slow", together("b", "c")], "d"), 2),
]


def branching(octathlon, server, plan):
    octathlon.model("m", server, agent="agents.py:Branching", agent_args={"plan": plan})
    server.latency = lambda request: 0.03 * ("Call slow" in request.prompt)
    server.respond = lambda request: "ok"


def thinking_times(octathlon, output="output"):
    return [step.latency for step in octathlon.matches(output)[0].steps if step.calls]


@pytest.mark.parametrize(("plan", "longest_chain"), PLANS, ids=lambda value: re.sub(r"\W+", "-", str(value)))
def test_calls_in_flight_together_take_as_long_as_their_longest_chain(octathlon, server, plan, longest_chain):
    branching(octathlon, server, plan)
    octathlon(f"{RACE} --output whole")
    assert set(thinking_times(octathlon, "whole")) == {round(0.1 * longest_chain, 1)}
    paid, answered = server.billed.calls, 0
    while not list(octathlon.folder.glob("output/**/*.json")):
        answered += 2
        server.respond = lambda request, last=paid + answered: "ok" if server.billed.calls < last else BAD_KEY
        octathlon(RACE, status=None)
    assert octathlon.rows() == octathlon.rows("whole")
    assert thinking_times(octathlon) == thinking_times(octathlon, "whole")
    assert server.billed.calls == 2 * paid
    octathlon("verify")


def test_measured_latencies_of_calls_made_together_are_not_summed(octathlon, server):
    branching(octathlon, server, together("a", "slow", "c"))
    octathlon("play tricks --players m bot")
    for step in (step for step in octathlon.matches()[0].steps if step.calls):
        assert step.latency == pytest.approx(max(call.latency for call in step.calls), abs=1e-6)


def test_a_journal_without_start_times_resumes_as_it_was_played(octathlon, server):
    """Its calls were summed, as those of an agent that makes them in turn still are."""
    branching(octathlon, server, ["a", "b", "c"])
    server.respond = lambda request: "ok" if request.number < 6 else BAD_KEY
    octathlon(f"{RACE} --output summed", status=1)
    branching(octathlon, server, together("a", "b", "c"))
    server.respond = lambda request: BAD_KEY if server.billed.calls > 6 else "ok"
    octathlon(RACE, status=1)
    lines = map(json.loads, next(octathlon.folder.glob("summed/**/*.journal")).read_text().split("\n")[1:])
    text = "\n".join(json.dumps({key: value for key, value in line.items() if key != "start"}) for line in lines)
    next(octathlon.folder.glob("output/**/*.journal")).write_text(text)
    server.respond = lambda request: "ok"
    assert "another way" not in octathlon(RACE).err
    assert thinking_times(octathlon)[:3] == [0.3, 0.3, 0.1]


def test_progress_has_one_line_for_a_model_under_several_latencies(octathlon, server):
    timed = [{"game": "race", "seeds": 1, "settings": {"asynch_mode": True}, "latency": t} for t in (0.2, 0.4)]
    octathlon.write(
        "toy.yaml", {"name": "toy", "opponents": ["bot"], "scenes": [{"game": "tricks", "seeds": 1}, *timed]}
    )
    octathlon.model("m", server)
    events = []
    api.run(suite="toy.yaml", players=["m"], on_event=events.append)
    (line,) = [event for event in events if isinstance(event, api.Progress)][-1].models
    assert (line.label, line.usage.calls) == ("m", server.billed.calls)

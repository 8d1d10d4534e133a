"""A model's turn goes back as each vendor wants it, and the test double refuses it if it does not."""

import copy
import json
from dataclasses import replace

import pytest

from agent_manager import Message, Request, SetupFault, Tool, ToolCall
from utils.loopback import Events, Say, error
from utils.loopback.history import objection

VENDORS = {
    "anthropic": "claude-sonnet-5-5",
    "openai-responses": "gpt-6-luna",
    "openai": "gpt-6-luna",
    "gemini": "gemini-3.8-flash",
    "deepseek": "deepseek-flash",
    "openrouter": "anthropic/claude-sonnet-5.5",
    "mistral": "mistral-large-4",
}
LOOK = Tool("look", "Look.", {"type": "object", "properties": {"at": {"type": "string"}}})
FIRST = Request("Rules.", (Message("user", "Your move."),), tools=(LOOK,), ongoing=True)
CALLS = [("look", '{"at": "the whole of the board, \\u00e9"}'), ("look", "{}")]
SAID = Say("", reasoning="A private thought that is long enough for several events.", calls=CALLS)


def after(reply):
    turn = Message("assistant", reply.text, None, reply.tool_calls, reply.reasoning_state)
    results = [Message("tool", "Seen.", call_id=call.id) for call in reply.tool_calls]
    return replace(FIRST, messages=(*FIRST.messages, turn, *results, Message("user", "Again.")))


@pytest.fixture
def second_request(ask, server):
    def send(provider, **settings):
        settings |= {"model_name": VENDORS[provider]}
        reply = ask(provider, answer=SAID, request=FIRST, **settings)
        assert [(call.name, call.parsed()) for call in reply.tool_calls] == [(n, json.loads(a)) for n, a in CALLS]
        ask(provider, answer="Done.", request=after(reply), **settings)
        return server.requests[-1]

    return send


@pytest.mark.parametrize("provider", VENDORS)
def test_a_turn_goes_back_alike_whether_or_not_it_was_streamed(second_request, provider):
    streamed, whole = second_request(provider, stream=True), second_request(provider, stream=False)
    assert streamed.turns == whole.turns
    assert SAID.reasoning in json.dumps(whole.turns)
    assert whole.tools == {"look": LOOK.parameters}


@pytest.mark.parametrize(
    ("provider", "spoil"),
    [
        ("anthropic", lambda turns: turns[1]["content"].pop(0)),
        ("anthropic", lambda turns: turns[1]["content"][0].update(thinking="Another thought.")),
        ("anthropic", lambda turns: turns[1]["content"][0].pop("signature")),
        ("anthropic", lambda turns: turns[0].update(content="An edited question.")),
        ("anthropic", lambda turns: turns[1]["content"].append({"type": "text", "text": ""})),
        ("anthropic", lambda turns: turns[2]["content"].pop(0)),
        ("anthropic", lambda turns: turns[2]["content"].reverse()),
        ("anthropic", lambda turns: turns[2]["content"][0].update(tool_use_id="other")),
        ("openai-responses", lambda turns: turns.pop(2)),
        ("openai-responses", lambda turns: turns[2].pop("encrypted_content")),
        ("openai-responses", lambda turns: turns[2].update(encrypted_content="other")),
        ("openai-responses", lambda turns: turns.__delitem__(slice(3, 7))),
        ("openai-responses", lambda turns: turns.pop(5)),
        ("openai-responses", lambda turns: turns[5].update(call_id="other")),
        ("openai", lambda turns: turns.pop(3)),
        ("openai", lambda turns: turns.pop(2)),
        ("openai", lambda turns: turns.insert(3, turns.pop())),
        ("openai", lambda turns: turns[2]["tool_calls"][0]["function"].update(arguments="{")),
        ("gemini", lambda turns: turns[2]["tool_calls"][0].pop("extra_content")),
        ("deepseek", lambda turns: turns[2].pop("reasoning_content")),
        ("openrouter", lambda turns: turns[2].pop("reasoning_details")),
        ("openrouter", lambda turns: turns[2]["reasoning_details"][0].update(text="Another thought.")),
        ("mistral", lambda turns: turns.pop(-2)),
    ],
)
def test_the_test_double_refuses_a_turn_that_comes_back_wrong(second_request, provider, spoil):
    request = copy.deepcopy(second_request(provider))
    assert objection(request) is None
    spoil(request.turns)
    assert objection(request)


def test_an_objection_is_a_400(ask):
    reply = ask("anthropic", answer=SAID, request=FIRST)
    with pytest.raises(SetupFault, match=r"HTTP 400.*signature"):
        ask("anthropic", request=replace(after(reply), system="Other rules."))


@pytest.mark.parametrize("provider", ["anthropic", "openai-responses", "openai"])
@pytest.mark.parametrize("source", ["anthropic", "deepseek"])
def test_reasoning_goes_to_no_other_model(ask, server, source, provider):
    reply = ask(source, answer=replace(SAID, text="Aloud."), request=FIRST, model_name="one")
    renamed = tuple(replace(call, id=f"call{n}") for n, call in enumerate(reply.tool_calls))
    ask(provider, answer="Done.", request=after(replace(reply, tool_calls=renamed)), model_name="another")
    sent = json.dumps(server.requests[-1].body)
    assert "Aloud." in sent and "whole of the board" in sent and "private" not in sent


@pytest.mark.parametrize("provider", ["anthropic", "openai-responses", "openai"])
def test_broken_arguments_do_not_spoil_later_requests(ask, server, provider):
    reply = ask(provider, answer=Say("", calls=[("look", '{"at": "the')]), request=FIRST)
    ask(provider, answer="Done.", request=after(reply))
    assert '"the' not in json.dumps(server.requests[-1].body)


def test_streamed_calls_are_told_apart_without_an_index_or_an_id(ask):
    parts = [{"function": {"name": "look", "arguments": '{"at":'}}, {"function": {"arguments": '"a"}'}}]
    deltas = [{"tool_calls": [part]} for part in [*parts, {"function": {"name": "look", "arguments": {"at": "b"}}}]]
    events = [{"choices": [{"delta": delta}]} for delta in [*deltas, {"extra_content": {"google": "signed"}}]]
    reply = ask("gemini", answer=Events([*events, {"choices": [{"finish_reason": "stop"}]}, "[DONE]"]), request=FIRST)
    assert reply.tool_calls == (
        ToolCall("call00000", "look", '{"at":"a"}'),
        ToolCall("call00001", "look", '{"at": "b"}'),
    )
    assert json.loads(reply.reasoning_state)[1]["tool_calls"][0]["extra_content"] == {"google": "signed"}


def test_a_key_that_is_echoed_in_a_call_or_a_thought_is_hidden(ask):
    key = "made-up-key-0123456789"
    reply = ask(answer=Say("", reasoning=key, calls=[("look", json.dumps({"at": key}))]), request=FIRST)
    assert key not in repr(reply)


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("Function tools with reasoning_effort are not supported in chat. Use /v1/responses.", "openai-responses"),
        ("some-model does not support tools", "drop `tools`"),
        ('"auto" tool choice requires --enable-auto-tool-choice', "drop `tools`"),
    ],
)
def test_refused_tools_come_with_a_fix(ask, said, advice):
    with pytest.raises(SetupFault, match=advice):
        ask(answer=error(400, said), request=FIRST, reasoning_effort="low")

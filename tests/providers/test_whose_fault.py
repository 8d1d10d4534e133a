"""Vendors' odd ways of reporting things, each put on the right side. The wording follows users' reports."""

import pytest

from agent_manager.calls import Message, ProviderFault, Request, SetupFault
from utils.loopback import Raw, Say, error

PRICE = {"input": 1, "output": 1}
FORM = Request("Rules.", (Message("user", "Go."),), {"type": "object", "properties": {}})
COUNTS = {"prompt_tokens": 9, "completion_tokens": 5}
NO_OUTPUT = {"prompt_tokens": 9, "completion_tokens": 0}


def chat(content, finish, usage=COUNTS, choice=(), **message):
    first = {"message": {"content": content, **message}, "finish_reason": finish, **dict(choice)}
    return Raw(200, {"choices": [first], "usage": usage})


@pytest.mark.parametrize(
    "answer",
    [
        chat('{"move": 3}', "stop", choice={"error": {"code": 502, "message": "The host dropped out."}}),
        chat('{"move": 3}', None, choice={"error": {"code": 400, "message": "The host dropped out."}}),
        chat('{"explanation": "I', None),
        chat('{"explanation": "I', "network_error"),
        chat("I have thought about each of these options at some length, and the one that I would buy is Sil", None),
        chat('{"move": 3}', None, usage=None),
        chat('{"move": 3}', "other", usage=None),
        chat("", None),
        chat("", "stop", NO_OUTPUT),
        chat("", "length", NO_OUTPUT),
        chat('{"mo', None, choice={"error": {"code": 400, "message": "The stream closed."}}),
        error(200, "The filter is down.", "server_error", code="content_filter_error"),
        chat(" \n", "stop", usage=None),
        error(404, "Provider returned error", code=404, metadata={"raw": "model not found", "provider_name": "Acme"}),
    ],
)
def test_the_providers_slips_are_never_replies(ask, answer):
    with pytest.raises(ProviderFault):
        ask("openrouter", answer=answer)


@pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic"])
@pytest.mark.parametrize("stream", [True, False])
def test_an_empty_reply_is_the_players_only_if_a_token_was_made(ask, provider, stream):
    unmade, made = ask(provider, answer=lambda r: Say("", output_tokens=r.number), stream=stream, times=2)
    assert isinstance(unmade, ProviderFault)
    assert (made.text, made.stop) == ("", "complete")


@pytest.mark.parametrize("text", ['{"move": 3}', "3", "Buy Silver"])
def test_a_whole_reply_with_its_counts_needs_no_finish_reason(ask, text):
    assert ask(answer=chat(text, None)).text == text


@pytest.mark.parametrize(
    ("provider", "answer", "stop", "cost"),
    [
        ("openai", error(400, "Unfinished, because max_tokens or model output limit was reached."), "cut_off", None),
        ("openrouter", error(403, "Your input was flagged.", metadata={"reasons": ["violence"]}), "refused", 0),
        ("anthropic", error(400, "Output blocked by content filtering policy"), "refused", None),
        ("deepseek", error(400, "Content Exists Risk"), "refused", 0),
        ("azure", error(400, "Filtered.", code="content_filter"), "refused", 0),
        ("openai", error(400, "Flagged.", code="cyber_policy"), "refused", None),
        ("openrouter", error(400, "Failed.", metadata={"raw": "Against our content management policy"}), "refused", 0),
        ("compatible", error(400, "Bad JSON.", code="json_validate_failed", failed_generation="{"), "complete", None),
    ],
)
def test_an_error_that_says_how_a_reply_ended_is_that_reply(ask, server, provider, answer, stop, cost):
    reply = ask(provider, answer=answer, request=FORM, price=PRICE)
    assert (reply.text, reply.stop, reply.cost_usd, reply.dropped) == ("", stop, cost, ())
    assert len(server.requests) == 1


def said(text, phase=None):
    return {"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]}


@pytest.mark.parametrize(
    "extra",
    [
        {"status": None, "output": [said('{"explanation": "I')]},
        {"status": "incomplete", "incomplete_details": {"reason": "reasoning_deadline_exceeded"}},
    ],
)
def test_a_response_that_the_provider_broke_off_is_never_a_reply(ask, extra):
    with pytest.raises(ProviderFault):
        ask("openai-responses", answer=Say("", extra=extra), stream=False)


def test_commentary_is_reasoning_unless_it_is_all_that_was_said(ask):
    draft, final = said('{"move": 4}', "commentary"), said('{"move": 3}', "final_answer")
    reply = ask("openai-responses", answer=Say("", extra={"output": [draft, final]}))
    assert (reply.text, reply.reasoning) == ('{"move": 3}', '{"move": 4}')
    assert ask("openai-responses", answer=Say("", extra={"output": [draft]})).text == '{"move": 4}'


def test_a_refused_setting_named_after_moderation_is_no_refusal_by_the_model(ask):
    with pytest.raises(SetupFault):
        ask(answer=error(400, "Unknown parameter: 'moderation'.", param="moderation"))


def test_a_bare_invalid_argument_is_tried_once_without_the_schema(ask, server):
    bare = Raw(400, [{"error": {"code": 400, "message": "Request contains an invalid argument."}}])
    assert ask("gemini", answer=lambda r: bare if r.schema else "1", request=FORM).dropped == ("structured_output",)
    with pytest.raises(SetupFault, match="request was refused"):
        ask("gemini", answer=bare, request=FORM)
    assert [bool(request.schema) for request in server.requests] == [True, False] * 2


@pytest.mark.parametrize("stream", [True, False])
def test_an_answer_filed_as_reasoning_under_a_schema_is_the_answer(ask, stream):
    reply = ask("lmstudio", answer=Say("", reasoning='{"move": 3}'), request=FORM, stream=stream)
    assert (reply.text, reply.reasoning) == ('{"move": 3}', "")


def test_other_reasoning_is_never_the_answer(ask):
    assert ask("lmstudio", answer=Say("", reasoning='Perhaps {"move": 3}'), request=FORM).text == ""
    assert ask("lmstudio", answer=Say("", reasoning='{"move": 3}')).text == ""
    assert ask("lmstudio", answer=Say("4", reasoning='{"move": 3}'), request=FORM).text == "4"


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Developer instruction is not enabled for models/gemma"),
        error(400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
        error(500, "System role not supported"),
    ],
)
def test_a_model_that_takes_no_system_message_gets_advice_that_works(ask, server, refusal):
    server.respond = lambda request: refusal if request.system else "1"
    with pytest.raises(SetupFault, match="Set `system_message: false`"):
        ask()
    assert ask(system_message=False).text == "1"
    assert server.requests[-1].said_by("user") == ["Rules.\n\nYour move."]


def test_no_effort_is_put_in_the_words_that_each_claude_takes(ask, server):
    def taking(kind):
        refusal = error(400, 'That "thinking.type" is not supported for this model.')
        return lambda request: "1" if request.body["thinking"]["type"] == kind else refusal

    replies = ask("anthropic", answer=taking("between_tools"), reasoning_effort="none", times=2)
    assert [(reply.text, reply.dropped) for reply in replies] == [("1", ())] * 2
    assert [request.body["thinking"]["type"] for request in server.requests] == ["disabled", *["between_tools"] * 2]
    with pytest.raises(SetupFault, match=r"always thinks.*`low`"):
        ask("anthropic", answer=taking("adaptive"), reasoning_effort="none")


@pytest.mark.parametrize(
    ("model", "refusal", "said"),
    [
        ("gpt-5", error(404, "It does not exist.", code="model_not_found"), "was retired on 2026-12-11"),
        ("o3-2025-04-16", error(404, "It does not exist."), "was retired on 2026-12-11"),
        ("old", error(400, "The model `old` has been decommissioned."), "is retired"),
        ("gpt-5.99", error(404, "It does not exist."), "no such model"),
    ],
)
def test_a_retired_model_is_called_so(ask, model, refusal, said):
    with pytest.raises(SetupFault, match=said):
        ask(model_name=model, answer=refusal)

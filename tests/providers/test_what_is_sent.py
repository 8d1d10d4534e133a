import base64
from unittest.mock import ANY

import aiohttp
import pytest

from agent_manager.calls import Message, Request, SetupFault
from agent_manager.providers import PROVIDERS
from games import Decision, OneOf, SeveralOf
from games.form_text import schema
from utils.loopback import Raw

APIS = ["openai", "openai-responses", "anthropic"]
PLAIN = {"max_tokens": 50, "reasoning_effort": "low"}
TRANSLATED = {
    "openai": {"max_completion_tokens": 50, "reasoning_effort": "low"},
    "openai-responses": {"max_output_tokens": 50, "reasoning": {"effort": "low"}, "store": False},
    "anthropic": {
        "max_tokens": 50,
        "output_config": {"effort": "low"},
        "thinking": {"type": "adaptive", "display": "summarized"},
    },
    "openrouter": {"max_tokens": 50, "reasoning": {"effort": "low"}, "provider": {"require_parameters": True}},
    "deepseek": {**PLAIN, "thinking": {"type": "enabled"}},
    "llamacpp": {**PLAIN, "chat_template_kwargs": {"reasoning_effort": "low", "enable_thinking": True}},
}


TRANSLATED |= {"azure": TRANSLATED["openai"], "bedrock": TRANSLATED["anthropic"], "vertex": TRANSLATED["anthropic"]}


def parameters(server):
    return {
        k: v for k, v in server.requests[-1].body.items() if k not in ("messages", "input", "system", "instructions")
    }


def asking(*fields):
    return Request("Rules.", (Message("user", "Your move."),), schema(Decision(0, "Go.", fields)))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_settings_reach_each_provider_in_its_own_words(ask, server, provider):
    ask(provider, **PLAIN, temperature=0, top_p=0.9, extra_body={"top_k": 5})
    common = {"model": "some-model", "temperature": 0, "top_p": 0.9, "top_k": 5}
    if provider == "vertex":
        assert server.requests[0].model == common.pop("model")
        common["anthropic_version"] = ANY
    assert parameters(server) == common | TRANSLATED.get(provider, PLAIN)
    assert server.requests[0].prompt == "Rules.\nYour move."
    assert any("made-up-key-0123456789" in value for value in server.requests[0].headers.values())


def test_nothing_is_sent_that_the_user_did_not_set(ask, server):
    ask("openai", stream=False)
    assert parameters(server) == {"model": "some-model"}


@pytest.mark.parametrize("provider", APIS)
def test_the_sdk_adds_no_time_limit_to_ours_and_describes_no_machine(ask, server, monkeypatch, provider):
    honest, limits = aiohttp.ClientSession._request, []

    def noting(*args, **options):
        limits.append(options["timeout"])
        return honest(*args, **options)

    monkeypatch.setattr(aiohttp.ClientSession, "_request", noting)
    ask(provider)
    assert [(limit.total, limit.sock_read, limit.sock_connect) for limit in limits] == [(None, 600, 30)]
    headers = server.requests[0].headers
    assert [name for name in headers if name.startswith("x-stainless")] == ["x-stainless-retry-count"]
    assert (headers["content-type"], headers["accept-encoding"]) == ("application/json", "identity")


def test_extra_body_merges_into_nested_settings(ask, server):
    ask("openai-responses", reasoning_effort="high", extra_body={"reasoning": {"summary": "auto"}})
    assert parameters(server)["reasoning"] == {"effort": "high", "summary": "auto"}


@pytest.mark.parametrize("provider", ["anthropic", "deepseek"])
def test_no_effort_turns_thinking_off(ask, server, provider):
    ask(provider, reasoning_effort="none")
    assert parameters(server)["thinking"] == {"type": "disabled"}


def test_the_rules_are_marked_for_anthropics_cache(ask, server):
    ask("anthropic")
    ask("openrouter", model_name="anthropic/claude-sonnet-4.5", request=asking(OneOf(["a", "b"])))
    assert server.requests[1].schema is None
    marked = [{"type": "text", "text": "Rules.", "cache_control": {"type": "ephemeral"}}]
    assert server.requests[0].body["system"] == server.requests[1].body["messages"][0]["content"] == marked


def test_anthropic_never_gets_a_blank_turn(ask, server):
    ask(
        "anthropic", request=Request("", (Message("user", "Go."), Message("assistant", " "), Message("user", "Again.")))
    )
    assert server.requests[0].said_by("assistant") == ["(empty)"]
    assert "system" not in server.requests[0].body


def test_images_go_in_each_apis_shape(ask, server):
    for provider in APIS:
        ask(provider, request=Request("", (Message("user", "Look.", b"\x89PNG"),)))
    chat, responses, messages = (request.body for request in server.requests)
    data = base64.b64encode(b"\x89PNG").decode()
    assert chat["messages"][0]["content"][0]["image_url"] == {"url": f"data:image/png;base64,{data}"}
    assert responses["input"][0]["content"][0]["image_url"] == f"data:image/png;base64,{data}"
    assert messages["messages"][0]["content"][0]["source"] == {
        "type": "base64",
        "media_type": "image/png",
        "data": data,
    }


@pytest.mark.parametrize("provider", APIS)
def test_any_text_can_be_sent(ask, server, provider):
    ask(provider, request=Request("", (Message("user", "é 牌 \ud83d"),)))
    assert server.requests[0].said_by("user") == ["é 牌 \ud83d"]


@pytest.mark.parametrize("provider", APIS)
@pytest.mark.parametrize("mode", ["auto", True, False])
def test_when_a_schema_is_sent(ask, server, provider, mode):
    request = asking(OneOf(["a", "b"]))
    ask(provider, request=request, structured_output=mode)
    sent = mode is True or (mode == "auto" and provider != "anthropic")
    assert server.requests[0].schema == (request.schema if sent else None)


def test_deepseek_is_asked_for_plain_json(ask, server):
    ask("deepseek", request=asking(OneOf(["a", "b"])))
    assert parameters(server)["response_format"] == {"type": "json_object"}


def test_list_bounds_are_loosened_for_anthropic(ask, server):
    ask("anthropic", request=asking(SeveralOf(list("abc"), at_least=2, at_most=3)), structured_output=True)
    items = {"type": "integer", "enum": [1, 2, 3]}
    assert server.requests[0].schema["properties"]["move"] == {"type": "array", "items": items, "minItems": 1}


def test_too_many_options_become_a_range(ask, server):
    ask("openai", request=asking(*(OneOf([f"o{n}" for n in range(600)], name=name) for name in ("enum", "b"))))
    assert server.requests[0].schema["properties"]["enum"] == {"type": "integer", "minimum": 1, "maximum": 600}


@pytest.mark.parametrize("provider", [None, "ollama"])
def test_a_vendors_account_stays_away_from_other_hosts(ask, server, monkeypatch, provider):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nauthorization: Bearer private")
    ask(provider, api_key=None, model_name="gpt-4o")
    assert "private" not in str(server.requests[0].headers)


@pytest.mark.parametrize("provider", APIS)
def test_redirects_are_not_followed(ask, server, provider):
    with pytest.raises(SetupFault, match="redirects"):
        ask(provider, answer=Raw(307, "", {"Location": f"{server.url}/messages"}))
    assert len(server.requests) == 1

"""Whole matches against the loopback server's model of the documented cache rules."""

import pytest

from agent_manager.calls import Message, Request
from agent_manager.providers import ModelConfig
from octathlon import load
from utils.loopback import Loopback, error

MODELS = {"openai": "gpt-6-luna", "openai-responses": "gpt-6-luna", "anthropic": "claude-sonnet-5-5"}
FORM = Request("Rules. " * 700, (Message("user", "Reply as JSON."),), {"type": "object", "properties": {}})
PRICE = {"input": 4, "output": 0, "cached_input": 0.4}


def played(octathlon, provider, game, **keys):
    with Loopback(caching=True) as server:
        octathlon.model("m", server, provider=provider, model_name=MODELS[provider], api_key="unused", **keys)
        octathlon(f"play {game} --players m bot")
    results = load(octathlon.folder / "output")
    seat = results.matches.set_index("player").loc["m"]
    assert seat.cache_write_tokens == results.calls.cache_write_tokens.sum()
    return seat


@pytest.mark.parametrize(
    ("provider", "game", "keys"),
    [
        ("openai", "starcraft2", {}),
        ("openai-responses", "starcraft2", {}),
        ("anthropic", "starcraft2", {}),
        ("anthropic", "dominion", {}),
        ("openai", "dominion", {"hints": True}),  # The rules alone are under OpenAI's minimum.
    ],
)
def test_most_of_a_matchs_input_is_read_from_the_cache(octathlon, provider, game, keys):
    seat = played(octathlon, provider, game, **keys)
    assert seat.cached_tokens > seat.input_tokens / 2
    assert seat.cached_tokens == seat.cache_write_tokens * (seat.calls - 1)
    octathlon("verify")


def test_rules_too_short_for_the_cache_pay_no_premium(octathlon):
    seat = played(octathlon, "openai", "dominion --set max_turns=5")
    assert (seat.cached_tokens, seat.cache_write_tokens) == (0, 0)


@pytest.mark.parametrize("provider", MODELS)
def test_a_write_costs_its_premium_and_the_cap_allows_for_it(ask, provider):
    with Loopback(caching=True) as server:
        settings = {"model_name": MODELS[provider], "api_url": server.url, "price": PRICE}
        first, second = ask(provider, request=FORM, times=2, **settings)
    rules, rest = first.cache_write_tokens, first.input_tokens - first.cache_write_tokens
    assert (rules, second.cached_tokens, second.cache_write_tokens) == (1225, 1225, 0)
    assert (first.cost_usd, second.cost_usd) == pytest.approx([(rules * rate + rest * 4) / 1e6 for rate in (5, 0.4)])
    assert ModelConfig.read({"provider": provider, **settings}).cost(10**6, 0) == 5


@pytest.mark.parametrize(
    ("provider", "model", "marked"),
    [
        ("openai", "gpt-5.6-sol", True),
        ("openrouter", "openai/gpt-6.1-terra", True),
        ("azure", "gpt-6-luna", True),
        ("openai", "gpt-5.5", False),
        ("azure", "gpt-35-turbo", False),
        ("compatible", "gpt-6-luna", False),
    ],
)
def test_only_models_that_take_breakpoints_get_them_and_json_mode(ask, server, provider, model, marked):
    ask(provider, model_name=model, request=FORM)
    [request] = server.requests
    assert ("prompt_cache" in str(request.body)) is marked
    assert request.body["response_format"]["type"] == ("json_object" if marked else "json_schema")


@pytest.mark.parametrize("provider", ["openai", "openai-responses"])
def test_a_refused_breakpoint_is_dropped(ask, server, provider):
    refusal = error(400, "prompt_cache_breakpoint is not supported on this model")
    server.respond = lambda request: refusal if "prompt_cache" in str(request.body) else "1"
    assert ask(provider, model_name="gpt-6-luna", request=FORM).dropped == ("prompt_cache_breakpoint",)
    assert server.requests[0].prompt == server.requests[1].prompt


@pytest.mark.parametrize("provider", ["openai", "openai-responses"])
@pytest.mark.parametrize("prompt", ['Give your "move".', "Reply as JSON."])
def test_a_prompt_that_does_not_spell_out_its_schema_keeps_it(ask, server, provider, prompt):
    schema = {"type": "object", "properties": {"move": {"type": "integer"}}}
    ask(provider, model_name="gpt-6-luna", request=Request("Rules.", (Message("user", prompt),), schema))
    assert server.requests[0].schema == schema


@pytest.mark.parametrize("provider", ["openai", "openai-responses"])
def test_a_prompt_with_no_rules_to_mark_pays_no_premium(ask, provider):
    with Loopback(caching=True) as server:
        reply = ask(provider, model_name="gpt-6-luna", api_url=server.url, request=FORM, system_message=False)
    assert (reply.cache_write_tokens, server.requests[0].system) == (0, "")

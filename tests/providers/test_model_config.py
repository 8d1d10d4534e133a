import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from agent_manager.providers import ModelConfig
from agent_manager.providers.model_names import same_model
from games import InputError

ROOT = Path(__file__).parents[2]
KEY = "made-up-key-0123456789"


def config(model_name="gpt-4o", **settings):
    return ModelConfig.read({"model_name": model_name, **settings})


@pytest.mark.parametrize(
    ("name", "url", "provider"),
    [
        ("gpt-4o", None, "openai"),
        ("o3", None, "openai"),
        ("Claude-Opus-5", None, "anthropic"),
        ("gemini-2.5-pro", None, "gemini"),
        ("deepseek-flash", None, "deepseek"),
        ("deepseek-v4-pro", None, "deepseek"),
        ("grok-4.7", None, "xai"),
        ("grok-4.7", "https://api.x.ai/v1", "compatible"),
        ("openai/gpt-4o", None, "openrouter"),
        ("x", "https://API.deepseek.com/v1/chat/completions/", "deepseek"),
        ("gpt-4o", "https://api.openai.com.example.org/v1", "compatible"),
        ("gpt-4o", "http://api.openai.com/v1", "compatible"),
        ("a/b", "http://localhost:8000/v1", "compatible"),
    ],
)
def test_the_provider_is_inferred(name, url, provider):
    assert config(name, api_url=url).provider_name == provider


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model_name": "gpt-oss-20b"}, "Add `api_url`, or `provider`"),
        ({"provider": "antropic"}, "Did you mean 'anthropic'"),
        ({"provider": "compatible"}, "needs `api_url`"),
        ({"api_url": "localhost:8000"}, "needs a URL"),
        ({"api_url": f"https://me:{KEY}@example.org/v1"}, "no user, password or query"),
        ({"api_url": f"https://example.org/v1?key={KEY}"}, "no user, password or query"),
        ({"api_key_env": KEY}, "not the key itself"),
        ({"api_key": f"{KEY}\nmore"}, "Copy the key again"),
        ({"api_key": [KEY]}, "Copy the key again"),
        ({"extra_body": {"max_completion_tokens": 9}}, "Use `max_tokens`"),
        ({"extra_body": {"stream": True}}, "may not set stream"),
        ({"structured_output": "maybe"}, "auto, true or false"),
        ({"price": {"input": 1}}, "price.output"),
    ],
)
def test_bad_settings_get_the_fix_and_never_the_key(settings, message):
    with pytest.raises(InputError, match=message) as caught:
        config(**settings)
    assert KEY not in str(caught.value)


def test_settings_as_people_type_them():
    typed = config(" m ", Provider="LM Studio", api_url="", api_key="", reasoning_effort="High", extra_body=None)
    assert typed == config("m", provider="lmstudio", reasoning_effort="high")


def test_a_missing_key_names_its_variable():
    with pytest.raises(InputError, match="Set OPENAI_API_KEY"):
        config().resolved()


def test_a_resolved_config_needs_no_environment(monkeypatch):
    with monkeypatch.context() as here:
        here.setenv("OPENAI_API_KEY", f"{KEY}\r\n")
        here.setenv("OPENAI_BASE_URL", "https://gateway.example.org/v1/")
        sent = pickle.dumps(config().resolved())
    there = pickle.loads(sent).resolved()
    assert (there.api_url, there.api_key.get_secret_value()) == ("https://gateway.example.org/v1", KEY)
    assert there.identity() == config().identity()
    assert KEY not in f"{there} {there!r} {json.dumps(there.shareable())}"


def test_a_vendors_key_goes_elsewhere_only_by_choice(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    url = "https://example.org/v1"
    assert config(api_url=url).resolved().resolved().api_key is None
    assert config(api_url=url, provider="openai").resolved().api_key.get_secret_value() == KEY
    saved = config(api_url=url, provider="openai", api_key="its-own-key").resolved().shareable()
    with pytest.raises(InputError, match="OCTATHLON_API_KEY"):
        ModelConfig.read(saved).resolved()


def test_identity_holds_what_shapes_play_and_no_more():
    same = config(
        provider="openai",
        api_url="https://example.org",
        api_key=KEY,
        timeout=5,
        stream=False,
        idle_timeout=5,
        price={"input": 1, "output": 1},
    )
    assert same.identity() == config().identity() == {"provider": "openai", "model_name": "gpt-4o"}
    changes = {"temperature": 0, "top_p": 1, "max_tokens": 9, "reasoning_effort": "low", "structured_output": False}
    changes["system_message"] = False
    for name, value in (changes | {"extra_body": {"seed": 1}}).items():
        changed = config(**{name: value})
        assert changed.identity()[name] == value
        assert ModelConfig.read(changed.shareable()) == changed


def test_only_local_models_are_free():
    loopback = "http://127.0.0.1:9/v1"
    assert config(provider="ollama").cost(9, 9) == config("mine", api_url=loopback).cost(9, 9) == 0
    assert config("gpt-4o", api_url=loopback).cost(9, 9) > 0
    assert config("mine", provider="openai", api_url=loopback).cost(9, 9) is None
    assert not config("gpt-4o", api_url="https://example.org/v1").price_known()


def test_a_reservation_allows_for_anthropics_cache_writes():
    assert config("claude-x", price={"input": 4, "output": 10}).cost(10**6, 10**6) == 15


@pytest.mark.parametrize("path", sorted((ROOT / "configs/llm_configs").glob("*.yaml")), ids=lambda path: path.stem)
def test_example_configs_are_valid_and_hold_no_key(path):
    data = yaml.safe_load(path.read_text())
    if "extends" in data:
        data = yaml.safe_load(path.with_stem(data["extends"]).read_text()) | data
    assert ModelConfig.read({key: data[key] for key in data.keys() & ModelConfig.model_fields}).api_key is None


def test_importing_loads_no_sdk():
    heavy = {"openai", "anthropic", "genai_prices", "aiohttp"}
    code = f"import sys, agent_manager.providers; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


@pytest.mark.parametrize(
    "line",
    [
        "api_key:{key}\nmodel_name: gpt-6-luna",
        "model_name: gpt-6-luna\napi_key:{key}",
        "{{model_name: gpt-6-luna, api_key:{key}}}",
        "api_key:{key}",
        "model_name: gpt-6-luna\nprovider: {key}",
        "model_name: gpt-6-luna\n{key}: yes",
        "model_name: gpt-6-luna\nmax_tokens: {key}",
        "model_name: gpt-6-luna\nmax_tokens: 9\n  api_key:{key}",
        "model_name: {key}",
    ],
)
@pytest.mark.parametrize("key", ["sk-made-up-MadeUp0123456789", "MadeUp0123456789MadeUp0123456789"])
def test_a_key_typed_in_the_wrong_place_is_not_echoed(octathlon, line, key):
    octathlon.write("configs/llm_configs/m.yaml", line.format(key=key))
    said = octathlon("play dominion --players m bot", status=2).err
    assert "m.yaml" in said
    assert "MadeUp" not in said


@pytest.mark.parametrize(
    ("asked", "answered", "same"),
    [
        ("gpt-5.5", "gpt-5.5-2026-04-23", True),
        ("anthropic/claude-sonnet-4.5:nitro", "anthropic/claude-4.5-sonnet-20250929", True),
        ("anthropic.claude-haiku-4-5", "claude-haiku-4-5-20251001", True),
        ("mistral-large-latest", "mistral-large-2512", True),
        ("gemini-3.8-flash", "models/gemini-3.8-flash", True),
        ("gpt-4o", "gpt-4o-mini", False),
        ("gpt-4o-2024-08-06", "gpt-4o-2024-11-20", False),
        ("claude-sonnet-5", "claude-sonnet-5-5", False),
        ("qwen3:8b", "qwen3:14b", False),
        ("deepseek-chat", "deepseek-v4-flash", False),
        ("qwen/qwen3-32b", "qwen/qwen3-32b-04-28", True),
    ],
)
def test_names_that_mean_the_same_model(asked, answered, same):
    assert same_model(asked, answered) is same

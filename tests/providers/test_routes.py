"""Clouds and proxies. Every key is made up and given explicitly, and every call goes to a loopback server."""

import pytest

from agent_manager.providers import ModelConfig, catalog
from games import InputError
from utils.loopback import Loopback

KEY = "made-up-key-0123456789"


@pytest.mark.parametrize(
    ("provider", "typed", "path", "header"),
    [
        ("azure", "", "/openai/v1/chat/completions", {"api-key": KEY}),
        ("azure", "/openai/v1/", "/openai/v1/chat/completions", {"api-key": KEY}),
        ("azure", "/openai/deployments/d/chat/completions", "/openai/v1/chat/completions", {"api-key": KEY}),
        ("bedrock", "/anthropic", "/anthropic/v1/messages", {"authorization": f"Bearer {KEY}"}),
        (
            "vertex",
            "/v1/projects/p/locations/r",
            "/v1/projects/p/locations/r/publishers/anthropic/models/some-model:streamRawPredict",
            {"authorization": f"Bearer {KEY}"},
        ),
    ],
)
def test_a_cloud_gets_its_own_path_and_key_and_no_vendors(ask, server, monkeypatch, provider, typed, path, header):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "AZURE_OPENAI_AD_TOKEN"):
        monkeypatch.setenv(name, "private")
    for sdk in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{sdk}_CUSTOM_HEADERS", "X-Gateway: private")
    assert ask(provider, answer="1", api_url=server.url.removesuffix("/v1") + typed).text == "1"
    [request] = server.requests
    assert request.path == path
    assert {name: value for name, value in request.headers.items() if KEY in value} == header
    assert "private" not in str(request.headers)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"provider": "azure", "api_key": KEY}, "Set `api_url` in a config, or AZURE_OPENAI_ENDPOINT"),
        ({"provider": "bedrock", "api_url": "http://127.0.0.1:9"}, "Set AWS_BEARER_TOKEN_BEDROCK"),
        ({"provider": "vertex", "api_url": "http://127.0.0.1:9", "api_key": KEY}, "a project and a region"),
    ],
)
def test_a_cloud_that_lacks_something_says_so_before_any_call(settings, message):
    with pytest.raises(InputError, match=message):
        ModelConfig.read({"model_name": "m", **settings}).resolved()


@pytest.fixture
def remote(monkeypatch):
    """The loopback server counts as another machine."""
    monkeypatch.setattr(catalog, "is_loopback", lambda url: False)


@pytest.mark.parametrize("scheme", ["socks", "socks5h"])
def test_a_socks_proxy_is_one_clear_error(octathlon, server, monkeypatch, remote, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:private@{server.url.split('/')[2]}")
    octathlon.model("m", server)
    said = octathlon("play dominion --players m bot", status=2).err
    assert "ALL_PROXY names a SOCKS" in said
    assert "private" not in said
    assert not server.requests


def test_an_http_proxy_is_used_and_a_socks_one_beside_it_does_no_harm(ask, server, monkeypatch, remote):
    with Loopback(lambda request: "by proxy") as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", "socks"))
        assert ask(answer="direct").text == "by proxy"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert ask().text == "direct"


def test_a_proxy_that_turns_us_away_does_not_get_its_password_shown(ask, server, monkeypatch, remote):
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:private@{server.url.split('/')[2]}")
    [fault] = ask(api_url=server.url.replace("http", "https"), times=1)
    assert "cannot reach" in str(fault)
    assert "private" not in str(fault)


def test_a_server_on_this_machine_needs_no_proxy(ask, server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", server.url.replace("http", "socks"))
    assert ask(answer="1").text == "1"

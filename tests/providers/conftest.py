import asyncio
import os

import pytest

from agent_manager.calls import Message, Request
from agent_manager.providers import PROVIDERS, ModelConfig, connect
from utils.loopback import Loopback


@pytest.fixture(autouse=True)
def no_vendor_settings(monkeypatch):
    prefixes = tuple(p.key_env.partition("_")[0] + "_" for p in PROVIDERS.values() if p.key_env)
    for name in [name for name in os.environ if name.startswith(prefixes) or name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


@pytest.fixture
def ask(server):
    """Calls the loopback server through a real SDK. With `times`, one client's replies or faults in turn."""

    def ask(provider="openai", *, answer=None, request=None, times=None, **settings):
        if answer is not None:
            server.respond = answer if callable(answer) else lambda _: answer
        defaults = {"model_name": "some-model", "api_key": "made-up-key-0123456789", "api_url": server.url}
        if provider == "vertex":
            defaults["api_url"] += "/projects/some-project/locations/some-region"
        config = ModelConfig.read({**defaults, "provider": provider, **settings})
        request = request or Request("Rules.", (Message("user", "Your move."),))

        async def run():
            client = connect(config)
            try:
                if times is None:
                    return await client.complete(request)
                return [
                    (await asyncio.gather(client.complete(request), return_exceptions=True))[0] for _ in range(times)
                ]
            finally:
                await client.aclose()

        return asyncio.run(run())

    return ask

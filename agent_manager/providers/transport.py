"""One POST through the vendor's SDK. Importing this module is slow, so `connect` does it."""

import functools
import os
from collections.abc import AsyncIterator
from importlib import import_module
from typing import Any, cast

import aiohttp
import httpx2

from agent_manager.providers.bodies import Json
from agent_manager.providers.catalog import PROVIDERS
from agent_manager.providers.config import ModelConfig
from games._common.text import json_bytes

MAX_BODY_BYTES = 8 * 2**20
MAX_CONNECTIONS = 10_000
CONNECT_SECONDS = 30
_PATHS = {"chat": "/chat/completions", "responses": "/responses", "messages": "/v1/messages"}
_NO_KEY = "none"
# The empty ones are given because an SDK deep-copies the default of each option that is left out.
_OPTIONS = {"max_retries": 0, "timeout": httpx2.Timeout(None, connect=CONNECT_SECONDS), "headers": {}, "params": {}}
# They describe this machine, no provider needs them, and each costs CPU in four layers.
_PLATFORM_HEADERS = [
    f"X-Stainless-{name}" for name in ("Lang", "Package-Version", "OS", "Arch", "Runtime", "Runtime-Version", "Async")
]
# Loading the trusted certificates is most of the cost of a new client.
_tls = functools.cache(httpx2.create_ssl_context)


class Transport:
    def __init__(self, config: ModelConfig) -> None:
        provider = PROVIDERS[config.provider_name]
        # Given no key, an SDK would send the one in the environment.
        key = config.api_key.get_secret_value() if config.api_key else _NO_KEY
        vendor: Any = import_module("anthropic" if provider.api == "messages" else "openai")
        # The size limit counts bytes as they arrive, so they must not be compressed.
        headers = dict.fromkeys(_PLATFORM_HEADERS, vendor.Omit()) | {"Accept-Encoding": "identity"}
        if provider.api == "messages":
            client, url = vendor.AsyncAnthropic, config.url.removesuffix("/v1")
            headers["X-Stainless-Timeout"] = vendor.Omit()  # It would tell the server of a time limit of "None".
        else:
            client, url = vendor.AsyncOpenAI, config.url
            if provider.key_env != "OPENAI_API_KEY":
                headers = dict.fromkeys(_openai_account_headers(), vendor.Omit()) | headers
                headers["Authorization"] = f"Bearer {key}"
        http = vendor.DefaultAioHttpClient(
            limits=httpx2.Limits(max_connections=MAX_CONNECTIONS, max_keepalive_connections=MAX_CONNECTIONS),
            follow_redirects=False,
            verify=_tls(),
            event_hooks={"response": [_limit_body]},
        )
        http.headers.clear()  # The SDK's own replace them, at some cost, in every call.
        self._sdk = client(api_key=key, base_url=url, http_client=http, default_headers=headers)
        self._status_error = vendor.APIStatusError
        # Given a relative path, the SDK parses and joins the address anew for every call.
        self._url = str(self._sdk.base_url).rstrip("/") + _PATHS[provider.api]

    async def post(self, body: Json) -> httpx2.Response:
        """The response, whatever its status. Typed `create` costs more CPU and hides malformed bodies."""
        content = json_bytes(body)
        try:
            response = await self._sdk.post(self._url, cast_to=httpx2.Response, content=content, options=_OPTIONS)
        except self._status_error as error:
            response = error.response
        return cast(httpx2.Response, response)

    async def aclose(self) -> None:
        await self._sdk.close()


def never_sent(error: BaseException) -> bool:
    """Whether the connection failed before the server could have seen the request."""
    return any(isinstance(e, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError) for e in causes(error))


def causes(error: BaseException) -> list[BaseException]:
    return [error, *causes(error.__cause__)] if error.__cause__ else [error]


def _openai_account_headers() -> list[str]:
    """The SDK adds these from the environment, whichever host it calls."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    return ["OpenAI-Organization", "OpenAI-Project", *(line.partition(":")[0].strip() for line in lines if ":" in line)]


class _LimitedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_BODY_BYTES:
                raise httpx2.ReadError(f"the body is over the limit of {MAX_BODY_BYTES >> 20} MiB")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _limit_body(response: httpx2.Response) -> None:
    if response.headers.get("content-encoding", "identity") != "identity":
        raise httpx2.ReadError("the body is compressed, though we asked for it plain")
    if float(response.headers.get("content-length", "inf")) > MAX_BODY_BYTES:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _LimitedStream(response.stream)

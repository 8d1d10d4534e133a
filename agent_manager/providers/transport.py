"""One POST through the vendor's SDK. Importing this module is slow, so `connect` does it."""

import os
import re
from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

import aiohttp
import httpx2

from agent_manager.providers import streams
from agent_manager.providers.bodies import Json
from agent_manager.providers.catalog import PROVIDERS, vertex_address
from agent_manager.providers.config import ModelConfig
from agent_manager.providers.connections import EVENT_STREAM, MAX_BODY_BYTES, ConnectionPool, DirectClient
from games._common.text import json_bytes

_PATHS = {"chat": "/chat/completions", "responses": "/responses", "messages": "/v1/messages"}
_NO_KEY = "none"
# Azure's portal shows the address with or without these.
_AZURE_PATH = re.compile(r"(/openai(/deployments/[^/]+)?)?(/v1)?$")
# The empty ones are given because an SDK deep-copies the default of each option that is left out.
_OPTIONS = {"max_retries": 0, "timeout": httpx2.Timeout(None), "headers": {}, "params": {}}
# They describe this machine, no provider needs them, and each costs CPU in four layers.
_PLATFORM_HEADERS = [
    f"X-Stainless-{name}" for name in ("Lang", "Package-Version", "OS", "Arch", "Runtime", "Runtime-Version", "Async")
]


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes
    """For a stream, the body that the same reply would have had in one piece."""

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")


class Transport:
    def __init__(self, config: ModelConfig) -> None:
        self._api = PROVIDERS[config.provider_name].api
        vendor: Any = import_module("anthropic" if self._api == "messages" else "openai")
        self._sdk = _sdk_client(vendor, config, DirectClient(ConnectionPool(config.url, config.idle_timeout)))
        self._status_error = vendor.APIStatusError
        self._routes_by_model = config.provider_name == "vertex"
        # Given a relative path, the SDK parses and joins the address anew for every call.
        self._url = str(self._sdk.base_url).rstrip("/") + _PATHS[self._api]

    async def post(self, body: Json) -> HttpResponse:
        """The response, whatever its status. Typed `create` costs more CPU and hides malformed bodies."""
        url, payload = self._url, dict[str, Any](content=json_bytes(body))
        if self._routes_by_model:  # Vertex's client makes the address from the body.
            url, payload = _PATHS[self._api], {"body": body}
        response: httpx2.Response
        try:
            response = await self._sdk.post(
                url, cast_to=httpx2.Response, stream="stream" in body, options=_OPTIONS, **payload
            )
        except self._status_error as error:
            return HttpResponse(error.response.status_code, error.response.headers, error.response.content)
        try:
            # A server may answer in one piece though it was asked to stream.
            if "stream" in body and EVENT_STREAM in response.headers.get("content-type", ""):
                content = json_bytes(await streams.assembled(self._api, response.aiter_raw(), MAX_BODY_BYTES))
            else:
                content = await response.aread()
        finally:
            await response.aclose()
        return HttpResponse(response.status_code, response.headers, content)

    async def aclose(self) -> None:
        await self._sdk.close()


def _sdk_client(vendor: Any, config: ModelConfig, http: httpx2.AsyncClient) -> Any:
    name, url, provider = config.provider_name, config.url, PROVIDERS[config.provider_name]
    # Given no key, an SDK would send the one in the environment, or search the machine for a cloud's.
    key = config.api_key.get_secret_value() if config.api_key else _NO_KEY
    # The size limit counts bytes as they arrive, so they must not be compressed.
    headers = dict.fromkeys(_PLATFORM_HEADERS, vendor.Omit()) | {"Accept-Encoding": "identity"}
    if provider.key_env not in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        headers |= dict.fromkeys(_account_headers(vendor.__name__), vendor.Omit())
        headers |= {"api-key": key} if name == "azure" else {"Authorization": f"Bearer {key}"}
    if provider.api == "messages":
        headers["X-Stainless-Timeout"] = vendor.Omit()  # It would tell the server of a time limit of "None".
    if name == "llamacpp":  # It hangs up after a stream without saying so, which would break off the next call.
        headers["Connection"] = "close"
    common = {"http_client": http, "default_headers": headers}
    match name:
        case "anthropic":
            return vendor.AsyncAnthropic(api_key=key, base_url=url.removesuffix("/v1"), **common)
        case "bedrock":
            return vendor.AsyncAnthropicBedrockMantle(api_key=key, base_url=url.removesuffix("/v1"), **common)
        case "vertex":
            url, project, region = vertex_address(url)
            return vendor.AsyncAnthropicVertex(
                access_token=key, base_url=url, project_id=project, region=region, **common
            )
        case "azure":
            url = _AZURE_PATH.sub("", url) + "/openai/v1"
            return vendor.AsyncAzureOpenAI(api_key=key, base_url=url, api_version="v1", **common)
    return vendor.AsyncOpenAI(api_key=key, base_url=url, **common)


def _account_headers(sdk: str) -> list[str]:
    """An SDK adds these from the environment, whichever host it calls."""
    lines = os.environ.get(f"{sdk.upper()}_CUSTOM_HEADERS", "").split("\n")
    return ["OpenAI-Organization", "OpenAI-Project", *(line.partition(":")[0].strip() for line in lines if ":" in line)]


def never_sent(error: BaseException) -> bool:
    """Whether the connection failed before the server could have seen the request."""
    unsent = aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError | aiohttp.ClientHttpProxyError
    return any(isinstance(cause, unsent) for cause in causes(error))


def fell_silent(error: BaseException) -> bool:
    """Whether the server sent nothing for the idle time-out."""
    return any(isinstance(cause, aiohttp.SocketTimeoutError) for cause in causes(error))


def causes(error: BaseException) -> list[BaseException]:
    return [error, *causes(error.__cause__)] if error.__cause__ else [error]

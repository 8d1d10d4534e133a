"""The connections under the SDKs. Their own aiohttp layer cannot turn on TCP keep-alive."""

import contextlib
import functools
import socket
from collections.abc import AsyncIterator
from typing import Any

import aiohttp
import httpx2

from agent_manager.providers.catalog import proxy_for

MAX_BODY_BYTES = 8 * 2**20
MAX_STREAM_BYTES = 256 * 2**20  # Each token comes wrapped in a few hundred bytes.
MAX_CONNECTIONS = 10_000
CONNECT_SECONDS = 30
EVENT_STREAM = "text/event-stream"
# A probe after 30 quiet seconds keeps a NAT's entry alive, and four unanswered ones end the call.
# macOS calls the first option TCP_KEEPALIVE.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 15, "TCP_KEEPCNT": 4}
_IDLE_CONNECTION_SECONDS = 5
# Loading the trusted certificates is most of the cost of a new client.
_tls = functools.cache(httpx2.create_ssl_context)


class ConnectionPool(httpx2.AsyncBaseTransport):
    """Connections to the host of `url`. A call ends when its server has sent nothing for `idle_timeout` seconds."""

    def __init__(self, url: str, idle_timeout: float) -> None:
        self._proxy = proxy_for(url)
        self._encrypted = any(address.startswith("https:") for address in (url, self._proxy or ""))
        self._timeout = aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=idle_timeout)
        self._session: aiohttp.ClientSession | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        self._session = self._session or self._new_session()
        response = await self._session.post(
            str(request.url),
            headers=request.headers.multi_items(),
            data=request.content,
            allow_redirects=False,
            proxy=self._proxy,
            timeout=self._timeout,
        )
        if response.headers.get("Content-Encoding", "identity") != "identity":
            response.close()
            raise httpx2.ReadError("the body is compressed, though we asked for it plain")
        return httpx2.Response(response.status, headers=response.raw_headers, stream=_LimitedBody(response))

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    def _new_session(self) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            limit=MAX_CONNECTIONS,
            keepalive_timeout=_IDLE_CONNECTION_SECONDS,
            ssl=_tls() if self._encrypted else True,
            socket_factory=_probing_socket,
        )
        return aiohttp.ClientSession(connector=connector, auto_decompress=False)


class DirectClient(httpx2.AsyncClient):
    """What an SDK sends through. It leaves out the layers for cookies and redirects, which cost CPU in every call."""

    def __init__(self, pool: ConnectionPool) -> None:
        super().__init__(transport=pool)
        self._pool = pool
        self.headers.clear()

    def build_request(self, method: str, url: httpx2.URL | str, **given: Any) -> httpx2.Request:
        """This client has no address, headers, cookies or query of its own to merge in."""
        timeout = httpx2.Timeout(given.pop("timeout", None))
        return httpx2.Request(
            method, url, extensions={"timeout": timeout.as_dict(), **(given.pop("extensions", None) or {})}, **given
        )

    async def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        if isinstance(options.get("auth"), httpx2.Auth):
            return await super().send(request, stream=stream, **options)
        response = await self._pool.handle_async_request(request)
        response.request = request
        if not stream:
            try:
                await response.aread()
            except BaseException:
                await response.aclose()
                raise
        return response


def _probing_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    connection = socket.socket(*address[:3])
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEP_ALIVE.items():
        with contextlib.suppress(AttributeError, OSError):  # Not every system has every option.
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return connection


class _LimitedBody(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        streamed = self._response.status == 200 and EVENT_STREAM in self._response.headers.get("Content-Type", "")
        size, limit = 0, MAX_STREAM_BYTES if streamed else MAX_BODY_BYTES
        while chunk := await self._response.content.readany():
            size += len(chunk)
            if size > limit:
                raise httpx2.ReadError(f"the body is over the limit of {limit >> 20} MiB")
            yield chunk

    async def aclose(self) -> None:
        self._response.release()

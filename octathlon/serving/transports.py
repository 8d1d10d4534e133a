"""Plays an experiment while its seats are served: many over loopback HTTP, or one over stdio."""

import asyncio
import contextlib
import json
import os
import secrets
import socket
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import uvicorn
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from pydantic import AnyHttpUrl

from games import InputError
from games._common.wording import counted
from octathlon.api.experiment import Experiment, RunReport
from octathlon.events import Listener, Notice
from octathlon.files import replacing
from octathlon.serving.seat import ServedSeat
from octathlon.serving.seating import Seating
from octathlon.serving.tools import seat_server

HOST = "127.0.0.1"
_FAREWELL_SECONDS = 5
_SHUTDOWN_SECONDS = 2


async def over_stdio(experiment: Experiment, seating: Seating, listener: Listener) -> RunReport:
    """It serves until the program hangs up, which leaves the match in play to be resumed."""
    [seat] = seating.seats
    under_way = asyncio.Event()
    playing = asyncio.create_task(_play(experiment, seating, listener, under_way.set))
    playing.add_done_callback(lambda _: under_way.set())
    try:
        await under_way.wait()
        if not (playing.done() and playing.exception()):  # A refusal must not wait for the program to hang up.
            # The SDK's read of stdin cannot be cancelled, so Ctrl-C stops the matches and leaves the server on.
            await asyncio.shield(seat_server(lambda: seat).run_stdio_async())
        seating.close()
    except asyncio.CancelledError:
        playing.cancel()
    return await playing


async def over_http(experiment: Experiment, seating: Seating, listener: Listener, folder: Path, port: int) -> RunReport:
    """While matches are played, `folder` holds a file for each seat with its address and token."""
    if folder.is_file() or folder.resolve().is_relative_to(experiment.store.root.resolve()):
        raise InputError(f"--seats {folder}: needs a folder outside the output folder, which programs must not read.")
    tokens = _Tokens(seating)
    with _listening(port) as listening, contextlib.ExitStack() as files:
        url = f"http://{HOST}:{listening.getsockname()[1]}/mcp"
        auth = AuthSettings(issuer_url=AnyHttpUrl(url), resource_server_url=None)
        app = seat_server(tokens.caller, tokens, auth).streamable_http_app(json_response=True, stateless_http=True)
        server = _Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=_SHUTDOWN_SECONDS))
        serving = asyncio.create_task(server.serve([listening]))

        def hand_out_tokens() -> None:
            paths = files.enter_context(_seat_files(folder, url, tokens.by_seat))
            heading = f"Serving {counted(len(paths), 'seat')} at {url}. Start one program for each of these files:"
            listener(Notice("\n  ".join([heading, *map(str, paths)]), "note"))

        try:
            report = await _play(experiment, seating, listener, hand_out_tokens)
            files.close()
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.gather(*(seat.farewell(_FAREWELL_SECONDS) for seat in seating.seats))
            return report
        finally:
            server.should_exit = True
            await serving


async def _play(
    experiment: Experiment, seating: Seating, listener: Listener, on_start: Callable[[], None]
) -> RunReport:
    options = replace(experiment.options, workers=1, concurrency=seating.concurrency)
    try:
        return await replace(experiment, options=replace(options, programs=seating, on_start=on_start)).play(listener)
    finally:
        seating.close()


class _Tokens:
    def __init__(self, seating: Seating) -> None:
        self._seats = {seat.name: seat for seat in seating.seats}
        self.by_seat = {name: secrets.token_urlsafe(32) for name in self._seats}

    async def verify_token(self, token: str) -> AccessToken | None:
        for name, own in self.by_seat.items():
            if secrets.compare_digest(token.encode(), own.encode()):
                return AccessToken(token=token, client_id=name, scopes=[])
        return None

    def caller(self) -> ServedSeat:
        token = get_access_token()
        assert token is not None, "the SDK lets no request through without one"
        return self._seats[token.client_id]


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C belongs to the run."""
        yield


def _listening(port: int) -> socket.socket:
    try:
        listening = socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(f"--port {port}: {os.strerror(error.errno or 0)}. Choose another, or leave it out.") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply's body waits for an ACK.
    return listening


@contextlib.contextmanager
def _seat_files(folder: Path, url: str, tokens: Mapping[str, str]) -> Iterator[list[Path]]:
    """In the form in which MCP clients are usually configured. Each appears whole, and only its owner can read it."""
    paths = [folder / f"{name}.json" for name in tokens]
    try:
        for path, token in zip(paths, tokens.values(), strict=True):
            server = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {token}"}}
            with replacing(path) as partial:
                partial.touch(0o600)
                partial.write_text(json.dumps({"mcpServers": {"octathlon": server}}, indent=2), encoding="utf-8")
        yield paths
    finally:
        for path in paths:
            path.unlink(missing_ok=True)

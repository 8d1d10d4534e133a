"""The local server. It answers only this machine's own pages, and never turns a request into a file's path."""

import asyncio
import contextlib
import functools
import mimetypes
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiohttp import web

from agent_eval.records.files import read_trajectory
from games import IllegalMove, InputError
from octathlon.viewer import puzzles
from octathlon.viewer.assets import as_json, assets, font
from octathlon.viewer.folder import SavedMatch, WatchedFolder
from octathlon.viewer.gallery import PARTS, Gallery
from octathlon.viewer.overview import TABLES, Overview, Presentation
from octathlon.viewer.play.hosting import MatchRunner
from octathlon.viewer.profiles import Profiles, reasoning_in
from octathlon.viewer.replay import Replay

ADDRESS = "127.0.0.1"
_OWN_NAMES = (ADDRESS, "localhost", "[::1]")
_MOST_BYTES_POSTED = 1_000_000
_OPEN_REPLAYS = 4
_WAITING_PAGES = 256
"""A page that is reloaded leaves its long poll behind, and those must not hold up an answer."""
_PAUSE_PER_SCAN = 4
"""Following a large folder takes at most a fifth of a core."""
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SANDBOX = "/sandbox.html"
_SANDBOX_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'self'; sandbox allow-scripts allow-forms allow-pointer-lock",
    # This covers what the page's own policy cannot, such as WebRTC and preconnection. It has no form in markup.
    "Connection-Allowlist": "()",
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Pages:
    """The data that `report` writes to files, made when it is asked for. Only one thread uses it."""

    def __init__(self, folder: WatchedFolder, presentation: Presentation) -> None:
        self._folder, self._presentation = folder, presentation
        self._edition = time.time_ns() // 10**6
        self._next_scan = 0.0
        self._replays: dict[str, tuple[SavedMatch, Replay]] = {}
        self._overview = Overview(folder.contents, presentation)
        self._gallery = Gallery(folder)
        self._made: dict[str, bytes] = {}

    def site(self) -> bytes:
        return as_json(self._overview.site() | self._gallery.site() | {"edition": self._edition})

    def table(self, name: str) -> bytes:
        if name not in self._made:
            with self._delaying_next_scan():
                self._made[name] = as_json(getattr(self._overview, name)())
        return self._made[name]

    def edition(self) -> bytes:
        """A number that changes whenever the folder has, so that a page knows to load its data again."""
        if time.monotonic() >= self._next_scan:
            self._scan()
        return as_json({"edition": self._edition})

    def player(self, key: str) -> bytes:
        if key not in self._overview.players:
            raise InputError("No player in this folder has that name.")
        return as_json(Profiles(self._overview).of(self._overview.players[key]))

    def puzzle_list(self) -> bytes:
        return as_json(puzzles.listing(self._overview, puzzles.shipped()))

    def puzzle(self, number: str) -> bytes:
        return as_json(puzzles.position(puzzles.numbered(self._overview, int(number))))

    def builds(self) -> bytes:
        return as_json(self._gallery.listing())

    def build(self, key: str, part: str) -> bytes:
        return as_json(getattr(self._gallery, part)(key))

    def reasoning(self, match_id: str) -> bytes:
        saved = self._saved(match_id)
        try:
            return as_json(reasoning_in(read_trajectory(saved.path), self._overview.names))
        except InputError as error:
            raise InputError(self._folder.note_damage(saved, error)) from None

    def match(self, match_id: str, view: str, chunk: str) -> bytes:
        replay = self._replay(self._saved(match_id))
        if view not in replay.views:
            raise InputError("This match has no such seat.")
        return as_json(replay.chunk(view, int(chunk)) if chunk else replay.timeline(view, self._overview.names))

    def _saved(self, match_id: str) -> SavedMatch:
        if match_id not in self._folder.contents.matches:
            self._scan()
        if not (saved := self._folder.contents.matches.get(match_id)):
            raise InputError("No finished match in this folder has that id.")
        return saved

    def _replay(self, saved: SavedMatch) -> Replay:
        known = self._replays.pop(saved.summary.match_id, None)
        try:
            replay = known[1] if known and known[0] is saved else Replay(saved)
        except InputError as error:
            raise InputError(self._folder.note_damage(saved, error)) from None
        self._replays[saved.summary.match_id] = saved, replay
        if len(self._replays) > _OPEN_REPLAYS:
            del self._replays[next(iter(self._replays))]
        return replay

    def _scan(self) -> None:
        with self._delaying_next_scan():
            self._folder.refresh()
            if self._folder.contents is not self._overview.contents:
                self._overview, self._made = Overview(self._folder.contents, self._presentation), {}
                self._gallery = Gallery(self._folder)
                self._edition += 1

    @contextlib.contextmanager
    def _delaying_next_scan(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        now = time.monotonic()
        self._next_scan = max(self._next_scan, now) + (now - started) * _PAUSE_PER_SCAN


def application(pages: Pages, runner: MatchRunner) -> web.Application:
    files, reader, play_threads = assets(served=True), ThreadPoolExecutor(1), ThreadPoolExecutor(_WAITING_PAGES)

    async def asset(request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in files:
            raise web.HTTPNotFound
        kind = _TYPES.get(name[name.rfind(".") :]) or mimetypes.guess_type(name)[0]
        return web.Response(body=files[name], content_type=kind or "application/octet-stream")

    def reading(make: Callable[..., bytes]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            job = functools.partial(make, **request.match_info)
            return _json(await asyncio.get_running_loop().run_in_executor(reader, job))

        return handle

    def playing(act: Callable[..., object]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            given = await _posted(request) if request.method == "POST" else dict(request.query)
            return _json(as_json(await asyncio.get_running_loop().run_in_executor(play_threads, act, given)))

        return handle

    async def stop(_: web.Application) -> None:
        await asyncio.to_thread(runner.close)
        for threads in (reader, play_threads):
            threads.shutdown(wait=False, cancel_futures=True)

    app = web.Application(middlewares=[_guard], client_max_size=_MOST_BYTES_POSTED)
    app.add_routes(
        [
            web.get("/data/site", reading(pages.site)),
            web.get("/data/edition", reading(pages.edition)),
            web.get("/data/pulse", reading(pages.edition)),  # Its path in the first release.
            web.get(f"/data/{{name:{'|'.join(TABLES)}}}", reading(pages.table)),
            web.get("/data/font", reading(lambda: as_json(font()))),
            web.get("/data/player/{key}", reading(pages.player)),
            web.get("/data/puzzles", reading(pages.puzzle_list)),
            web.get(r"/data/puzzle/{number:\d{1,20}}", reading(pages.puzzle)),
            web.get("/data/builds", reading(pages.builds)),
            web.get(f"/data/build/{{key}}/{{part:{'|'.join(PARTS)}}}", reading(pages.build)),
            web.get("/data/match/{match_id}/reasoning", reading(pages.reasoning)),
            web.get(r"/data/match/{match_id}/{view:all|\d+}", reading(functools.partial(pages.match, chunk=""))),
            web.get(r"/data/match/{match_id}/{view:all|\d+}-{chunk:\d{1,9}}", reading(pages.match)),
            web.get("/play/games", playing(lambda _: runner.games())),
            web.get("/play/state", playing(lambda given: runner.state(given.get("after")))),
            web.post("/play/table", playing(runner.table)),
            web.post("/play/start", playing(runner.start)),
            web.post("/play/answer", playing(runner.answer)),
            web.post("/play/leave", playing(runner.leave)),
            web.post("/play/resume", playing(runner.resume)),
            web.post("/play/resign", playing(runner.resign)),
            web.get("/{name:.*}", asset),
        ]
    )
    app.on_shutdown.append(stop)
    return app


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any port passes as the Host, so that a tunnel works. A refusal by the product is an answer like any other."""
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    name, _, port = host.rpartition(":")
    if (name if port.isdigit() else host).lower() not in _OWN_NAMES:
        raise web.HTTPForbidden(text=f"Open this page as {ADDRESS} or localhost.")
    if origin != f"http://{host}" and (origin is not None or request.method not in ("GET", "HEAD")):
        raise web.HTTPForbidden(text="Only the viewer's own pages may ask this.")
    try:
        response = await handler(request)
    except (InputError, IllegalMove) as error:
        response = _json(as_json({"error": str(error)}))
    response.headers.update(_HEADERS | _SANDBOX_HEADERS if request.path == _SANDBOX else _HEADERS)
    return response


async def _posted(request: web.Request) -> dict[str, Any]:
    try:
        given = await request.json()
    except (ValueError, LookupError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise web.HTTPBadRequest(text="Send a JSON object.")
    return given


def _json(body: bytes) -> web.Response:
    return web.Response(body=body, content_type="application/json")

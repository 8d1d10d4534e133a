"""`octathlon view`: the viewer, following a folder, with a seat for a person."""

import argparse
import asyncio
import contextlib
import errno
import gc
import socket
import webbrowser

from aiohttp import web

from games import InputError
from octathlon.cli import playing
from octathlon.cli.arguments import DEFAULT_PORT
from octathlon.cli.commands.report import presentation
from octathlon.cli.console import say, show_notice
from octathlon.cli.interrupts import complete
from octathlon.paths import DEFAULT_OUTPUT, llm_config_folders
from octathlon.store.folder import Store
from octathlon.tasks.players import each_variant
from octathlon.tasks.task import require_known
from octathlon.viewer.folder import WatchedFolder, installed_games
from octathlon.viewer.hosting import MatchRunner
from octathlon.viewer.lobby import Lobby
from octathlon.viewer.server import ADDRESS, Pages, application


def view(args: argparse.Namespace) -> int:
    app = prepare(args)
    with _listener(args.port) as listener, contextlib.suppress(KeyboardInterrupt):
        complete(_serve(app, listener, args))
    return 0


def prepare(args: argparse.Namespace) -> web.Application:
    playing.load_dotenv()
    if settings := playing.settings_given(args.set):
        require_known(settings, installed_games())
    models = [one for name in args.players for one in each_variant(name, llm_config_folders())]
    lobby = Lobby(models, settings, args.name)
    for model in lobby.models.values():
        model.with_key()
    if args.sources == [DEFAULT_OUTPUT]:  # So that a first match can be played before anything has run.
        DEFAULT_OUTPUT.mkdir(exist_ok=True)
    gc.set_threshold(50_000, 20, 100)  # A large folder's summaries are millions of objects, with no cycles.
    pages = Pages(WatchedFolder(*args.sources), presentation(args))
    pages.table("matches")
    return application(pages, MatchRunner(Store(args.sources[0]), lobby, args.budget_usd, show_notice))


def _listener(port: int | None) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listener(0)
        raise InputError(f"--port: cannot listen there ({error.strerror}). Choose another, or 0 for any.") from None


async def _serve(app: web.Application, listener: socket.socket, args: argparse.Namespace) -> None:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        url = f"http://{ADDRESS}:{listener.getsockname()[1]}/"
        say(f"Showing {', '.join(map(str, args.sources))} at {url} until Ctrl-C.")
        if args.open:
            await asyncio.to_thread(webbrowser.open, url)
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()

"""`octathlon view` follows a folder and has a seat for a person. `octathlon report` writes it as a static site."""

import argparse
import asyncio
import contextlib
import errno
import gc
import socket
import webbrowser
from collections.abc import Iterable, Sequence
from pathlib import Path

from aiohttp import web
from rich.progress import track

from agent_eval.records.conditions import names_in
from games._common.errors import InputError, unknown
from games._common.wording import counted
from octathlon.cli import playing
from octathlon.cli.arguments.viewing import DEFAULT_PORT
from octathlon.cli.console import err, say, show_notice, warn
from octathlon.cli.interrupts import complete
from octathlon.paths import DEFAULT_OUTPUT, llm_config_folders
from octathlon.store.folder import Store
from octathlon.tasks.players import each_variant
from octathlon.tasks.suites import load_rubric, load_scale
from octathlon.tasks.task import require_known
from octathlon.viewer.folder import SavedMatch, WatchedFolder, installed_games
from octathlon.viewer.gallery import Gallery
from octathlon.viewer.overview import Presentation
from octathlon.viewer.play.hosting import MatchRunner
from octathlon.viewer.play.lobby import Lobby
from octathlon.viewer.report import FOLDER, write_report
from octathlon.viewer.server import ADDRESS, Pages, application

DEFAULT_TITLE = "Octathlon"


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


def report(args: argparse.Namespace) -> int:
    write_site(args.sources, presentation(args), args.output or args.sources[0] / FOLDER, args.replays)
    return 0


def presentation(args: argparse.Namespace) -> Presentation:
    if args.anchor is not None and args.scale:
        raise InputError("--anchor and --scale each say where zero is. Give one.")
    rubric = load_rubric(args.abilities) if args.abilities else None
    scale = load_scale(args.scale) if args.scale else None
    return Presentation(args.title or DEFAULT_TITLE, rubric, args.anchor, scale)


def write_site(sources: Sequence[Path], shown: Presentation, folder: Path, replays: int) -> str:
    """Returns its address."""
    watched, source = WatchedFolder(*sources), " ".join(map(str, sources))
    if not watched.contents.matches and not (gallery := Gallery(watched)).games:
        damaged = [*watched.contents.damaged, *gallery.damaged]
        raise InputError(" ".join([f"no finished match in {source}.", *damaged[:1]]))
    if shown.anchor is not None:
        names, _ = names_in([saved.summary for saved in watched.contents.matches.values()])
        if shown.anchor not in names.values():
            raise unknown("anchor", shown.anchor, names.values())
    written = write_report(watched, shown, folder, replays, _with_progress)
    for problem in written.damaged:
        warn(problem)
    if written.builds:
        say(f"Reported {counted(written.builds, 'built game')}.")
    if written.matches:
        say(f"Reported {counted(written.matches, 'match')}, {written.replays:,} with a replay ({written.drawn:,} new).")
    if written.matches > replays:
        say(f"For the other replays, run `octathlon view {source}`, or `octathlon report` with more --replays.")
    address = written.page.resolve().as_uri()
    say(f"The report is at {address}")
    return address


def _with_progress(matches: list[SavedMatch]) -> Iterable[SavedMatch]:
    return track(matches, "Drawing replays", console=err, transient=True, disable=not err.is_terminal)

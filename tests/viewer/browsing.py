"""A real headless Chromium, and the viewer's server in a thread."""

import asyncio
import contextlib
import gc
import http.client
import json
import os
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from aiohttp import web

import games
from octathlon.cli.arguments import parse
from octathlon.cli.commands.view import prepare

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_OFFLINE = "gpu quic background-networking component-update sync"
_FEATURES_OFF = (
    "InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,RenderDocument,"
    # This list replaces Playwright's, so it repeats those that call home or hold back a page.
    "AimEnabled,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch,AutofillServerCommunication,"
    "SuppressFullscreenFromUnfocusedView"
)
FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    f"--disable-features={_FEATURES_OFF}",
    *(f"--disable-{feature}" for feature in _OFFLINE.split()),
]
_FEW_PROCESSES = [
    "--process-per-site",
    "--disable-site-isolation-trials",
    "--in-process-gpu",
    "--kiosk",
    "--enable-features=NetworkServiceInProcess2",
]
"""They make a page far cheaper to load. The tests of the gallery's sandbox use a browser without them."""
MARKUP = "<img src=x onerror=alert(1)></text><script>alert(2)</script>"
SHORT = {
    "dominion": "max_turns=3",
    "monopoly_deal": "max_turns=3",
    "stratego": "variant=barrage max_plies=8",
    "werewolf": "max_rounds=1 speeches=2",
    "welfare_diplomacy": "max_years=1 press_rounds=1",
    "civ": "map=generated map_size=1 rivals=1 max_turns=5",
    "streetfight3": "round_seconds=10",
    "starcraft2": "max_minutes=2 decision_seconds=30",
    "tug": "rounds=2",
}


def require_engine(name):
    game = games.load(name)
    try:
        game.require_engine(game.settings_type())
    except games.InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@contextlib.contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    assert CHROMIUM, "Chromium is not on PATH"
    with sync_playwright() as driver:
        yield (browser := driver.chromium.launch(executable_path=CHROMIUM, args=[*FLAGS, *flags]))
        browser.close()


def open_tab():
    """The body of a fixture. Starting a browser is most of a test's cost, so many tests should share one."""
    if not os.environ.get("CI"):
        pytest.importorskip("playwright")
        if not CHROMIUM:
            pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    with chromium(*_FEW_PROCESSES) as browser:
        page = browser.new_page(reduced_motion="reduce")
        page.set_default_timeout(60_000)
        yield page


@contextlib.contextmanager
def serving(*arguments, port=0):
    """`octathlon view` with these arguments. Gives its address."""
    thresholds = gc.get_threshold()  # The command changes them for its whole process.
    runner = web.AppRunner(prepare(parse(["view", *map(str, arguments)])), shutdown_timeout=0.1)
    listener, loop = socket.create_server(("127.0.0.1", port)), asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    async def start():
        await runner.setup()
        await web.SockSite(runner, listener).start()

    asyncio.run_coroutine_threadsafe(start(), loop).result()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
        gc.set_threshold(*thresholds)


@contextlib.contextmanager
def served(tab, *arguments, port=0):
    """The page leaves before its server stops, or a request in flight would fail in its console."""
    with serving(*arguments, port=port) as address:
        yield address
        leave_site(tab)


def leave_site(tab):
    if tab.url != "about:blank":
        tab.goto("about:blank")


def report(octathlon, options=""):
    """`octathlon report` on the folder `output`. Gives its address."""
    beside(octathlon, f"report {options}")
    return (octathlon.folder / "output/report/index.html").as_uri()


def at_step(page, step):
    """The board's markup, once a replay shows that step."""
    return page.wait_for_selector(f'.board[data-step="{step}"] > svg', state="attached").inner_html()


class Client:
    def __init__(self, address):
        self.host = urlsplit(address).netloc
        self.heard = ""

    def raw(self, path, body=None, **headers):
        with contextlib.closing(http.client.HTTPConnection(self.host)) as connection:
            connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def __call__(self, path, **body):
        status, text = self.raw(path, body or None, Origin=f"http://{self.host}")
        assert status == 200, text
        self.heard += text
        return json.loads(text)


class Visitor(Client):
    """A page that plays."""

    def next_turn(self):
        state = self("/play/state")
        while not state.keys() & {"form", "result", "stopped"}:
            state = self(f"/play/state?after={state['ticket']}")
        return state

    def move(self, state):
        answer = {field["name"]: first_choice(field) for field in state["form"]["fields"] if field["default"] is None}
        assert self("/play/answer", ticket=state["ticket"], answer=answer) == {}
        return self.next_turn()

    def finish(self):
        state = self.next_turn()
        while "form" in state:
            state = self.move(state)
        return state


def first_choice(field):
    if field["kind"] == "text":
        return "Hello."
    return field["options"][0] if field["kind"] == "one" else field["options"][: max(1, field["at_least"])]


def beside(action, *arguments, **options):
    """Playwright keeps an event loop running in this thread, so a command that starts its own needs another."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(action, *arguments, **options).result()

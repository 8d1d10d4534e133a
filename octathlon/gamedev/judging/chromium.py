"""Finds, starts and watches the browser, and limits what it can reach."""

import asyncio
import contextlib
import mmap
import os
import re
import shutil
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Playwright

from games import InputError
from games._common.errors import brief

MAX_MEMORY_MIB = 2048
VIEWPORT = (1280, 713)
"""What GameASG-Bench's 1280 by 800 window leaves for the page."""
_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_FEATURES_OFF = (
    # The window's own toolbar is made of web pages, which cost more than a game's.
    "InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "RenderDocument,BackForwardCache",  # They make loading a page again dearer.
    # Our list replaces Playwright's, so it repeats those that call home or hold back a page.
    "AimEnabled,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,NetworkTimeServiceQuerying",
    "OptimizationHints,PaintHolding,PreconnectToSearch,AutofillServerCommunication",
)
_FLAGS = (
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--enable-unsafe-swiftshader",
)
_GRAPHICS = {
    "fast": ("--disable-gpu",),
    "gameasg": ("--use-gl=angle", "--use-angle=swiftshader", "--enable-webgl", "--ignore-gpu-blocklist"),
}


MAX_FAILED_REQUESTS = 100
_REFUSAL = b"HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
_PAGE = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"


def read_hosts(given: Sequence[str]) -> list[str]:
    """The hosts that pages may load from. Each of `given` holds one or more, between commas."""
    hosts = [host.strip().lower() for group in given for host in group.split(",") if host.strip()]
    for host in hosts:
        if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", host) or host == "localhost":
            raise InputError(f"--allow-host needs another host's bare name, as in cdn.example.com, not {brief(host)}.")
    return hosts


def find_chromium() -> str:
    given = os.environ.get("CHROMIUM")
    if found := next(filter(None, map(shutil.which, [given] if given else _NAMES)), None):
        return found
    raise InputError(
        f"the browser checks need Chromium{f', and {given} is no program' if given else ''}. Install it "
        "(on Debian: sudo apt-get install chromium), or set CHROMIUM to the path of Chromium or Chrome."
    )


@dataclass
class Chromium:
    """One browser, started on first use and again whenever a page has brought it down."""

    playwright: Playwright
    allowed_hosts: Sequence[str] = ()
    graphics: str = "fast"
    version: str = field(default="", init=False)
    sandboxed: bool = field(default=not (hasattr(os, "geteuid") and os.geteuid() == 0), init=False)
    _browser: Browser | None = field(default=None, init=False)
    _session: CDPSession = field(init=False)

    async def start(self) -> Browser:
        if not (self._browser and self._browser.is_connected()):
            self._browser = await self._launch()
            self._session = await self._browser.new_browser_cdp_session()
            self.version = self._browser.version
        return self._browser

    async def profile(self, proxy: str) -> BrowserContext:
        """An empty profile, whose every request goes to `proxy`, but for those to the allowed hosts."""
        return await (await self.start()).new_context(
            viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]},
            proxy={"server": proxy, "bypass": ",".join(["<-loopback>", *self.allowed_hosts])},
            accept_downloads=False,
        )

    async def until_out_of_memory(self) -> None:
        """Returns once it has ended a page that outgrew the limit. Off Linux, V8's own limit is the only one."""
        while True:
            await asyncio.sleep(0.5)
            if sys.platform != "linux":
                continue
            with contextlib.suppress(Error, OSError):
                for process in (await self._session.send("SystemInfo.getProcessInfo"))["processInfo"]:
                    pages = int(Path(f"/proc/{process['id']}/statm").read_text().split()[1])
                    if process["type"] in ("renderer", "GPU") and pages * mmap.PAGESIZE > MAX_MEMORY_MIB << 20:
                        os.kill(process["id"], signal.SIGKILL)
                        return

    async def close(self) -> None:
        browser, self._browser = self._browser, None
        if browser:
            with contextlib.suppress(Error):
                await browser.close()

    async def _launch(self) -> Browser:
        # No other name resolves, which also silences the browser's own calls home.
        resolvable = "".join(f", EXCLUDE {host}" for host in ("127.0.0.1", *self.allowed_hosts))
        flags = [*_FLAGS, *_GRAPHICS[self.graphics], f"--host-resolver-rules=MAP * ~NOTFOUND{resolvable}"]
        program = find_chromium()
        try:
            return await self.playwright.chromium.launch(
                executable_path=program, args=flags, chromium_sandbox=self.sandboxed, handle_sigint=False
            )
        except Error as error:
            if not self.sandboxed:
                raise InputError(f"{program} does not start: {error.message[:1000]}") from None
        self.sandboxed = False  # Containers often forbid it. Each report says which it was.
        return await self._launch()


class PageServer:
    """Serves one page. It is also the browser's proxy, so it sees, refuses and records every other request."""

    def __init__(self, page: bytes) -> None:
        self.page = page
        self.failed: dict[str, str] = {}
        """Why each request failed, by its URL or, where that is encrypted, its host and port."""

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._answer, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        self.proxy = f"http://127.0.0.1:{port}"
        self.origin = f"http://localhost:{port}"
        self.url = f"{self.origin}/index.html"
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()

    def note(self, target: str, reason: str) -> None:
        if len(self.failed) < MAX_FAILED_REQUESTS:
            self.failed.setdefault(target[:300], reason)

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        gone = (OSError, ValueError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError)
        with contextlib.closing(writer), contextlib.suppress(*gone):
            _, target, _ = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split(" ", 2)
            if target.partition("?")[0] == self.url:
                writer.write(_PAGE % len(self.page) + self.page)
            elif target.startswith(f"{self.origin}/"):
                if not target.endswith("/favicon.ico"):
                    self.note(target.removeprefix(self.origin), "not served")
                writer.write(_REFUSAL % b"404 Not Found")
            else:
                self.note(target, "blocked")
                writer.write(_REFUSAL % b"403 Forbidden")
            await writer.drain()

"""The game-building page. The verdicts are written by hand; the browser and its sandbox are real."""

import contextlib
import hashlib
import json
import re
import select
import socket
import time

import pytest

from octathlon import load_builds
from octathlon.gamedev.pack import STARTER
from tests.viewer.browsing import CHROMIUM, FLAGS, MARKUP, Client, leave_site, report, served, serving

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

ATTEMPTS = {
    "fetch": "fetch(url, {mode: 'no-cors'})",
    "XHR": "const request = new XMLHttpRequest(); request.open('GET', url); request.send()",
    "WebSocket": "new WebSocket(url.replace('http', 'ws'))",
    "EventSource": "new EventSource(url)",
    "beacon": "navigator.sendBeacon(url, 'x')",
    "image": "new Image().src = url",
    "script": "add(`<p>`).append(Object.assign(document.createElement('script'), {src: url}))",
    "module": "import(url)",
    "style": "add(`<link rel=stylesheet href=${url}><p style='background: url(${url})'>x`)",
    "font": "new FontFace('x', `url(${url})`).load()",
    "media": "add(`<video src=${url} poster=${url}></video><object data=${url}></object>`)",
    "prefetch": "add(`<link rel=prefetch href=${url}><link rel=preload as=image href=${url}>`)",
    "worker": "new Worker(URL.createObjectURL(new Blob([`fetch('${url}')`])))",
    "frame": "add(`<iframe srcdoc='<img src=${url}>'></iframe>`)",
    "form in a pop-up": "add(`<form action=${url} target=_blank></form>`).firstChild.submit()",
    "pop-up": "open(url); add(`<a href=${url} target=_blank>`).firstChild.click()",
    "top": "top.location = url",
    "parent": "parent.location = url",
    "WebRTC": "call(url)",
}
"""Scripts that try to reach `url`."""
LEAVING = {
    "form": "add(`<form action=${url} method=post></form>`).firstChild.submit()",
    "own frame": "location = url",
    "link": "add(`<a href=${url} ping=${url}>`).firstChild.click()",
    "refresh": "add(`<meta http-equiv=refresh content='0; url=${url}'>`)",
}
"""Each of these ends the game's page."""
CONNECTIONS = {
    "preconnect": "add(`<link rel=preconnect href=${url}>`)",
    "framed address": "add(`<iframe src=${url}></iframe>`)",
}
WEBRTC_IN_NEW_FRAME = "add('<iframe>').firstChild.srcdoc = `<script>(${call})('${url}')</script>`"
"""Only a header can stop this and CONNECTIONS, and a report has no server to send one."""
READINGS = (
    *("top.document.title", "parent.document.title", "top.localStorage.secret", "top.location.href"),
    *("indexedDB.open('x')", "caches.keys()", "fetch(url, {mode: 'no-cors'})"),
    "new Promise((onload, onerror) => add('').append(Object.assign(document.createElement('script'), "
    "{src: url, onload, onerror})))",
)
HOSTILE = """<html><body style="height: 100vh"><script>
const add = (html) => document.body.appendChild(Object.assign(document.createElement('div'), {innerHTML: html}));
function call(url) {
  const {host} = new URL(url);
  const iceServers = [{urls: [`stun:${host}`, `turn:${host}?transport=tcp`], username: 'a', credential: 'b'}];
  const peer = (window.peer = new RTCPeerConnection({iceServers}));
  peer.createDataChannel('x');
  return peer.setLocalDescription();
}
</script></body></html>"""


def game_files(model, task, page, score=1.0):
    """As `gamedev run` leaves a graded game."""
    folder = f"output/{model}/{task}"
    sha256 = hashlib.sha256(page.encode()).hexdigest()
    moves = {"id": "moves", "level": "P1", "name": "Moves are legal", "score": score, "detail": MARKUP}
    checks = [{"id": "loads", "level": "P0", "status": "PASS"}, moves | {"status": "PASS" if score == 1 else "FAIL"}]
    summary = {"game": task, "model": model, "harness": "api", "status": "OK", "page_sha256": sha256, "cost_usd": 0.5}
    counts = {"l1": {"passed": 1, "total": 1}, "l2": {"passed": 1 + (score == 1), "total": 2}}
    return {
        f"{folder}/index.html": page,
        f"{folder}/summary.json": json.dumps(summary | counts),
        f"{folder}/report-l2.json": json.dumps({"checks": checks, "summary": {"graded_score": score}}),
    }


@pytest.fixture
def build(octathlon):
    return lambda *arguments: [octathlon.write(*file) for file in game_files(*arguments).items()]


@pytest.fixture(params=["view", "report"])
def site(request, tab, octathlon):
    """Call it once the games are there."""
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(served(tab, "output")) if request.param == "view" else report(octathlon)
        leave_site(tab)


@pytest.fixture(scope="module")
def profile(tab, tmp_path_factory):
    """An ordinary browser profile. A private one makes no speculative connections, and so would hide some."""
    launch = tab.context.browser.browser_type.launch_persistent_context
    with launch(tmp_path_factory.mktemp("profile"), executable_path=CHROMIUM, args=FLAGS) as context:
        context.set_default_timeout(60_000)
        yield context


def play(page):
    """The game's own frame, once it has loaded."""
    if page.main_frame.child_frames:
        page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Play").click()
    page.frame_locator(".screen iframe").frame_locator("iframe").locator("body script").last.wait_for(state="attached")
    (game := page.main_frame.child_frames[0].child_frames[0]).wait_for_load_state()
    return game


def open_game(page, address, task):
    page.goto(address)
    page.locator(".gallery a", has_text=task).click()
    return play(page)


class Listeners(contextlib.ExitStack):
    """A loopback port for each attempt, which notices a bare connection or a datagram as well as a request."""

    def __init__(self):
        super().__init__()
        self._names = {}

    def url(self, name):
        while True:
            stream = self.enter_context(socket.create_server(("127.0.0.1", 0)))
            datagrams = self.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            with contextlib.suppress(OSError):
                datagrams.bind(stream.getsockname())
                self._names |= dict.fromkeys((stream, datagrams), name)
                return f"http://127.0.0.1:{stream.getsockname()[1]}/"

    def reached(self):
        return {self._names[listener] for listener in select.select(self._names, [], [], 0)[0]}

    def bytes_received(self):
        waiting = select.select(self._names, [], [], 0)[0]
        connections = [
            self.enter_context(one.accept()[0]) if one.type == socket.SOCK_STREAM else one for one in waiting
        ]
        return b"".join(one.recv(100) for one in select.select(connections, [], [], 0)[0])


def for_a_minute():
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        yield time.sleep(0.02)


def attempt(frame, script, url):
    """Playwright evaluates as if the reader had just clicked, which is the most that a page can hope for."""
    frame.evaluate(f"url => void setTimeout(() => {{ {script} }})", url)


def test_graded_scores_and_leads_are_those_of_the_python_api(browse, build, octathlon):
    for number in range(8):
        build("good", f"task-{number}", "<html>", 1 - number / 100)
        build("poor", f"task-{number}", "<html>", 0.3 + number / 100)
    page, builds = browse(report(octathlon)), load_builds()
    expect(page.locator(".masthead nav [aria-current]")).to_have_text("Builds")
    expect(page.locator(".ratings thead")).to_contain_text("Graded score")
    assert page.locator(".ratings .range").all_inner_texts() == [
        f"{row.score_low:.0f} to {row.score_high:.0f}" for row in builds.scores.itertuples()
    ]
    lead = builds.differences.iloc[0]
    assert (lead.difference, lead.better) == (pytest.approx(63), "good")
    expect(page.locator(".leads tbody")).to_contain_text(f"good over poor63{lead.low:.0f} to {lead.high:.0f}More than")
    page.get_by_label("Model", exact=True).select_option("poor")
    expect(page.locator(".gallery a")).to_have_count(8)
    page.locator(".gallery a").first.click()
    expect(page.locator(".failed")).to_have_text(f"Moves are legalL2 P1Scores 30 of 100{MARKUP}")
    assert not page.main_frame.child_frames


def test_real_games_take_keys_draw_with_webgl_and_keep_scores(profile, build, site):
    for task in ("crate-pusher", "lane-runner"):
        build("reference", task, (STARTER / "reference" / task / "index.html").read_text(encoding="utf-8"))
    address, page = site(), profile.new_page()
    game = open_game(page, address, "crate-pusher")
    assert game.evaluate("localStorage.setItem('best', 3), [localStorage.best, localStorage.length]") == ["3", 1]
    game.wait_for_function("document.hasFocus()")
    screen, start = (
        page.locator(".screen").bounding_box(),
        game.evaluate("document.querySelector('#start').getBoundingClientRect()"),
    )
    page.mouse.click(*(screen[axis] + (start[axis] + 9) * screen["width"] / 1280 for axis in "xy"))
    game.wait_for_function("__gameTest.getSnapshot().phase === 'playing'")
    if address.startswith("file"):  # A report's sandbox is the server's without its headers, so it allows no less.
        page.close()
        return
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_selector(".screen:fullscreen")
    game.wait_for_function("document.hasFocus()")
    for key in ("ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    game.wait_for_function("__gameTest.getSnapshot().moves > 0")
    page.evaluate("document.exitFullscreen()")
    assert play(page).evaluate("[localStorage.length, innerWidth]") == [0, 1280]
    game = open_game(page, address, "lane-runner")
    drawn = """() => {
      const gl = document.querySelector('canvas').getContext('webgl'), pixel = new Uint8Array(4);
      draw();
      gl.readPixels(gl.drawingBufferWidth / 2, 9, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return [...pixel];
    }"""
    assert any(game.evaluate(drawn)[:3])
    page.close()


def test_a_game_reaches_neither_the_viewer_nor_the_network(profile, build, site):
    build("model", "hostile", HOSTILE)
    address, page = site(), profile.new_page()
    is_served = address.startswith("http")
    game = open_game(page, address, "hostile")
    before = page.url, profile.pages
    page.evaluate("localStorage.setItem('secret', 1)")
    data = f"{address}data/site" if is_served else address.replace("index.html", "data/site.js")
    for reading in READINGS:
        outcome = game.evaluate(f"url => (async () => {reading})().then(() => 'read', () => 'refused')", data)
        assert outcome == "refused", reading
    menu = "add('<form onsubmit=\"window.sent = true; return false\">').firstChild.requestSubmit(), window.sent"
    assert game.evaluate(menu)
    assert game.evaluate("[origin, localStorage.getItem('secret')]") == ["null", None]

    with Listeners() as listeners:
        for name, script in (ATTEMPTS | (CONNECTIONS if is_served else {})).items():
            attempt(game, script, listeners.url(name))
        game.evaluate("new Promise((resolve) => setTimeout(resolve, 500))")
        for name, script in LEAVING.items():
            with page.expect_console_message(
                lambda message: re.search("frame-src|form-action|allowlist", message.text, re.I)
            ):
                attempt(play(page), script, listeners.url(name))
        assert (page.url, profile.pages) == before
        if is_served:
            game = play(page)
            with contextlib.suppress(playwright.Error):  # Chromium may end the game's process for this.
                game.evaluate(f"url => {{ {WEBRTC_IN_NEW_FRAME} }}", listeners.url("WebRTC in a new frame"))
                game.evaluate("new Promise((resolve) => setTimeout(resolve, 2000))")
        # Without the header, Chromium connects to an address before it refuses to go there.
        assert listeners.reached() <= (set() if is_served else {*LEAVING})
        assert not listeners.bytes_received()
    page.close()


def test_each_attempt_gets_through_outside_the_sandbox(profile, octathlon):
    """Or the test above would prove nothing."""
    address, page = octathlon.write("hostile.html", HOSTILE).as_uri(), profile.new_page()
    together = ATTEMPTS | CONNECTIONS | LEAVING | {"WebRTC in a new frame": WEBRTC_IN_NEW_FRAME}
    alone = [{name: together.pop(name)} for name in ("top", "parent", *LEAVING)]
    for group in (together, *alone):
        page.goto(address)
        with Listeners() as listeners:
            for name, script in group.items():
                attempt(page, script, listeners.url(name))
            assert any(listeners.reached() == {*group} for _ in for_a_minute()), {*group} - listeners.reached()
        page.close()
        page = profile.new_page()


def test_a_game_has_no_address_of_its_own(tab, build, octathlon):
    page = "<html><script>document.title = 'the game ran'</script></html>"
    build("model", "toy", page)
    report(octathlon)
    assert not any(b"the game ran" in path.read_bytes() for path in octathlon.folder.glob("output/report/**/*.*"))
    with served(tab, "output") as address:
        ask = Client(address)
        key = ask("/data/builds")["packs"][0]["games"][0]["key"]
        assert ask(f"/data/build/{key}/page") == {"html": page}
        assert (ask.raw("/model/toy/index.html")[0], ask.raw(f"/data/build/{key}/page", Origin="null")[0]) == (404, 403)
        for path in (f"data/build/{key}/page", "sandbox.html"):
            tab.goto(address + path)
            assert tab.title() != "the game ran"
        assert tab.evaluate("origin") == "null"


def test_changed_damaged_and_linked_files_are_not_passed_off_as_games(build, octathlon):
    for task in ("edited", "linked", "damaged"):
        build("model", task, "<html>")
    games = octathlon.folder / "output/model"
    (games / "edited/index.html").write_text("<html>mended")
    (games / "damaged/report-l2.json").write_text("{")
    (games / "linked/index.html").unlink()
    (octathlon.folder / "private").write_text("<html>")
    for name in ("index.html", "screenshot.png"):
        (games / "linked" / name).symlink_to(octathlon.folder / "private")
    with serving("output") as address:
        ask = Client(address)
        listing = ask("/data/builds")
        edited, linked = listing["packs"][0]["games"]
        assert (edited["status"], edited["score"]) == ("EDITED", 0)
        assert listing["damaged"][0].startswith("model/damaged/report-l2.json: is not valid JSON")
        assert "html" not in ask(f"/data/build/{linked['key']}/page")
        assert ask(f"/data/build/{linked['key']}/picture") == {"png": ""}
        build("model", "damaged", "<html>")
        assert any(ask("/data/edition") and not ask("/data/builds")["damaged"] for _ in for_a_minute())
        assert str(octathlon.folder) not in ask.heard

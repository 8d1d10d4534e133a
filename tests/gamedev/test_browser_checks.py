import asyncio
import functools
import http.server
import json
import sys
import threading

import pytest

from games import InputError
from octathlon.gamedev.judging.suite import read_suite
from utils.loopback import Loopback

PAGE = """<html><body style="margin: 0"><canvas id="small" width="9" height="9"></canvas>
<canvas width="300" height="200"></canvas>
<script>
const seen = [];
for (const type of ['keydown', 'keyup'])
  addEventListener(type, (e) => seen.push([type, e.code, e.key, e.keyCode].join()));
for (const type of ['click', 'touchstart']) addEventListener(type, (e) => seen.push(type + (e.clientX ?? '')));
const pen = document.querySelector('canvas').getContext('2d');
pen.clearRect(0, 0, 9, 9); pen.fillRect(0, 0, 5, 5); pen.fill();
console.warn('low on', 3);
requestAnimationFrame(() => { throw new Error('in a frame'); });
</script></body></html>"""


def suite(**bodies):
    checks = ", ".join(
        f"{{id: '{name}', level: 'P1', timeoutMs: {500 if name.startswith('endless') else 120_000}, "
        f"async run(ctx) {{ const b = ctx.browser; {body}; return {{status: 'PASS'}}; }}}}"
        for name, body in bodies.items()
    )
    return f"module.exports = {{suite: [{checks}], timing: {{settleMs: 0, loadMs: 120000, commandMs: 120000}}}};"


@pytest.fixture
def judged(octathlon, add_task, chromium):
    def run(source, *options):
        add_task("toy", source)
        octathlon.write("output/toy/index.html", PAGE)
        octathlon("gamedev test --pack pack --l2-only", *options)
        report = json.loads((octathlon.folder / "output/toy/report-l2.json").read_text())
        return report, {check["id"]: check for check in report["checks"]}

    return run


def test_a_suite_gets_the_whole_browser_interface_and_nothing_else(judged, octathlon, monkeypatch):
    monkeypatch.setenv("MY_SECRET", "x")
    surface = """
        console.log('noise on standard output');
        await b.holdKey('KeyW', 1); await b.keyDown('KeyP'); await b.mouseMove(5, 5); await b.mouseClick(20, 30);
        await b.cdp.send('Input.dispatchTouchEvent', {type: 'touchStart', touchPoints: [{x: 9, y: 9}]});
        const heard = new Promise((done) => b.cdp.on('Runtime.consoleAPICalled', (event) => done(event.args[0].value)));
        await b.eval('(localStorage.kept = "yes", console.log("hello"))');
        const before = await b.canvasPixelHash();
        await b.eval('(document.body.style.background = "red", new Promise(requestAnimationFrame))');
        return {status: 'PASS', seen: await b.eval('seen'), heard: await heard, size: await b.getCanvasSize(),
          redrawn: before !== await b.canvasPixelHash(), hook: await b.eval('__l2'),
          window: await b.eval('[innerWidth, innerHeight]'),
          values: await Promise.all(['({value: 3})', 'Promise.resolve({value: 3})', 'nope', '(('].map(b.eval)),
          refused: await b.cdp.send('No.such').catch((error) => error.message.slice(0, 9)),
          errors: [b.exceptions[0].description.split('\\n')[0], b.consoleErrors[0].text],
          secret: process.env.MY_SECRET ?? null}"""
    with Loopback() as other:
        later = f"""
            await b.eval('new Promise(requestAnimationFrame)');  // So that the page's own frame has thrown.
            await b.eval(`Promise.allSettled([fetch('{other.url}'), fetch('art.png'),
              import('https://cdn.invalid/x.js'),
              new Promise((done) => {{ new WebSocket('{other.url.replace("http", "ws")}').onerror = done; }})
            ]).then(() => 1)`);
            return {{status: 'NOT_APPLICABLE', detail: [await b.eval('localStorage.kept'), ctx.results[0].id,
              await fetch('{other.url}').then(() => 'reached', () => 'denied'), process.permission.has('fs.write')]}}"""
        report, checks = judged(suite(surface=surface, later=later))
        assert other.peak_in_flight == 0
    got = checks["surface"]
    # As in GameASG-Bench, some letters are sent with their code as their key, which Chromium blanks.
    assert got["seen"] == ["keydown,KeyW,w,0", "keyup,KeyW,w,0", "keydown,KeyP,,0", "click20", "touchstart"]
    assert got["size"] == {
        "width": 300,
        "height": 200,
        "cssW": 300,
        "cssH": 200,
        "id": "(no-id)",
        "total_canvas_count": 2,
    }
    assert got["values"] == [3, {"value": 3}, {"__l2_err__": "nope is not defined"}, {"__l2_err__": "Uncaught"}]
    assert (got["heard"], got["redrawn"], got["refused"], got["secret"]) == ("hello", True, "CDP error", None)
    assert (got["errors"], got["window"]) == (["Error: in a frame", "low on 3"], [1280, 713])
    counts = {"drawCalls": 2, "fillRectCalls": 1, "clearCalls": 1, "keyListeners": 2, "canvasContextTypes": {"2d": 1}}
    assert {name: got["hook"][name] for name in counts} == counts
    assert checks["later"]["detail"] == ["yes", "surface", "denied", False]
    assert {request["url"]: request["reason"] for request in report["failed_requests"]} == {
        other.url: "blocked",
        other.url.split("/")[2]: "blocked",
        "cdn.invalid:443": "blocked",
        "/art.png": "not served",
    }
    summary = report["summary"]
    assert (summary["p1_pass"], summary["p1_total"], summary["p1_configured_total"], summary["raf_errors"]) == (
        1,
        1,
        2,
        2,
    )
    assert (summary["checks_pass"], summary["runtime_pass"]) == (True, False)
    assert (octathlon.folder / "output/toy/screenshot.png").read_bytes().startswith(b"\x89PNG")
    text = (octathlon.folder / "output/report.md").read_text(encoding="utf-8")
    assert f"Chromium: {report['runner']['chromium']}" in text
    assert "cdn.invalid:443" in text
    assert "![toy](toy/screenshot.png)" in text


def test_an_allowed_host_is_reached_and_its_failures_are_listed(judged, octathlon):
    octathlon.write("cdn/library.js", "window.library = 7")
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=octathlon.folder / "cdn")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as cdn:
        threading.Thread(target=cdn.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{cdn.server_port}"
        loading = f"""
            for (const name of ['library', 'missing']) await b.eval(`new Promise((end) => document.body.append(
              Object.assign(document.createElement('script'), {{src: '{url}/${{name}}.js', onload: end, onerror: end}})
            )).then(() => 1)`);
            return {{status: 'PASS', detail: await b.eval('window.library')}}"""
        report, checks = judged(suite(loading=loading), "--allow-host", "127.0.0.1")
        cdn.shutdown()
    assert checks["loading"]["detail"] == 7
    assert [request["url"] for request in report["failed_requests"]] == [f"{url}/missing.js"]


def test_a_page_or_check_that_goes_wrong_fails_alone(judged, monkeypatch):
    monkeypatch.setattr("octathlon.gamedev.judging.chromium.MAX_MEMORY_MIB", 500)
    monkeypatch.setattr("octathlon.gamedev.judging.tab._SECONDS_AFTER_A_TIMEOUT", 0.2)
    greed = "await b.eval('window.kept = new Uint8Array(5e8).fill(1), 0'); await b.sleep(100000)"
    _, checks = judged(
        suite(
            endless_page="await b.eval('(() => { for (;;); })()')",
            endless_check="for (;;)",
            dialog="await b.eval('alert(1)')",
            crash="await b.cdp.send('Page.crash').catch(() => b.sleep(100000))",
            greedy=greed if sys.platform == "linux" else "",
            exits="process.exit()",
            after="",
        )
    )
    assert {name: check.get("detail") for name, check in checks.items()} == {
        "endless_page": "exception: check timeout",
        "endless_check": "exception: check timeout",
        "dialog": "the page opened a dialog (alert): 1",
        "crash": "the page crashed",
        "greedy": "the page used too much memory" if sys.platform == "linux" else None,
        "exits": "exception: the suite's process ended without a verdict",
        "after": None,
    }
    assert checks["after"]["status"] == "PASS"


LAST_FRAME_ONLY = """return {status: 'PASS', detail: await b.eval(`(async () => {
        await __clock.frames(1);
        const gl = document.body.appendChild(document.createElement('canvas')).getContext('webgl'), seen = [];
        for (const [red, paintings, drawn] of [[1, 3, 'last'], [0, 2, 'last'], [0, 2, true]]) {
          gl.clearColor(red, 0, 0, 1);
          const paint = (left) => left && requestAnimationFrame(() => (gl.clear(gl.COLOR_BUFFER_BIT), paint(left - 1)));
          paint(paintings);
          const [stale, pixel] = [await __clock.frames(3, {drawn}), new Uint8Array(4)];
          gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
          seen.push([stale, pixel[0]]);
        }
        return seen; })()`)}"""
"""Gives, for three ways of drawing, whether the picture was left stale and how red it is."""


def test_a_suite_may_simulate_time_and_reuse_the_page_until_a_check_fails(judged):
    clock = """
        await b.eval(`(window.heard = [], setInterval(() => heard.push(Date.now() % 1e6), 400),
          clearTimeout(setTimeout(() => heard.push('cancelled'))))`);
        const before = b.exceptions.length;
        await b.eval('__clock.frames(10, {rate: 10}).then(() => heard.push(performance.now(), +new Date() % 1e6))');
        return {status: 'PASS', detail: [await b.eval('heard'), before, b.exceptions.length]}"""
    kept = "return {status: 'FAIL', detail: [await b.eval('typeof heard'), b.exceptions.length]}"
    source = suite(clock=clock, kept=kept, reloaded=kept, dialog="await b.eval('alert(1)')", after=LAST_FRAME_ONLY)
    report, checks = judged(f"{source} module.exports.page = {{simulatedClock: true, reused: true}};")
    assert checks["clock"]["detail"] == [[1400, 1800, 2000, 2000], 0, 1]
    assert (checks["kept"]["detail"], checks["reloaded"]["detail"]) == (["object", 0], ["undefined", 0])
    modes = [check["auto_reset"]["mode"] for check in checks.values()]
    assert modes == ["new-page", "same-page", "reload", "reload", "new-page"]
    assert checks["after"]["detail"] == [[False, 255], [True, 255], [False, 0]]
    assert report["summary"]["raf_errors"] == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("module.exports = {", "does not load: Unexpected end"),
        ("exports.checks = []", "an array named `suite`"),
        ("exports.suite = [{id: 'a', level: 'P9', run() {}}]", "checks.1.level"),
    ],
)
def test_a_bad_suite_is_named(add_task, node, source, message):
    with pytest.raises(InputError, match=rf"checks\.js: .*{message}"):
        asyncio.run(read_suite(add_task("toy", source)))

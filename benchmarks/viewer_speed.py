"""How quickly the viewer lists 10,000 matches and steps through 2,000 plies of Stratego, in headless Chromium.

The matches are copies of a few short ones under new seeds. CPU time is that of this process, which holds the server,
and of the page's; unlike the time on the clock, it does not grow when the machine is busy.
"""

import argparse
import contextlib
import importlib
import io
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import games
from agent_eval.records.files import encode, read_trajectory, trajectory_paths
from agent_eval.records.trajectory import match_id_of
from octathlon.cli import main as octathlon

sys.path.insert(0, str(Path(__file__).parent.parent))  # Ahead of site-packages, where `cint` also installs a `tests`.
browsing = importlib.import_module("tests.viewer.browsing")

TARGET = 2
"""Seconds in which the list opens."""
STEPS = 200
STEP = """async () => {
    const [board, began] = [document.querySelector(".board"), performance.now()];
    const shown = new Promise((done) => new MutationObserver(done).observe(board, { attributeFilter: ["data-step"] }));
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    await shown;
    board.getBoundingClientRect();
    const took = performance.now() - began;
    await new Promise(requestAnimationFrame);
    return took;
}"""


def run(line: str, folder: Path) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        assert browsing.beside(octathlon, [*line.split(), str(folder)]) == 0


@contextlib.contextmanager
def timed(what: str, devtools: Any = None, times: int = 1) -> Iterator[None]:
    def clocks() -> tuple[float, float]:
        metrics = devtools.send("Performance.getMetrics")["metrics"] if devtools else []
        page = sum(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")
        return time.perf_counter(), time.process_time() + page

    before = clocks()
    yield
    wall, cpu = (1000 * (after - start) / times for start, after in zip(before, clocks(), strict=True))
    print(f"{what:52} {cpu:8,.0f} ms CPU {wall:8,.0f} ms on the clock", flush=True)


def many_matches(folder: Path, count: int) -> None:
    run("tournament stratego --players bot random bot-noise30 --set variant=barrage max_plies=2 --output", folder)
    models = {path: read_trajectory(path) for path in trajectory_paths(folder)}
    for number in range(len(models), count):
        path, match = list(models.items())[number % len(models)]
        summary, lineup = match.summary, [seat.entrant.key for seat in match.summary.seats]
        summary.seed = number // len(models)
        chosen = {"variant": "barrage", "max_plies": 2}
        summary.match_id = match_id_of("stratego", summary.game_version, chosen, summary.seed, lineup, "random", None)
        path.with_stem(match.summary.match_id).write_bytes(encode(match))


class Pacer:
    """Keeps to its own half, so that the match runs to its limit with all 80 pieces to draw."""

    def decide(self, seat: games.Seat, decision: games.Decision) -> str:
        (field,) = decision.fields
        assert isinstance(field, games.OneOf)
        return seat.rng.choice([move for move in field.options if (int(move.split("-")[1][1:]) > 5) == seat.index])


def long_match(folder: Path, plies: int) -> str:
    with mock.patch.dict(games.load("stratego").bots, pacer=Pacer):
        run(f"play stratego --players pacer --set max_plies={plies} max_quiet_plies={plies} --output", folder)
    (match,) = map(read_trajectory, trajectory_paths(folder))
    assert len(match.steps) == plies
    return match.summary.match_id


@contextlib.contextmanager
def both_sites(folder: Path, what: str, replays: int) -> Iterator[dict[str, str]]:
    with timed(f"{what}: write the report"):
        run(f"report --replays {replays}", folder)
    print(f"  its data takes {sum(path.stat().st_size for path in folder.glob('report/data/**/*.js')) / 1e6:.1f} MB")
    with contextlib.ExitStack() as stack:
        with timed(f"{what}: start the server"):
            address = stack.enter_context(browsing.serving(folder))
        yield {"served": address, "static": (folder / "report" / "index.html").as_uri()}


def opened(browser: Any, site: str) -> tuple[Any, Any]:
    """A page that is in its final process already, so that its CPU time can be followed."""
    page = browser.new_page()
    page.set_default_timeout(300_000)
    page.goto(f"{site.removesuffix('index.html')}icon.svg")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")
    return page, devtools


def time_the_list(scratch: Path, browser: Any, matches: int) -> float:
    """The seconds that the slower site takes to open it."""
    waits = []
    many_matches(scratch / "many", matches)
    with both_sites(scratch / "many", f"{matches:,} matches", replays=0) as sites:
        for kind, site in sites.items():
            page, devtools = opened(browser, site)
            with timed(f"  open the list, {kind}", devtools):
                start = time.perf_counter()
                page.goto(f"{site}#/matches")
                page.wait_for_selector(".matches tbody tr")
                waits.append(time.perf_counter() - start)
            with timed(f"  then the leaderboard, {kind}", devtools):
                page.goto(f"{site}#/")
                page.wait_for_selector(".ratings")
            page.close()
    return max(waits)


def time_the_replay(scratch: Path, browser: Any, plies: int) -> None:
    steps = min(STEPS, plies // 2)
    match_id = long_match(scratch / "long", plies)
    with both_sites(scratch / "long", f"{plies:,} plies", replays=1) as sites:
        for kind, site in sites.items():
            page, devtools = opened(browser, site)
            with timed(f"  open the replay, {kind}", devtools):
                page.goto(f"{site}#/match/{match_id}?step={plies // 2}")
                page.wait_for_selector(".board > svg")
            with timed(f"  one step, {kind}", devtools, steps):
                waits = [page.evaluate(STEP) for _ in range(steps)]
            print(f"    from key to board: median {statistics.median(waits):.0f} ms, longest {max(waits):.0f} ms")
            page.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10_000)
    parser.add_argument("--plies", type=int, default=2_000)
    sizes = parser.parse_args()
    if not browsing.CHROMIUM:
        raise SystemExit("This needs Chromium on PATH.")
    with tempfile.TemporaryDirectory() as folder, browsing.chromium() as chromium:
        time_the_replay(Path(folder), chromium, sizes.plies)
        return int(time_the_list(Path(folder), chromium, sizes.matches) > TARGET)


if __name__ == "__main__":
    sys.exit(main())

import asyncio
import json
import shutil

import pytest

from octathlon.gamedev.judging.suite import read_suite
from octathlon.gamedev.pack import STARTER

# Pages that seem alive but cannot be played. benchmarks/gamedev_repeats.py tries every broken version.
CHEATS = {
    "brick-breaker": ("no wall", "any x", "ten times", "Keys are dead", "one colour"),
    "crate-pusher": ("transparent canvas", "drifting dot"),
    "lane-runner": ("all three lanes", "pulsing sky"),
}


@pytest.mark.parametrize("game", CHEATS)
def test_the_reference_passes_and_pages_that_cannot_be_played_fail(octathlon, chromium, game):
    source = shutil.copytree(STARTER, octathlon.folder / "pack") / "reference" / game / "broken.json"
    broken = json.loads(source.read_text())["broken"]
    cheats = [entry for entry in broken if any(words in entry["fault"] for words in CHEATS[game])]
    source.write_text(json.dumps({"broken": cheats}))
    out = octathlon("gamedev validate --pack pack", game).out
    assert out.count("the reference passes all") == 1
    assert out.count("caught by p1-") == len(CHEATS[game])
    assert "exception:" not in out  # Caught for its fault, not by a time-out.


def test_every_browser_check_has_a_broken_version_that_still_applies(node):
    for source in STARTER.glob("reference/*/broken.json"):
        suite = asyncio.run(read_suite(STARTER / "tests" / source.parent.name / "checks.js"))
        broken, html = json.loads(source.read_text())["broken"], source.with_name("index.html").read_text("utf-8")
        assert {check.id for check in suite.checks} <= {entry["check"] for entry in broken}
        assert {check.level for check in suite.checks} == {"P0", "P1", "P2"}
        assert {html.count(edit["old"]) for entry in broken for edit in (entry, *entry.get("also", ()))} == {1}

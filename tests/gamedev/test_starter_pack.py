import asyncio
import json
import shutil

from octathlon.gamedev.judging.suite import read_suite
from octathlon.gamedev.pack import STARTER

# Pages that seem alive but cannot be played. benchmarks/gamedev_repeats.py tries every broken and allowed version.
CHEATS = {
    "brick-breaker": ("no wall", "any x", "ten times", "Keys are dead", "one colour"),
    "crate-pusher": ("transparent canvas", "drifting dot"),
    "lane-runner": ("all three lanes", "pulsing sky"),
}


def test_the_references_pass_and_only_pages_that_cannot_be_played_fail(octathlon, chromium):
    pack = shutil.copytree(STARTER, octathlon.folder / "pack")
    for game, cheats in CHEATS.items():
        source = pack / "reference" / game / "broken.json"
        edits = json.loads(source.read_text())
        broken = [entry for entry in edits["broken"] if any(words in entry["fault"] for words in cheats)]
        allowed = [entry for entry in edits["allowed"] if "check" in entry]
        source.write_text(json.dumps({"broken": broken, "allowed": allowed}))
    out = octathlon("gamedev validate --pack pack").out
    assert out.count("the reference passes all") == len(CHEATS)
    assert out.count("caught by p1-") == sum(map(len, CHEATS.values()))
    assert "exception:" not in out  # Caught for its fault, not by a time-out.
    assert "The sky pulses: it passes p1-win" in out


def test_every_browser_check_has_a_broken_version_that_still_applies(node):
    for source in STARTER.glob("reference/*/broken.json"):
        suite = asyncio.run(read_suite(STARTER / "tests" / source.parent.name / "checks.js"))
        edits, html = json.loads(source.read_text()), source.with_name("index.html").read_text("utf-8")
        assert {check.id for check in suite.checks} <= {entry["check"] for entry in edits["broken"]}
        assert {check.level for check in suite.checks} == {"P0", "P1", "P2"}
        entries = edits["broken"] + edits["allowed"]
        assert {html.count(edit["old"]) for entry in entries for edit in (entry, *entry.get("also", ()))} == {1}

import asyncio
import json

import pytest

from octathlon.gamedev.judging.suite import read_suite
from octathlon.gamedev.pack import STARTER, Pack


@pytest.mark.parametrize("game", [task.name for task in Pack.read().tasks])
def test_the_reference_passes_and_every_broken_version_is_caught(octathlon, chromium, game):
    out = octathlon("gamedev validate", game).out
    assert out.count("the reference passes all") == 1
    assert out.count("caught by") == 9
    assert "exception:" not in out  # Caught for its fault, not by a time-out.


def test_every_browser_check_has_a_broken_version(node):
    for source in STARTER.glob("reference/*/broken.json"):
        suite = asyncio.run(read_suite(STARTER / "tests" / source.parent.name / "checks.js"))
        aimed_at = {entry["check"] for entry in json.loads(source.read_text())["broken"]}
        assert {check.id for check in suite.checks} <= aimed_at
        assert {check.level for check in suite.checks} == {"P0", "P1", "P2"}

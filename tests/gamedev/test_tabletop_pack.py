"""`octathlon gamedev validate --pack tabletop` tries every check and broken version. These are the quick ones."""

import asyncio
import json
import os
import subprocess
import sys

import pytest

from octathlon.gamedev.judging.suite import read_suite
from octathlon.gamedev.oracle import cases_for, oracle_named
from octathlon.gamedev.pack import TABLETOP

GAMES = ("stratego", "monopoly-deal", "dominion")


@pytest.fixture(autouse=True)
def few_cases(monkeypatch):
    monkeypatch.setattr("octathlon.gamedev.oracle.cases.CASES_PER_RULE", 2)
    monkeypatch.setattr("octathlon.gamedev.oracle.tactics.POSITIONS", 3)
    yield
    cases_for.cache_clear()


def oracle_of(game):
    return game.replace("-", "_")


def reference(game):
    return (TABLETOP / "reference" / game / "index.html").read_text("utf-8")


def breakages(game):
    return json.loads((TABLETOP / "reference" / game / "broken.json").read_text("utf-8"))["broken"]


def broken(game, words):
    [edit] = [entry for entry in breakages(game) if words in entry["fault"]]
    return reference(game).replace(edit["old"], edit["new"]), [edit["check"]]


def judged(game, *pages):
    """The results of each page in the checks given with it."""
    from playwright.async_api import async_playwright

    from octathlon.gamedev.judging.behaviour import suite_run
    from octathlon.gamedev.judging.chromium import Chromium

    async def judge():
        suite = await read_suite(TABLETOP / "tests" / game / "checks.js", case_seed=11)
        async with async_playwright() as playwright:
            chromium = Chromium(playwright)
            try:
                async with suite_run(suite, chromium) as run:
                    return [await run.judge(html.encode(), checks) for html, checks in pages]
            finally:
                await chromium.close()

    return asyncio.run(judge())


@pytest.mark.parametrize(
    ("game", "fault", "rule"),
    [
        ("stratego", "bars an attack", "An attack is never barred"),
        ("monopoly-deal", "twice triples", "Doubled twice"),
        ("dominion", "without a Silver", "Merchant needs a Silver"),
    ],
)
def test_the_reference_agrees_with_our_engine_and_one_wrong_rule_costs_part_of_a_check(chromium, game, fault, rule):
    checks = [*oracle_named(oracle_of(game)).topics, "p1-whole-games"]
    right, [wrong] = judged(game, (reference(game), checks), broken(game, fault))
    assert {result["id"]: result.get("detail", result["score"]) for result in right} == dict.fromkeys(checks, 1)
    assert wrong["status"] == "FAIL"
    assert rule in wrong["faults"]
    assert 0 < wrong["score"] < 1


@pytest.mark.parametrize(
    ("game", "fault"),
    [("stratego", "guesses at"), ("monopoly-deal", "hopes for the payment"), ("dominion", "only while it buys")],
)
def test_the_reference_finds_the_moves_that_our_engine_proves_and_a_careless_computer_does_not(chromium, game, fault):
    careless, checks = broken(game, fault)
    [right], [wrong] = judged(game, (reference(game), checks), (careless, checks))
    assert right.get("detail", right["score"]) == 1
    assert "the computer chooses" in wrong["detail"]


@pytest.mark.parametrize("game", GAMES)
def test_the_computers_choices_have_the_share_of_the_score_that_the_task_states(node, game):
    suite = asyncio.run(read_suite(TABLETOP / "tests" / game / "checks.js"))
    weights = {check.id: check.weight for check in suite.checks}
    tactics = sum(weights[check] for check in oracle_named(oracle_of(game)).tactics)
    assert tactics / sum(weights.values()) == pytest.approx(0.3, abs=0.025)


def test_a_game_must_be_seen_take_clicks_and_keep_its_secrets(chromium):
    checks = ["p1-legible", "p1-clicks"]
    cheats = [broken("stratego", words) for words in ("panel covers", "mouse does nothing", "tooltip")]
    right, [covered], [dead], [leaky] = judged("stratego", (reference("stratego"), checks), *cheats)
    assert [result.get("detail", result["status"]) for result in right] == ["PASS", "PASS"]
    assert (covered["score"], dead["score"]) == (0, 0)
    assert "covered" in covered["detail"]
    assert "depending on what is hidden" in leaky["detail"]


@pytest.mark.parametrize("game", GAMES)
def test_every_browser_check_has_a_broken_version_that_still_applies(node, game):
    suite = asyncio.run(read_suite(TABLETOP / "tests" / game / "checks.js"))
    assert {check.id for check in suite.checks} == {entry["check"] for entry in breakages(game)}
    edits = [edit for entry in breakages(game) for edit in (entry, *entry.get("also", ()))]
    assert {reference(game).count(edit["old"]) for edit in edits} == {1}


def test_cases_depend_on_the_case_seed_and_on_nothing_else():
    oracles = [oracle_of(game) for game in GAMES]
    script = "import json; from octathlon.gamedev.oracle import cases_for; "
    script += f"print(json.dumps([cases_for(name, 'p0-positions', 1) for name in {oracles}]))"
    elsewhere = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "5"})
    first, second = ([cases_for(name, "p0-positions", seed) for name in oracles] for seed in (1, 2))
    assert json.loads(elsewhere) == first
    stored = [case["position"] for cases in first for case in cases]
    assert not any(case["position"] in stored for cases in second for case in cases)

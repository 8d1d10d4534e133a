"""Several models in one command. The models are the loopback test double, and the browser is a double too."""

import os
import random
import subprocess
import sys
from collections import Counter

import pytest

from agent_eval.intervals import padded_interval
from octathlon import InputError, load_builds
from octathlon.gamedev.reporting.differences import TOO_FEW_TASKS, as_units, paired_differences
from tests.command_line import ROOT
from tests.gamedev.doubles import DELIVER, says
from utils.loopback import HANG, RESET, SERVER_ERROR, Loopback, Say

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

RUN = "gamedev run --pack pack --cooldown 0 --retry-delay 0"
THREE = f"{RUN} --harness api --models middling poor good"
PAGES = {
    "good": "<html>ready</html>",
    "middling": "<html>ready never-ends</html>",
    "poor": "<html>ready never-ends never-moves never-scores</html>",
}
PRICE = {"input": 0, "output": 1000}
"""So a reply of 100 tokens, which is its limit, costs $0.10."""


def reply(request):
    return Say(PAGES[request.model], output_tokens=100)


@pytest.fixture
def server(octathlon, stand_in, add_task):
    for name in "abcde":
        add_task(name)
    with Loopback(reply) as server:
        for name in PAGES:
            octathlon.model(name, server, price=PRICE, max_tokens=100, max_retries=2)
        yield server


def calls(server):
    return Counter(request.model for request in server.requests)


def test_three_models_come_out_in_order_and_cost_the_tally_after_a_kill(octathlon, server):
    server.respond = lambda request: HANG if request.number == 13 else reply(request)
    line = f"{THREE} --only a,b,toy --repeats 4 --budget-usd 10"
    command = [sys.executable, "-m", "tests.gamedev.doubles", *line.split()]
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, stdout=subprocess.PIPE) as process:
        try:
            octathlon.wait_for(lambda: len(server.requests) == 14, process)
        finally:
            process.kill()
    assert "25 (" in octathlon(f"{line} --jobs 3").out
    builds = load_builds()
    assert list(builds.scores.model) == ["good", "middling", "poor"]
    assert (list(builds.scores.score), list(builds.scores.strict)) == ([100, 75, 25], [100, 0, 0])
    assert (builds.scores.score_low < builds.scores.score).all() and set(builds.scores.games) == {12}
    leads = builds.differences.query("measure == 'score'")
    assert list(leads.difference) == [25, 75, 50] and list(leads.better.fillna("")) == ["", "good", "middling"]
    assert list(leads.low > 0) == [False, True, True]
    assert (server.billed.calls, builds.games.cost_usd.sum()) == (36, pytest.approx(server.billed.dollars(0, 1000)))
    assert builds.games.lost_usd.sum() == pytest.approx(0.1)
    assert (builds.checks.status == "FAIL").sum() == 12 * (1 + 3)
    assert "| good | 100 (" in (octathlon.folder / "output/comparison/comparison.md").read_text(encoding="utf-8")
    assert "api-poor/_repeat-2/toy: L1" in octathlon("gamedev test toy --pack pack --exp-id comparison").out


def test_repeats_tell_models_apart_on_a_few_graded_tasks(octathlon, server):
    shares = {"good": 90, "middling": 50, "poor": 5}
    server.respond = lambda request: Say(f"<html>ready graded {shares[request.model] + request.number % 4}</html>")
    out = " ".join(octathlon(f"{THREE} --only a,b,c").out.split())
    assert "Graded score" in out and "graded 92.0" in out and "cannot tell models apart" in out
    assert load_builds().differences.better.isna().all()
    assert "these tasks only" in " ".join(octathlon(f"{THREE} --only a,b,c --repeats 4").out.split())
    octathlon(f"{THREE} --only a --repeats 5")
    builds = load_builds()
    means = builds.games.groupby(["model", "task"]).graded.mean().groupby("model").mean()
    assert list(builds.scores.score) == pytest.approx(list(means[list(shares)]))
    leads = builds.differences.query("measure == 'score'")
    assert list(leads.difference) == pytest.approx([40, 85, 45], abs=1)
    assert list(leads.better) == ["good", "good", "middling"]


def test_a_reply_that_was_saved_just_before_a_kill_is_not_bought_again(octathlon, server, monkeypatch):
    def killed(*_, **__):
        raise OSError("The disk is full")

    with monkeypatch.context() as patch:
        patch.setattr("octathlon.gamedev.generating.harness.replace_file", killed)
        octathlon(f"{THREE} --only toy", status=1)
    octathlon(f"{THREE} --only toy")
    assert server.billed.calls == 3


@pytest.mark.parametrize("jobs", [1, 5])
def test_a_budget_holds_and_leaves_the_models_level(octathlon, server, jobs):
    for budget, each in [(0.29, 0), (0.85, 2), (0.85, 2), (1.25, 4)]:
        assert "higher --budget-usd" in octathlon(f"{THREE} --budget-usd {budget} --jobs {jobs}", status=1).out
        assert [calls(server)[name] for name in PAGES] == [each] * 3
    assert set(load_builds().scores.tasks) == {4}


@pytest.mark.parametrize(("fault", "asked"), [(SERVER_ERROR, 3), (RESET, 1)])
def test_under_a_budget_no_model_runs_ahead_of_one_whose_provider_is_down(octathlon, server, fault, asked):
    server.respond = lambda request: (
        fault if request.model == "poor" and "Build b" in request.prompt else reply(request)
    )
    octathlon(f"{THREE} --budget-usd {0.65 if fault is RESET else 10}", status=1)
    assert calls(server) == {"good": 2, "middling": 2, "poor": 1 + asked}
    scores = load_builds().scores
    assert set(scores.tasks) == {1} and "Left out, as not every model has finished them: b." in scores.attrs["notes"]


def test_a_dry_run_prices_the_work(octathlon, server):
    out = " ".join(octathlon(f"{THREE} --repeats 2 --dry-run --budget-usd 1").out.split())
    assert "all 36 $0.00 $3.60 $3.60" in out and "pays for 3 of the 12 rounds" in out
    assert not server.requests and not (octathlon.folder / "output").exists()
    server.respond = lambda request: Say(PAGES["good"], output_tokens=50)
    octathlon(f"{THREE} --only toy")
    assert "api good 5 $0.0500 $0.25 $0.50 measured" in " ".join(octathlon(f"{THREE} --dry-run").out.split())


def test_a_budget_binds_a_cli_between_games(octathlon, server, stand_in):
    dear = says(type="turn.completed", usage={"input_tokens": 0, "output_tokens": 100_000})
    stand_in("codex", f"{dear}; {DELIVER}")
    stand_in("claude", f'echo "$*"; {DELIVER}')
    line = f"{RUN} --models claude-sonnet-4-5 codex=gpt-5 --no-isolation --budget-usd 2.5 --base-url {server.url}"
    assert "needs --attempt-usd" in octathlon(line, status=2).err
    assert "codex cannot be held" in octathlon(f"{line} --attempt-usd 0.2", status=1).err
    games = load_builds().games
    assert Counter(games.model) == {"claude-sonnet-4-5": 2, "gpt-5": 2}
    assert (games.cost_usd.sum(), games.lost_usd.sum()) == pytest.approx((2, 0.4))
    traces = (octathlon.folder / "output").glob("*/claude-*/a/*/*/trace.jsonl")
    assert "--max-budget-usd 0.2" in next(traces).read_text()


def test_mistakes_stop_before_any_call(octathlon, server):
    octathlon.model("unbounded", server, price=PRICE)
    assert "Name each model once" in octathlon(f"{THREE} good", status=2).err
    assert "names no model" in octathlon(f"{THREE} api=", status=2).err
    assert "`max_tokens`" in octathlon(f"{THREE} unbounded --budget-usd 9", status=2).err
    assert not server.requests
    with pytest.raises(InputError, match="no built game in output"):
        load_builds()


@pytest.mark.parametrize("tasks", [3, 6, 20])
def test_equal_models_are_seldom_told_apart_and_intervals_hold_the_truth(tasks):
    """Tasks differ in difficulty, and each model has its own luck with each, which repeats do not average away."""
    rng, trials = random.Random(tasks), 150
    false_findings = misses = 0
    for _ in range(trials):
        ease = [rng.random() for _ in range(tasks)]
        chances = {model: [rng.betavariate(0.01 + 3 * p, 3.01 - 3 * p) for p in ease] for model in "xyz"}
        results = {m: [sum(rng.random() < p for _ in range(3)) / 3 for p in own] for m, own in chances.items()}
        false_findings += any(pair.better for pair in paired_differences("score", results))
        _, low, high = padded_interval(results["x"])
        misses += not low <= 0.5 <= high
    assert max(false_findings, misses) <= 0.07 * trials


@pytest.mark.parametrize("repeats", [(2, 2, 2), (5, 5, 5), (3, 4, 9)])
def test_intervals_over_games_hold_the_truth_about_those_tasks(repeats):
    """Each model is best at another task, and all are equal on the three together."""
    rng, trials = random.Random(sum(repeats)), 150
    false_findings = misses = 0
    for _ in range(trials):
        ease, units = [rng.random() for _ in range(3)], {}
        for model, count in zip("xyz", repeats, strict=True):
            by_task = [[float(rng.random() < p) for _ in range(count)] for p in rng.sample(ease, 3)]
            units[model] = [unit for games in by_task for unit in as_units(games, min(repeats))]
        false_findings += any(pair.better for pair in paired_differences("score", units))
        _, low, high = padded_interval(units["y"])
        misses += not low <= sum(ease) / 3 <= high
    assert max(false_findings, misses) <= 0.07 * trials


@pytest.mark.parametrize("games", [6, 9, 15, 47])
def test_a_model_that_now_and_then_delivers_nothing_gets_no_false_lead(games):
    """Both average 0.72. In a few games, the first often shows only its higher scores."""
    rng, trials = random.Random(games), 150
    misses = 0
    for _ in range(trials):
        uneven = [rng.gauss(0.8, 0.03) * (rng.random() > 0.1) for _ in range(games)]
        (lead,) = paired_differences("score", {"x": uneven, "y": [rng.gauss(0.72, 0.03) for _ in range(games)]})
        misses += bool(lead.better) or not lead.gap.low <= 0 <= lead.gap.high
    assert misses <= 0.07 * trials


def test_the_game_is_the_unit_only_where_no_lead_over_tasks_could_pass():
    for tasks, better in [(TOO_FEW_TASKS, None), (TOO_FEW_TASKS + 1, "x")]:
        assert paired_differences("score", {"x": [1] * tasks, "y": [0] * tasks})[0].better == better


def test_one_game_each_bounds_no_lead():
    assert paired_differences("score", {"x": [1.0], "y": [0.98]})[0].gap[1:] == (-1, 1)

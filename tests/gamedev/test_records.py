"""What is saved about a game stays true: its tries, its cost, and the page and pack that its verdict is on."""

import json
import shutil
import sys

import pytest

from octathlon import load_builds
from octathlon.gamedev.faults import outside_fault
from octathlon.gamedev.pack import Pack
from tests.command_line import ROOT
from tests.gamedev.doubles import DELIVER, KEY, RUN, saved, says, trace
from utils.loopback import Loopback

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

API = "gamedev run --pack pack --exp-id x --cooldown 0 --retry-delay 0 --harness api --model mine"
CLAUDE = f"{RUN} --model claude-sonnet-4-5 --no-isolation"
CODEX = f"{RUN} --harness codex --model gpt-5 --no-isolation"
TEST, REPORT = "gamedev test --pack pack --exp-id x", "gamedev report --pack pack --exp-id x"
CODEX_USAGE = says(type="turn.completed", usage={"input_tokens": 1000, "output_tokens": 100})
CODEX_COST = (1000 * 1.25 + 100 * 10) / 1e6


def games(octathlon):
    return load_builds(octathlon.folder / "output").games.set_index("task")


def test_a_models_failure_stands_and_every_try_is_paid_for(octathlon, stand_in):
    replies = ["No.", "Still no.", "<html>ready</html>", "<html>ready again</html>"]
    with Loopback(lambda request: replies[request.number]) as server:
        octathlon.model("mine", server, price={"input": 200, "output": 1000})
        for options, calls in [("", 1), ("", 1), ("--max-retries 2", 2), ("--max-retries 2", 2), ("", 2)]:
            assert "Not delivered: toy" in octathlon(f"{API} {options}", status=1).out
            assert server.billed.calls == calls
        assert "Took more than one attempt: 1 game" in octathlon(f"{API} --max-retries 5").out
        assert (saved(octathlon)["attempts"], server.billed.calls) == (3, 3)
        out = octathlon(f"{API} --no-skip").out
    assert "Generated again after an earlier result: 1 game" in out
    assert f"{server.billed.dollars(200, 1000):.4f}" in out
    assert games(octathlon).output_tokens["toy"] == server.billed.output_tokens


@pytest.mark.parametrize("page", ["<html>ready, mended</html>", "<html>ready never-MOVES</html>\n", None])
def test_a_page_changed_by_hand_is_no_success_and_earns_no_new_try(octathlon, stand_in, page):
    stand_in("codex", "echo '<html>ready never-moves</html>' > index.html")
    octathlon(CODEX)
    path = octathlon.folder / "output/x/toy/index.html"
    delivered = path.read_bytes()
    path.write_text(page) if page else path.unlink()
    stand_in("codex", DELIVER)
    for command in (REPORT, CODEX, *[TEST] * bool(page)):
        out = octathlon(command).out
        assert "0/1 (0.0)" in out and "CHANGED since the model delivered it" in out
    assert games(octathlon).score["toy"] == 0
    path.write_bytes(delivered)
    octathlon(CODEX)
    assert list(games(octathlon).loc["toy", ["status", "score"]]) == ["OK", 75]


def test_a_verdict_does_not_pass_to_another_page(octathlon, stand_in):
    stand_in("codex", "echo '<html>ready never-moves</html>' > index.html")
    octathlon(CODEX)
    delivered = saved(octathlon, "index.html")
    octathlon.write("output/x/toy/index.html", "<html>ready</html>")
    octathlon(f"{TEST} --l2-only")
    octathlon.write("output/x/toy/index.html", delivered)
    for command in (REPORT, f"{TEST} --l1-only"):
        out = octathlon(command).out
        assert "0/1 (0.0)" in out and "Without a verdict on the page that is there now" in out


def test_a_page_put_in_place_of_a_failure_is_no_success(octathlon, stand_in):
    stand_in("codex", "echo thinking")
    octathlon(CODEX, status=1)
    octathlon.write("output/x/toy/index.html", "<html>ready</html>")
    assert "0/1 (0.0)" in octathlon(TEST).out


@pytest.mark.parametrize(
    ("file", "caution", "step"),
    [
        ("tests/toy/checks.js", "JUDGED BY OTHER CHECKS", "judge"),
        ("tests/toy/checks.json", "JUDGED BY OTHER CHECKS", "judge"),
        ("tests/shared/kit.js", "JUDGED BY OTHER CHECKS", "judge"),
        ("task/toy/tdd.md", "BUILT FROM OTHER DOCUMENTS", "skip"),
    ],
)
def test_results_from_two_versions_of_a_pack_are_kept_apart(octathlon, stand_in, file, caution, step):
    stand_in("codex", DELIVER)
    octathlon.write("pack/tests/shared/kit.js", "")
    octathlon(CODEX)
    octathlon.write(f"pack/{file}", (octathlon.folder / "pack" / file).read_text() + " ")
    assert caution in octathlon(REPORT).out
    assert f"toy: {step}" in octathlon(f"{CODEX} --dry-run").out
    octathlon(f"{CODEX} --exp-id y --model other")
    assert "table of their own" in " ".join(octathlon("gamedev report --pack pack").out.split())
    assert games(octathlon).pack.nunique() == 2
    octathlon(CODEX)
    assert games(octathlon).pack.nunique() == 1 + (step == "skip")


def test_an_empty_document_stops_the_run_before_any_call(octathlon, stand_in):
    stand_in("codex", DELIVER)
    octathlon.write("pack/task/toy/tdd.md", "\ufeff \n")
    assert "tdd.md is empty" in octathlon(CODEX, status=2).err
    assert not (octathlon.folder / "output").exists()


def test_a_game_whose_verdicts_were_lost_does_not_score_0_in_silence(octathlon, stand_in):
    stand_in("codex", DELIVER)
    octathlon(CODEX)
    (octathlon.folder / "output/x/toy/report-l2.json").unlink()
    assert any("verdicts are missing" in note for note in load_builds().scores.attrs["notes"])


def test_a_tasks_hashes_ignore_line_ends_and_other_tasks(add_task, tmp_path):
    def hashes():
        task = Pack.read(tmp_path / "pack").tasks[0]
        return task.documents_sha256(), task.checks_sha256("l1"), task.checks_sha256("l2")

    suite = add_task("a", "one\ntwo\n")
    before = hashes()
    add_task("b")
    suite.write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    assert hashes() == before


def test_a_graded_game_is_judged_again_under_another_case_seed(octathlon, stand_in, add_task):
    add_task("zed")
    stand_in("codex", """echo go; case "$*" in *toy*) echo '<html>ready graded</html>' > index.html;; esac""")
    octathlon(CODEX, status=1)
    assert "| 100.0 | 100.0 | — | 20.0 |" in saved(octathlon, "report.md", "")
    assert list(games(octathlon).score) == [40, 0]
    octathlon(f"{CODEX} --exp-id y --model other --case-seed 1", status=1)
    assert games(octathlon).pack.nunique() == 2
    assert "toy: L1" in octathlon(f"{CODEX} --case-seed 1", status=1).out
    assert games(octathlon).pack.nunique() == 1


def test_claudes_subagents_are_counted_at_their_own_prices(octathlon, stand_in):
    def used(tokens):
        return {"inputTokens": tokens, "outputTokens": tokens, "cacheReadInputTokens": 0, "costUSD": 1}

    models = {"claude-sonnet-4-5[1m]": used(1000), "claude-haiku-4-5-20251001": used(5000)}
    result = says(type="result", usage={"input_tokens": 1000, "output_tokens": 1000}, modelUsage=models)
    stand_in("claude", f"{result}; {DELIVER}")
    octathlon(CLAUDE)
    assert (saved(octathlon)["output"], saved(octathlon)["provider_cost_usd"]) == (6000, 2)
    assert games(octathlon).cost_usd["toy"] == pytest.approx((1000 * (3 + 15) + 5000 * (1 + 5)) / 1e6)


def test_claudes_partial_messages_keep_it_alive_and_are_not_saved(octathlon, stand_in):
    """They would hold a key in pieces, which no search would find."""
    pieces = "; sleep 0.1; ".join(says(type="stream_event", text=letter) for letter in KEY)
    writing = f'case "$*" in *--include-partial-messages*) {pieces};; *) sleep 100;; esac'
    stand_in("claude", f"{writing}; {says(type='assistant', text=KEY)}; {DELIVER}")
    octathlon(f"{CLAUDE} --stale-cap 2")
    assert json.loads(trace(octathlon)) == {"type": "assistant", "text": "[key]"}


@pytest.mark.parametrize(
    ("complaint", "fault"),
    [
        ("Quota exceeded. Check your plan and billing details.", "credit"),
        ("You've hit your usage limit. Try again later.", "credit"),
        ("Your workspace is out of credits. Add credits to continue.", "credit"),
        ("You hit your spend cap set in your workspace.", "credit"),
        ("Credit balance is too low", "credit"),
        ("unexpected status 401 Unauthorized: Incorrect API key provided", "key"),
        ("unexpected status 404 Not Found: The model does not exist", "model name"),
        ("exceeded retry limit, last status: 429 Too Many Requests", "provider"),
        ("stream disconnected before completion: error sending request", "provider"),
        ("Selected model is at capacity. Please try a different model.", "provider"),
        ("API Error: Repeated 529 Overloaded errors", "provider"),
        ("API Error: 500 Internal server error", "provider"),
        ("Codex ran out of room in the model's context window.", None),
        ("Prompt is too long", None),
        ("error_max_turns", None),
        ("error_max_budget_usd", None),
    ],
)
def test_whose_fault_a_clis_last_words_show(complaint, fault):
    assert outside_fault(complaint) == fault


@pytest.mark.parametrize(
    ("script", "said", "stops"),
    [
        (says(type="turn.failed", error={"message": "Quota exceeded. Check your plan."}), "out of credit", True),
        (says(type="turn.failed", error={"message": "stream disconnected"}) + "; exit 1", "provider's fault", False),
        ("echo no such option >&2; exit 2", "never asked the model", True),
    ],
)
def test_what_is_not_the_models_fault_uses_no_attempt(octathlon, stand_in, add_task, script, said, stops):
    add_task("zed")
    stand_in("codex", script)
    assert said in octathlon(CODEX, status=1).err
    assert (octathlon.folder / "output/x/zed").exists() != stops
    stand_in("codex", f"{CODEX_USAGE}; {DELIVER}")
    assert "2/2 (100.0)" in octathlon(CODEX).out
    assert (saved(octathlon)["attempts"], saved(octathlon)["cost_usd"]) == (1, pytest.approx(CODEX_COST))


@pytest.mark.parametrize(
    "script",
    [
        says(type="result", is_error=False, result="API Error: 529"),
        says(type="error", message="stream disconnected") + "; " + says(type="item.completed"),
    ],
)
def test_an_error_that_was_only_quoted_or_was_got_over_excuses_nothing(octathlon, stand_in, script):
    stand_in("claude", f"{script}; exit 1")
    assert "Not delivered: toy" in octathlon(CLAUDE, status=1).out


@pytest.mark.parametrize(
    ("text", "allowed", "warning"),
    [
        ("Libraries may come from a cdn.", "", "speak of CDNs"),
        ("Libraries may come from a CDN.", "--allow-host a.test", None),
        ("Load https://A.test/x.js and https://b.test/y.js.", "--allow-host a.test", "name b.test, which"),
        ("Use the namespace http://www.w3.org/2000/svg.", "", None),
    ],
)
def test_a_dry_run_warns_of_hosts_that_pages_may_not_reach(octathlon, stand_in, text, allowed, warning):
    stand_in("codex", DELIVER)
    octathlon.write("pack/task/toy/tdd.md", text)
    octathlon.write("output/x/toy/index.html", "by hand")
    for command in (CODEX, TEST):
        err = octathlon(f"{command} --dry-run {allowed}").err
        assert warning in err if warning else "--allow-host" not in err


@pytest.fixture
def released(octathlon, stand_in):
    """What the first release stored after two runs with a stand-in for Codex: a game, a failure and a spent quota."""
    stored = ROOT / "tests/promises/format_1_gamedev"
    shutil.rmtree(octathlon.folder / "pack")
    shutil.copytree(stored / "pack", octathlon.folder / "pack")
    shutil.copytree(stored / "x", octathlon.folder / "output/x")
    stand_in("codex", f"{CODEX_USAGE}; {DELIVER}")


def test_an_experiment_of_the_first_release_opens_and_resumes(octathlon, released):
    out = octathlon(REPORT).out
    assert "1/3 (33.3)" in out and "Saved without hashes" in out
    assert list(games(octathlon).cost_usd[["built", "empty"]]) == pytest.approx([CODEX_COST, 2 * CODEX_COST])
    out = octathlon(CODEX, status=1).out
    assert "1 game to do and 2 finished" in out and "2/3 (66.7)" in out and "Not delivered: empty" in out
    assert "3/3 (100.0)" in octathlon(f"{CODEX} --max-retries 2").out
    assert games(octathlon).cost_usd["empty"] == pytest.approx(3 * CODEX_COST)


def test_a_page_of_the_first_release_that_changed_its_size_stays_changed(octathlon, released):
    octathlon.write("output/x/built/index.html", "<html>ready, mended</html>")
    for command in (REPORT, TEST, TEST):
        assert "0/3 (0.0)" in octathlon(command).out

"""The agent CLIs here are stand-ins: shell scripts on a PATH that holds no real one."""

import json
import sys
import venv

import pytest

from octathlon.gamedev.generating.one_request import page_in
from octathlon.gamedev.pack import STARTER
from tests.gamedev.doubles import DELIVER, RUN, saved, says, trace
from utils.loopback import BAD_KEY, SERVER_ERROR, Loopback

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

CLAUDE_USAGE = {
    "input_tokens": 10,
    "cache_read_input_tokens": 200,
    "cache_creation_input_tokens": 30,
    "output_tokens": 4,
}
CLAUDE_RESULT = says(type="result", usage=CLAUDE_USAGE, total_cost_usd=0.5)


def test_an_agent_that_looks_for_the_tests_finds_none(octathlon, stand_in, bubblewrap):
    octathlon.write("output/earlier/toy/report-l2.json", "{}")
    octathlon.write("visible/checks.js", "")
    octathlon.write(".env", "A=hidden")
    wanted = "-name 'checks.js*' -o -name 'report-l*' -o -name broken.json"
    search = f"find {octathlon.folder} {STARTER.parent} /envarena /home {wanted}"
    stand_in(
        "agent",
        f"{search}; cat {octathlon.folder}/.env; ls; echo $UNRELATED_SECRET; (echo > tdd.md); cat tdd.md; {DELIVER}",
    )
    # Even with the folders around them mounted.
    octathlon("gamedev run --pack pack --exp-id x --harness agent --mount . --mount", STARTER.parent)
    found = [str(octathlon.folder / "visible/checks.js"), "game-spec.md", "target.md", "tdd.md", "", "The interface."]
    assert trace(octathlon).splitlines() == found
    assert saved(octathlon)["isolation"] == "bubblewrap"


def test_claude_is_recorded_and_a_finished_game_is_skipped(octathlon, stand_in, bubblewrap):
    stand_in("claude", f'echo "$@" $ANTHROPIC_BASE_URL $ANTHROPIC_API_KEY; {CLAUDE_RESULT}; {DELIVER}')
    command = f"{RUN} --model claude-sonnet-4-5 --max-turns 7"
    assert "1/1 (100.0)" in octathlon(command).out
    summary = saved(octathlon)
    assert [summary[field] for field in ("input", "cached_input", "cache_write", "output")] == [10, 200, 30, 4]
    assert summary["cost_usd"] == pytest.approx((10 * 3 + 200 * 0.3 + 30 * 3.75 + 4 * 15) / 1e6)
    assert (summary["harness_version"], summary["provider_cost_usd"]) == ("1.2 (stand-in)", 0.5)
    assert trace(octathlon).startswith(
        "-p Build toy in /envarena/workspace/index.html. --model claude-sonnet-4-5 --max-turns 7"
    )
    assert "--include-partial-messages http://127.0.0.1:9 [key]\n" in trace(octathlon)
    assert saved(octathlon, "index.html") == "<html>ready !</html>\n"
    assert "0 games to do and 1 finished" in octathlon(command).out
    assert "another --exp-id" in octathlon(f"{RUN} --model other", status=2).err
    assert "Generated again" in octathlon(f"{command} --no-skip").out
    assert (octathlon.folder / "output/x/.replaced/toy/1/index.html").is_file()


def test_codex_is_retried_from_scratch_and_its_usage_summed(octathlon, stand_in):
    usage = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 9, "reasoning_output_tokens": 5}
    turns = [{"input_tokens": 1, "output_tokens": 1}, usage]
    said = "; ".join(f"echo '{json.dumps({'type': 'turn.completed', 'usage': turn})}'" for turn in turns)
    tried = octathlon.folder / "tried"
    stand_in("codex", f"{said}; [ -e index.html ] && exit 9; {DELIVER}; [ -e {tried} ] && exit; echo > {tried}; exit 3")
    assert "NOT ISOLATED" in octathlon(f"{RUN} --harness codex --model m --max-retries 3 --no-isolation").out
    generation = saved(octathlon, "generation.json")
    assert [attempt["failure_reason"] for attempt in generation["attempt_details"]] == ["harness_exit_3", None]
    assert generation["token_usage"] == {
        "input": 80,
        "cached_input": 120,
        "cache_write": 0,
        "output": 18,
        "reasoning_output": 10,
    }
    assert (generation["successful_attempt"], generation["usage_complete"], saved(octathlon)["cost_usd"]) == (
        2,
        True,
        None,
    )


@pytest.mark.parametrize(
    ("script", "option", "reason"),
    [
        (f"{DELIVER}; while :; do echo busy; sleep 0.2; done", "--wall-cap 1", "wall_timeout"),
        ("sleep 100", "--stale-cap 1", "stale_timeout"),
        ("exit 0", "", "no_index_html"),
        ("ln -s tdd.md index.html", "", "invalid_index_html"),
        ("echo '<html>' > index.html", "", "incomplete_index_html"),
    ],
)
def test_a_failed_attempt_gives_its_reason_and_no_game(octathlon, stand_in, bubblewrap, script, option, reason):
    stand_in("claude", script)
    octathlon(f"{RUN} --model m {option}", status=1)
    summary = saved(octathlon)
    assert (summary["status"], summary["failure_reason"], summary["input"]) == ("GEN_FAIL", reason, None)
    assert not (octathlon.folder / "output/x/toy/index.html").exists()


def test_a_refused_key_is_tried_as_a_bearer_token_and_then_stops_the_batch(octathlon, stand_in, add_task):
    refusal = says(type="result", is_error=True, result="API Error: 401") + "; exit 1"
    stand_in("claude", f'[ -z "$ANTHROPIC_AUTH_TOKEN" ] && {{ {refusal}; }}; {DELIVER}')
    octathlon(f"{RUN} --model m --no-isolation")
    (attempt,) = saved(octathlon, "generation.json")["attempt_details"]
    assert (attempt["auth_mode"], attempt["auth_fallback_used"]) == ("bearer", True)
    stand_in("claude", refusal)
    add_task("u"), add_task("v")
    assert "Check ANTHROPIC_API_KEY" in octathlon(f"{RUN} --model m --no-isolation", status=1).err
    assert not (octathlon.folder / "output/x/v").exists()


def test_a_failed_agent_is_quoted(octathlon, stand_in):
    stand_in("codex", says(type="error", message="Codex ran out of room") + "; echo noise >&2; exit 1")
    ran = octathlon(f"{RUN} --harness codex --model m --no-isolation", status=1)
    assert "(harness_exit_1: Codex ran out of room)" in ran.out
    stand_in("codex", "echo thinking; echo starting >&2; echo it broke >&2; echo >&2; exit 2")
    octathlon(f"{RUN} --harness codex --model m --no-isolation --no-skip", status=1)
    assert saved(octathlon)["failure_detail"] == "it broke"


def test_a_command_may_be_a_virtual_environments_python(octathlon, stand_in, bubblewrap):
    venv.create("own", symlinks=True)
    (packages,) = octathlon.folder.glob("own/lib/*/site-packages")
    (packages / "agent.py").write_text("import sys; print(sys.argv[1:]); open('index.html', 'w').write('</html>')")
    line = ["gamedev run --pack pack --exp-id x --harness", "own/bin/python -m agent --llm={model} {prompt}"]
    assert "needs --model" in octathlon(*line, status=2).err
    octathlon(*line, "--model", "{prompt}")
    assert trace(octathlon) == "['--llm={prompt}', 'Build toy in /envarena/workspace/index.html.']\n"


def test_mistakes_stop_before_the_agent_runs(octathlon, stand_in, add_task, monkeypatch):
    stand_in("claude", DELIVER)
    (octathlon.folder / "bin/bwrap").unlink(missing_ok=True)
    assert "--no-isolation" in octathlon(f"{RUN} --model m", status=2).err
    assert "Did you mean 'codex'" in octathlon(f"{RUN} --harness codx", status=2).err
    assert "toy: generate" in octathlon(f"{RUN} --model m --no-isolation --dry-run").out
    add_task("zed", "not JavaScript")
    assert "checks.js: does not load" in octathlon(f"{RUN} --model m --no-isolation", status=2).err
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "Set ANTHROPIC_API_KEY" in octathlon(f"{RUN} --model m --no-isolation", status=2).err
    assert not (octathlon.folder / "output").exists()


def test_the_api_harness_spends_no_attempt_on_a_provider_fault(octathlon, stand_in, add_task):
    replies = [SERVER_ERROR, "Here it is.\n```html\n<html>ready</html>\n```\nEnjoy.", BAD_KEY]
    add_task("zed")
    with Loopback(lambda request: replies[request.number]) as server:
        octathlon.model("mine", server, price={"input": 2, "output": 10})
        ran = octathlon("gamedev run --pack pack --exp-id x --cooldown 0 --harness api --model mine", status=1)
    assert "Unfinished: zed" in ran.out
    assert "The interface." in str(server.requests[1].said_by("user"))
    assert saved(octathlon, "index.html") == "<html>ready</html>\n"
    assert (saved(octathlon)["attempts"], saved(octathlon)["cost_usd"]) == (
        1,
        pytest.approx(server.billed.dollars(2, 10)),
    )


def test_a_page_that_was_cut_off_says_so(octathlon, stand_in):
    with Loopback(lambda request: f"<html>{'long ' * 100}</html>") as server:
        octathlon.model("mine", server, max_tokens=20)
        ran = octathlon("gamedev run --pack pack --exp-id x --harness api --model mine", status=1)
    assert "incomplete_index_html: the reply was cut off; raise `max_tokens`" in ran.out


@pytest.mark.parametrize(
    ("reply", "page"),
    [
        ("No.", ""),
        ("<!DOCTYPE html>\n<html>\n</html> Done.", "<!DOCTYPE html>\n<html>\n</html>\n"),
        (
            "```html\n<html>a</html>\n```\nBetter:\n```\n<html>'</html>'b</html>\n```\nIt ends in </html>.",
            "<html>'</html>'b</html>\n",
        ),
        ("```html\n<html>cut", "<html>cut"),
    ],
)
def test_the_page_is_the_last_whole_document_in_a_reply(reply, page):
    assert page_in(reply) == page

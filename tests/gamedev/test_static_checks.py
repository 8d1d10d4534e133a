import json
import random
import re

import pytest

from games import InputError
from octathlon.gamedev.files import static_results
from octathlon.gamedev.judging import static
from octathlon.gamedev.judging.scanner import hits, only_lookaheads
from octathlon.gamedev.judging.static import judge_source
from octathlon.gamedev.judging.static_checks import read_static_checks

PAGE = "<html><!-- boss --><script>let score = 0;\nscore += 1; eval('1'); // trusted\n</script></html>"


@pytest.fixture
def judge(tmp_path):
    def run(html=PAGE, **sections):
        hinted = {
            name: [{"fix_hint": "Mend it."} | check for check in checks] if isinstance(checks, list) else checks
            for name, checks in sections.items()
        }
        (tmp_path / "checks.json").write_text(json.dumps(hinted, indent=1), encoding="utf-8-sig", newline="\r\n")
        (tmp_path / "index.html").write_text(html, encoding="utf-8")
        return judge_source(tmp_path / "index.html", read_static_checks(tmp_path / "checks.json"))

    return run


def passed(report):
    return [result["status"] == "PASS" for result in static_results(report)]


def test_each_kind_of_pattern_passes_and_fails_under_its_older_names(judge):
    report = judge(
        checks=[
            {"type": "static_any", "patterns": ["boss", "nothing"], "priority": "P0", "description": "A boss"},
            {"type": "regex", "patterns": ["score", "Score"]},
            {"type": "min_size_kb", "value": 1, "level": "P2"},
        ],
        anti_patterns=[
            {"type": "regex", "patterns": [r"eval\("], "exclude_in": ["trusted"]},
            {"type": "regex_forbid", "patterns": [r"eval\("], "exclude_in": ["elsewhere"]},
        ],
        proximity_checks=[
            {"type": "regex", "patterns": ["let.*eval"]},
            {"type": "regex_near", "patterns": ["score"], "min_count": 3},
        ],
    )
    assert passed(report) == [True, False, False, True, False, True, False]
    assert report["checks"][0] == {
        "id": "checks-1",
        "level": "P0",
        "name": "A boss",
        "status": "PASS",
        "matched": ["boss"],
    }
    assert (report["checks"][1]["missing"], report["checks"][1]["fix_hint"]) == (["Score"], "Mend it.")
    assert list(report["summary"].values()) == [0, 0, 1, 1, 1, 3, 0, 1, 1]
    assert not report["pass"]


def test_tools(judge, node):
    tools = [
        {"type": "html_parse"},
        {"type": "tool_check", "tool": "html_structure", "required_tags": ["canvas"]},
        {"type": "script_not_empty"},
        {"type": "script_not_empty", "min_length": 10},
        {"type": "required_file", "paths": ["../"]},
    ]
    assert passed(judge(tool_checks=tools)) == [True, False, False, True, False]
    switches = {"requires_html_entry": True, "requires_js_syntax": True}
    assert passed(judge("<script type=module>import x from 'y'; await x;</script>", tool_checks=switches)) == [True] * 2
    assert passed(judge("<script>let a; let a;</script>", tool_checks=switches)) == [True, False]
    assert passed(judge("<html></html>", tool_checks=switches)) == [True, False]


def test_a_shader_or_json_fails_the_syntax_check_unless_the_pack_leaves_data_out(judge, node):
    tools = [{"type": "js_syntax"}, {"type": "js_syntax", "javascript_only": True}]
    data = '<script type="x-shader/x-vertex">void main() {}</script><script type=application/json>{"a": 1}</script>'
    assert passed(judge(f"{data}<script>go();</script>", tool_checks=tools)) == [False, True]
    assert passed(judge(f"{data}<script type='text/JavaScript'>go(;</script>", tool_checks=tools[1:])) == [False]


def test_only_undeclared_names_are_reported(judge, node):
    code = """window.shared = 1; const {a, b: [c = a, ...d]} = {key: shared}; class K { m(p) { return p.q + ghost; } }
    out: for (;;) { try { new K(c, d, document, Math, KeyboardEvent, typeof maybe); } catch (e) { e; break out; } }"""
    report = judge(f"<script>{code}</script>", tool_checks=[{"type": "tool_check", "tool": "eslint_undef"}])
    assert report["tool_checks"][0]["info"] == "ReferenceError: ghost (line 1)"


def test_a_linked_script_is_searched(judge, tmp_path):
    (tmp_path / "my game.js").write_text("hidden()")
    html = "<script src='my%20game.js?v=1'></script><script src='https://cdn.invalid/x.js'></script>"
    assert passed(judge(html, checks=[{"type": "regex", "patterns": ["hidden"]}])) == [True]


def test_a_runaway_pattern_fails_alone_and_a_lookahead_chain_is_quick(judge, monkeypatch):
    monkeypatch.setattr(static, "SCAN_SECONDS", 0.5)
    patterns = ["(a+)+b", r"(?=[\s\S]*a)(?=[\s\S]*missing)", "a"]
    report = judge("a" * 200_000, checks=[{"type": "regex", "patterns": [pattern]} for pattern in patterns])
    assert passed(report) == [False, False, True]
    assert [result.get("timed_out") for result in report["checks"]] == [True, None, None]


def test_the_lookahead_shortcut_never_changes_a_verdict():
    rng = random.Random(0)
    parts = [
        r"(?=[\s\S]*a)",
        r"(?=[\s\S]*?(?:b|cc))",
        r"(?=[\s\S]*ab|c)",
        r"(?![\s\S]*c)",
        r"(?=[\s\S]*[)|]a)",
        "b",
        "|",
    ]
    shortcuts = 0
    for _ in range(3000):
        pattern, text = "".join(rng.choices(parts, k=2)), "".join(rng.choices("abc)", k=4))
        shortcuts += only_lookaheads(pattern)
        assert hits("regex_all", pattern, text, []) == bool(re.search(pattern, text)), (pattern, text)
    assert shortcuts > 300


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"type": "regex_al"}, "Did you mean 'regex_all'"),
        ({"patterns": ["("]}, "not a Python regular expression"),
        ({"fix_hint": " "}, "check 2: fix_hint: should not be blank"),
        ({"patterns": []}, "patterns: needs at least one"),
        ({"level": "P3"}, "check 2: level"),
        ({"status": "PASS"}, "Remove it"),
        ({"id": "checks-1"}, "used twice"),
        ({"type": "tool_check", "tool": "node_syntax"}, "belongs in tool_checks"),
    ],
)
def test_a_bad_check_is_named(judge, change, message):
    good = {"type": "regex", "patterns": ["a"]}
    with pytest.raises(InputError, match=rf"checks\.json.*{message}"):
        judge(checks=[good, good | change])

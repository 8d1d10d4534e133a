import pytest

from games import InputError
from octathlon.gamedev.judging.mutation import mutants_of

# Of its numbers, the check sees the first and not the second. The third is a colour, and the fourth is never used.
PAGE = """<html><!-- ready 🎮 --><canvas></canvas><script type="application/json">[7]</script><script>
const [step, lives, hue, spare] = [1, 3, 200, 9], pen = document.querySelector(`canvas`).getContext(`2d`);
const painted = [pen.fillStyle = `rgb(${hue} 0 0)`, pen.fillRect(...JSON.parse(`[0, 0, 50, 50]`))];
var __gameTest = { reset() {}, getSnapshot: () => ({ step, lives }) };
</script></html>"""
SUITE = """module.exports = {timing: {settleMs: 0, loadMs: 120000, commandMs: 120000}, page: {reused: true}, suite: [{
  id: 'step', level: 'P0', timeoutMs: 120000,
  run: async ({browser}) => ({status: await browser.eval('step') === 1 ? 'PASS' : 'FAIL'})}]};"""


def test_mutants_are_sorted_by_what_they_change_and_a_missed_one_is_shown(octathlon, add_task, chromium):
    add_task("toy", SUITE)
    octathlon.write("pack/reference/toy/index.html", PAGE)
    out = " ".join(octathlon("gamedev validate --pack pack --mutants 9").out.split())
    assert "MISSED a change of state, at line 2: const [step, lives, hue, spare] = [1, [3 → 4], 200" in out
    assert "caught 1 of 2 mutants whose behaviour changed. Of the others, 1 changed only in look (0 caught), 1" in out


def test_each_kind_of_edit_is_made(node, tmp_path):
    page = tmp_path / "index.html"
    page.write_text("🎮<script type=module>if (!a && b < 2) c += Math.min('x', true);</script>", encoding="utf-8")
    scripts = [
        mutant.html.removeprefix("🎮<script type=module>").removesuffix("</script>") for mutant in mutants_of(page)
    ]
    tests = [
        "true",
        "false",
        "!a || b < 2",
        "(!a)",
        "(b < 2)",
        " a && b < 2",
        "!a && b <= 2",
        "!a && b >= 2",
        "!a && b < 3",
    ]
    bodies = [
        "",
        "c -= Math.min('x', true)",
        "c += Math.max('x', true)",
        "c += Math.min('', true)",
        "c += Math.min('x', false)",
    ]
    assert sorted(scripts) == sorted(
        [f"if ({test}) c += Math.min('x', true);" for test in tests] + [f"if (!a && b < 2) {body};" for body in bodies]
    )
    page.write_text("<script>if (</script>")
    with pytest.raises(InputError, match="does not parse"):
        mutants_of(page)

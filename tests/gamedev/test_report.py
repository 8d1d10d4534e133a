import json

import pytest

from games import InputError
from octathlon.gamedev.pack import Pack


@pytest.fixture
def game(octathlon, add_task):
    """Saves a result, with L2's verdicts written as in "P0+ P1- P2?": pass, fail, not applicable."""

    def save(name, l1, l2, **summary):
        add_task(name)
        statuses = {"+": "PASS", "-": "FAIL", "?": "NOT_APPLICABLE"}
        checks = [{"id": word, "level": word[:2], "status": statuses[word[2]], "detail": "<b>|"} for word in l2.split()]
        counts = {"l1": {"passed": l1, "total": 4}, "l2": {"passed": l2.count("+"), "total": len(checks)}}
        octathlon.write(f"output/x/{name}/summary.json", json.dumps(counts | summary))
        octathlon.write(f"output/x/{name}/report-l2.json", json.dumps({"checks": checks}))

    return save


def test_scores_follow_the_published_definitions(octathlon, game, add_task):
    made = {"model": "m", "harness": "codex", "input": 1000, "cached_input": 500, "cache_write": 0, "output": 200}
    game("a", 4, "P0+ P1+ P1? P2-", status="OK", file_size=1024, cost_usd=1, **made)
    game("b", 3, "P0+ P1+", status="OK", file_size=2048, generation={"usage_complete": False}, **made)
    game("c", 4, "P0+ P1+ P1- P1-", file_size=3072)
    game("d", 4, "P0+ P1?", status="OK", file_size=2048)
    game("e", None, "", status="GEN_FAIL", cost_usd=2, **made | {"output": 400})
    add_task("f")
    catalogue = {"a": {"genre": "Puzzle", "dimension": "3d"}, "b": {"genre": "puzzle ", "dimension": "2D"}}
    octathlon.write("pack/category/category.json", json.dumps(catalogue))
    octathlon("gamedev report --pack pack --exp-id x")
    lines = (octathlon.folder / "output/x/report.md").read_text(encoding="utf-8").splitlines()
    assert "| m | codex | 1/6 (16.7) | 93.8 | 79.2 | 100.0 | 60.0 | 0.0 |" in lines
    assert "| m | codex | 2.00 | 1.5 | 0.3 | 1.5000 |" in lines
    assert "| Puzzle | 1/2 (50.0) | 87.5 | 83.3 | 100.0 | 100.0 | 0.0 |" in lines
    assert "| 3D | 1/1 (100.0) | 100.0 | 66.7 | 100.0 | 100.0 | 0.0 |" in lines
    assert r"| a | L2 | P2 | P2- | \<b\>\| |" in lines
    assert "report-selection.md" in octathlon("gamedev report a --pack pack --exp-id x").out


def test_a_mixed_or_misplaced_experiment_is_refused(octathlon, game, node):
    game("a", 4, "P0+", model="one")
    game("b", 4, "P0+", model="two")
    assert "mixes the model one with two" in octathlon("gamedev report --pack pack --exp-id x", status=2).err
    octathlon.write("output/x/a/index.html", "ready")
    assert "--exp-id from: x" in octathlon("gamedev test --pack pack", status=2).err
    assert "--exp-id '../x'" in octathlon("gamedev report --pack pack --exp-id ../x", status=2).err


def test_a_one_layer_retest_keeps_the_other_layer(octathlon, game, node):
    game("a", 0, "P0+ P1+", status="OK", model="m")
    octathlon.write("output/x/a/index.html", "ready")
    assert "a: L1 1/1, L2 2/2" in octathlon("gamedev test --pack pack --exp-id x --all --l1-only").out
    assert "| m | — | 1/1 (100.0) |" in (octathlon.folder / "output/x/report.md").read_text(encoding="utf-8")
    assert json.loads((octathlon.folder / "output/x/a/summary-test.json").read_text())["l2"]["status"] == "SKIPPED"


def test_selecting_games():
    pack = Pack.read()
    assert [task.name for task in pack.select(["Lane-Runner, brick-breaker"])] == ["lane-runner", "brick-breaker"]
    assert [task.name for task in pack.select([], 2, 2)] == ["crate-pusher"]
    with pytest.raises(InputError, match="Did you mean 'lane-runner'"):
        pack.select(["lane-runer"])
    with pytest.raises(InputError, match="from 1 to 3"):
        pack.select([], 4)

"""The package called without the command line."""

import asyncio

from octathlon.events import Notice
from octathlon.gamedev.pack import Pack


def test_progress_goes_to_the_listener_and_nothing_is_printed(node, add_task, tmp_path, capfd):
    from octathlon.gamedev.actions import ExperimentOptions, judge_games

    for name, page in {"good": "ready", "bad": "not yet"}.items():
        add_task(name)
        (tmp_path / "x" / name).mkdir(parents=True)
        (tmp_path / "x" / name / "index.html").write_text(page)
    pack, notices = Pack.read(tmp_path / "pack"), []
    options = ExperimentOptions(output=tmp_path, exp_id="x", jobs=1, allowed_hosts=[], graphics="fast", dry_run=False)
    outcome = asyncio.run(judge_games(pack, pack.tasks, options, notices.append, l2=False))
    assert notices == [Notice("bad: L1 0/1", "note"), Notice("good: L1 1/1", "note")]
    assert "| bad | L1 | P1 | ready |" in outcome.report.path.read_text(encoding="utf-8")
    assert capfd.readouterr() == ("", "")

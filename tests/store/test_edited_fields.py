"""Edit any one field of a saved match: either `verify` fails, or no rating, score or cost changes."""

import asyncio
import json
from copy import deepcopy
from pathlib import Path
from random import Random

import pytest

from agent_eval.ratings.pools import pool_summaries
from agent_eval.records.consistency import Mismatch
from agent_eval.records.files import read_ratable_summary, read_summary, read_trajectory
from agent_eval.scores.scoreboard import score
from games import InputError
from octathlon import load_rubric
from octathlon.match.verify import Unverifiable, verify
from octathlon.store import spending
from tests.command_line import ROOT
from utils.loopback import CUT_OFF, Loopback, play

WITHOUT_A_CHECKSUM = {"evaluated", "lost_usd"}
FIELDS_PAST_THE_SUMMARY = 60
REMOVED = object()
ALIKE = [("win", "loss"), ("random", "forfeit"), ("scripted", "human"), ("bot", "random"), ("player", "fallback")]
OTHER_WORD = dict(ALIKE) | {second: first for first, second in ALIKE if second != "random"} | {"draw": "win"}


def fields(data, path=()):
    if path:
        yield path, data
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield from fields(value, (*path, key))


def other_values(value):
    if isinstance(value, bool):
        return [not value, REMOVED]
    if isinstance(value, int | float):
        return [value + 1, 0 if value else -1, REMOVED]
    if isinstance(value, str):
        return [OTHER_WORD.get(value, value + "0"), REMOVED]
    return [1] if value is None else [REMOVED]


def edited(data, path, value):
    holder = data = deepcopy(data)
    for key in path[:-1]:
        holder = holder[key]
    if value is REMOVED:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return data


def passes(path):
    try:
        read_ratable_summary(path)
        asyncio.run(verify(read_trajectory(path)))
    except Unverifiable:
        return True
    except (InputError, Mismatch):
        return False
    return True


def figures(path, rubric):
    """All that ratings are fitted to, the scores, and the spend."""
    summary = read_summary(path)
    scores = [(one.player, one.scores, one.totals) for one in score([summary], rubric).players]
    return pool_summaries([summary]), scores, spending.of_finished(summary, {})


@pytest.mark.parametrize("checksum", [True, False], ids=["as saved", "with no checksum"])
@pytest.mark.parametrize(
    "line",
    [
        "tricks --players m bot --set cards=3",
        "tricks --players learner random --set cards=2 --on-invalid forfeit",
        "dominion --players bot random --set max_turns=1",
    ],
)
def test_an_edit_fails_or_changes_no_figure(octathlon, line, checksum):
    with Loopback(lambda request: {0: "hm", 2: CUT_OFF}.get(len(server.requests) - 1) or play(request)) as server:
        octathlon.model("m", server, price={"input": 1, "output": 2})
        octathlon.model("learner", server, price={"input": 1, "output": 2}, memory=True)
        octathlon(f"play {line}")
    (path,), rubric = Path("output").rglob("*.json"), load_rubric()
    data = json.loads(path.read_text())
    if not checksum:
        del data["summary"]["checksum"]
    assert passes(path)
    honest, unnoticed = figures(path, rubric), set()
    rest = [field for field in fields(data) if field[0][0] != "summary"]
    for place, value in [*fields(data["summary"], ("summary",)), *Random(0).sample(rest, FIELDS_PAST_THE_SUMMARY)]:
        for other in other_values(value):
            path.write_text(json.dumps(edited(data, place, other)))
            if passes(path) and figures(path, rubric) != honest:
                unnoticed.add(place[-1])
    assert unnoticed <= (set() if checksum else WITHOUT_A_CHECKSUM)
    assert checksum or unnoticed  # So the test can see an edit that gets through.


def test_the_manual_lists_the_exceptions():
    manual = (ROOT / "docs" / "output.md").read_text(encoding="utf-8")
    assert all(f"`{name}`" in manual for name in WITHOUT_A_CHECKSUM)

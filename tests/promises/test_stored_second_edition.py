"""format_1_second_edition/ holds what release 0.2 added: beliefs, a conversation with tools, grades and puzzles.

The models in it are the loopback test double. Never regenerate it.
"""

import csv
import hashlib
import json
import shutil
from pathlib import Path

import pytest
import yaml

import octathlon as api
from agent_eval import read_trajectory
from octathlon.paths import shipped_configs
from tests.promises.test_stored_games import holds
from utils.loopback import Loopback

STORED = Path(__file__).with_name("format_1_second_edition")


@pytest.fixture
def stored(octathlon):
    return shutil.copytree(STORED / "output", octathlon.folder / "output")


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_it_opens_whole(octathlon, stored):
    matches = {path: read_trajectory(path) for path in stored.rglob("*.json")}
    assert len(matches) == 7 and any(match.beliefs for match in matches.values())
    for path, match in matches.items():
        saved = json.loads(path.read_bytes())
        del saved["summary"]["checksum"]  # It is of the file, and no part of the record.
        assert holds(match.model_dump(mode="json"), saved)
    graded = api.load(stored).decisions.dropna(subset="loss")
    assert list(graded.loss) == [float(row["loss"]) for row in rows(stored / "grades/decisions.csv")]
    assert "7 of 7" in octathlon("verify output").out


def test_it_scores_as_it_did(octathlon, stored):
    octathlon("score output --suite lite-v2 --output figures")
    for name in ("model_ability_scores.csv", "game_ability_scores.csv"):
        assert holds(rows(Path("figures", name)), rows(STORED / "figures" / name))


def test_its_conversation_resumes_without_paying_twice(octathlon, stored, monkeypatch):
    with Loopback() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        octathlon("run output/chatty --output output")
    [resumed] = [match.summary for match in octathlon.matches() if match.summary.match_id.startswith("dominion-1-")]
    assert len(server.requests) == sum(seat.usage.calls for seat in resumed.seats) - 3


def test_its_puzzles_can_still_be_set(octathlon):
    assert list(api.puzzles.run(["random"], api.puzzles.load(STORED / "puzzles.jsonl")).game) == ["werewolf", "all"]


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("rubrics/v2", "2cc465b643b2"),
        ("suites/lite-v2", "8f84fc528d2f"),
        ("suites/standard-v2", "eee55676d282"),
        ("suites/full-v2", "0eabe5273544"),
    ],
)
def test_what_defines_a_published_score_keeps_its_name_only_unchanged(name, released):
    content = yaml.safe_load((shipped_configs() / f"{name}.yaml").read_bytes())
    assert hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12] == released

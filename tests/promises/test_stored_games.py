"""format_1_all_games/ holds short matches of every game, and the figures that the release which played them gave.

The model in them is the loopback test double. Never regenerate the folder.
"""

import json
import shutil
from pathlib import Path

import pytest

import games
from agent_eval import read_trajectory, states

STORED = Path(__file__).with_name("format_1_all_games")
MATCHES = sorted((STORED / "output").rglob("*.json"))


@pytest.fixture
def stored(octathlon):
    return shutil.copytree(STORED / "output", octathlon.folder / "output")


def playable_here(path):
    summary = read_trajectory(path).summary
    game = games.load(summary.game)
    try:
        game.require_engine(game.settings_type.read(summary.settings))
    except games.EngineMissing:
        return False
    return game.version == summary.game_version


def test_every_game_is_there():
    assert len(MATCHES) == 18
    assert len({path.stem.rsplit("-", 2)[0] for path in MATCHES}) == 9


def holds(read, saved):
    """Keys may have been added since."""
    if isinstance(saved, dict):
        return all(key in read and holds(read[key], value) for key, value in saved.items())
    if isinstance(saved, list):
        return len(read) == len(saved) and all(map(holds, read, saved))
    return read == saved


@pytest.mark.parametrize("path", MATCHES, ids=lambda path: path.stem)
def test_a_match_opens_whole_and_can_be_drawn(path):
    trajectory = read_trajectory(path)
    assert holds(trajectory.model_dump(mode="json"), json.loads(path.read_bytes()))
    *_, last = states(trajectory.frames)
    assert games.load(trajectory.summary.game).draw(last["all"]).startswith("<svg")


def test_it_scores_and_rates_as_it_did(octathlon, stored):
    octathlon("score output --output figures")
    octathlon("rate output --csv figures/ratings.csv")
    octathlon.write("figures/ratings.md", octathlon("rate output --format markdown --matrix").out)
    expected = [path for path in (STORED / "figures").rglob("*") if path.is_file()]
    assert len(expected) == 14
    for path in expected:
        now, then = (octathlon.folder / path.relative_to(STORED)).read_text("utf-8"), path.read_text("utf-8")
        # The steps list each scene's settings, among them any that the game has gained since.
        assert holds(json.loads(now), json.loads(then)) if path.suffix == ".json" else now == then, path.name


def test_it_verifies_replays_and_exports(octathlon, stored):
    verified = int(octathlon("verify output").out.splitlines()[-1].split()[0])
    assert verified >= sum(playable_here(path) for path in MATCHES if "civ" not in path.stem)
    assert "18 with a replay" in octathlon("report output").out
    octathlon("export output --format sft --player test-double --to sft.jsonl")
    rows = [json.loads(line) for line in Path("sft.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len({row["game"] for row in rows}) == 9


def test_its_saved_tasks_find_their_matches_played(octathlon, stored):
    folders = {path.parent for path in MATCHES if playable_here(path)}
    tasks = [stored / task.relative_to(STORED / "output") for folder in folders for task in folder.glob("task-*.yaml")]
    assert "Played 0 matches" in octathlon("run --output output", *tasks).out

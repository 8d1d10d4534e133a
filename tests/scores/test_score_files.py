import csv
import json
import subprocess
import sys
import tracemalloc

import pytest

import games
from agent_eval.records.files import write_trajectory
from agent_eval.records.trajectory import Trajectory
from agent_eval.scores.scoreboard import score
from octathlon.reports.score_files import write_scores
from octathlon.tasks.suites import load_rubric
from tests.command_line import ROOT
from tests.promises.playthrough import built_in_games
from utils.loopback import CUT_OFF, Loopback

ABILITIES = ["strategic_planning", "real_time_decision_making", "social_reasoning", "team_collaboration"]
ABILITIES += ["adaptive_learning"]
SHIPPED = [game.name for game in built_in_games()]


def save(folder, summaries, prompt=""):
    for summary in summaries:
        trajectory = Trajectory(summary=summary, system_prompts=[prompt], steps=[], frames=[])
        write_trajectory(folder / f"{summary.match_id}.json", trajectory)


def test_the_files_hold_what_was_played_and_every_step(octathlon, table):
    octathlon("tournament dominion tricks --players bot random --matches 4 --set max_turns=14")
    subprocess.run([sys.executable, ROOT / "calc_score.py"], check=True, capture_output=True)
    best, worst = table()
    assert list(best)[:7] == ["model", *ABILITIES, "overall"]
    assert (best["model"], best["social_reasoning"], best["matches"], best["not_comparable_with"]) == (
        "bot",
        "",
        "8",
        "",
    )
    assert float(worst["overall_low"]) < float(worst["overall"]) < float(best["overall"]) < float(best["overall_high"])
    assert [row["game"] for row in table("game_ability_scores.csv")] == ["dominion", "tricks"] * 2

    detail = table("ability_detail_score/dominion.csv")[0]
    played = [row for row in octathlon.rows() if (row["game"], row["player"]) == ("dominion", "bot")]
    assert list(detail)[:4] == ["Model", "Game", "Scenario", "match_id"]
    assert float(detail["provinces"]) == sum(float(row["provinces"]) for row in played) / 4

    steps = json.loads((octathlon.folder / "output/ability_score/calculation_steps.json").read_text())
    scenes = [scene for game in steps["players"]["bot"]["games"].values() for scene in game["scenes"]]
    total = sum(step["scaled"] * step["share"]["overall"] for scene in scenes for step in scene["metrics"].values())
    assert 100 * total == pytest.approx(float(best["overall"]), abs=0.006)


def test_detail_files_start_with_dsgbenchs_columns(octathlon, match, table):
    summary = match("=m", game="welfare_diplomacy", metrics={"WFS": 9}, settings={"max_years": 3})
    summary.seats[1].metrics = {"WFS": 4}
    write_scores(score([summary], load_rubric()), octathlon.folder / "output" / "ability_score")
    (row,) = table("ability_detail_score/welfare_diplomacy.csv")
    assert ",".join(list(row)[4:16]) == "UNITS,OUNITS,WFS,OWFS,CNT,OCNT,BTR,OALT,ASR,STEP,RUNTIME,ALT"
    assert (row["Model"], row["WFS"], row["OWFS"], row["UNITS"]) == ("'=m", "9.0", "4.0", "")


def test_copies_count_once_and_unfinished_matches_are_only_reported(octathlon, match, table):
    matches = [match("m"), match("m", "loss", simulated=False), match("m", game="war", simulated=True)]
    save(octathlon.folder / "a", matches[:2]), save(octathlon.folder / "b", matches[1:])
    octathlon.write("b/cards-9-000000000009.journal", "")
    ran = octathlon("score a b --format markdown")
    assert [(row["matches"], row["simulators"]) for row in table(folder="a")] == [("3", "war")]
    assert "Left out 1 unfinished" in ran.err
    assert "| Player | Overall | cards | war |" in ran.out
    assert "Played on a simulator: war." in ran.out


def test_matches_under_two_rules_for_invalid_replies_are_never_scored_as_alike(octathlon, match, table):
    harsher = [match(player, "loss", on_invalid="forfeit") for player in "mn"]
    save(octathlon.folder / "output", [match("m"), match("m"), *harsher])
    ran = octathlon("score")
    said = " ".join((ran.out + ran.err).split())
    assert "m: left out 1 match(es) of cards, default, with on_invalid=forfeit" in said
    assert "differ in the on_invalid of cards" in said
    assert {row["model"]: row["matches"] for row in table()} == {"m": "2", "n": "1"}


def test_cut_off_replies_lower_grounding_and_are_flagged(octathlon, table):
    with Loopback(lambda request: CUT_OFF) as server:
        octathlon.model("m", server)
        octathlon("play tricks --players m bot --set max_tricks=2")
    assert "raise max_tokens" in " ".join(octathlon("score").out.split())
    assert {row["Model"]: row["GA"] for row in table("ability_detail_score/tricks.csv")} == {"m": "0.0", "bot": "1.0"}


def test_nothing_to_score_is_explained(octathlon):
    assert "no such file or folder" in octathlon("score", status=2).err
    octathlon("play tricks --players bot random")
    assert "no match of lite-v1" in octathlon("score --suite lite-v1", status=2).err


def test_memory_does_not_grow_with_the_prompts(octathlon, match):
    def peak(folder, size):
        save(octathlon.folder / folder, [match("m") for _ in range(5)], "x" * size)
        tracemalloc.start()
        octathlon("score", folder)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak("warm", 1)
    assert peak("long", 3_000_000)[0] < peak("short", 10)[0] + 300_000


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_rubric_names_real_metrics_of_every_game(name):
    entry, game = load_rubric().games[name], games.load(name)
    assert entry.metrics
    assert {*entry.metrics, *entry.left_out, *entry.of_opponents.values()} <= game.metric_definitions.keys()
    assert {*entry.columns} <= {*game.metric_definitions, *entry.of_opponents, "GA", "WR", "TURNS", "RUNTIME", "STEP"}
    assert entry.counts_as == game.variant_of


def test_our_weights_give_the_papers_overall_column():
    weights = load_rubric().shares(dict.fromkeys(ABILITIES))
    assert list(weights.values()) == pytest.approx([0.25, 0.2, 0.2, 0.15, 0.2])
    path = ROOT.parent / "shared/data/dsgbench/paper_ability_scores.csv"
    if not path.exists():
        pytest.skip("the paper's table is not here")
    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    ours = [sum(weight * float(row[ability]) for ability, weight in weights.items()) for row in rows]
    assert len(rows) == 6
    assert ours == pytest.approx([float(row["overall"]) for row in rows], abs=0.005)

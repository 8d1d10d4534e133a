import csv
import pickle
import subprocess
import sys

import pytest

import octathlon
from tests.command_line import ROOT
from tests.promises.test_stored_games import STORED
from utils.loopback import Say, play


@pytest.fixture(scope="module")
def stored():
    return octathlon.load(STORED / "output")


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_the_three_frames_add_up_to_each_other_and_to_results_csv(stored):
    seats = stored.matches.set_index(["match_id", "seat"])
    rows = [row for path in (STORED / "output").rglob("results.csv") for row in table(path)]
    assert len(rows) == len(seats)
    for row in rows:
        seat = seats.loc[row["match_id"], int(row["seat"])]
        assert (seat.player, seat.outcome) == (row["player"], row["outcome"])
        assert (seat.score, seat.cost_usd) == pytest.approx((float(row["score"]), float(row["cost_usd"])), abs=1e-7)
    for column in ("input_tokens", "output_tokens", "cost_usd"):
        assert stored.calls[column].sum() == pytest.approx(seats[column].sum()) != 0
    assert (len(stored.decisions), len(stored.calls)) == (seats.decisions.sum(), seats.calls.sum())
    assert stored.calls.fault.notna().sum() == stored.decisions.invalid_replies.sum() == seats.invalid_replies.sum() > 0
    assert len(stored.calls.merge(stored.decisions, on=["match_id", "step"])) == len(stored.calls)


def test_scores_and_ratings_are_those_of_the_commands(stored):
    [expected] = table(STORED / "figures/model_ability_scores.csv")
    [scores] = stored.score().to_dict("records")
    for column in ("overall", "overall_low", "social_reasoning_high", "coverage"):
        assert scores[column] == pytest.approx(float(expected[column]), abs=0.01)
    assert len(stored.score(by_game=True)) == 9
    overall = stored.rate().query("game == 'overall'")
    assert overall.elo.round(1).tolist() == [float(row["elo"]) for row in table(STORED / "figures/ratings.csv")]
    assert set(stored.rate(game="dominion", anchor="bot").query("player == 'bot'").elo) == {0}


def test_a_comparison_names_the_better_player():
    results = octathlon.play("dominion", ["bigmoney", "random"], matches=20)
    [row] = results.compare("random", "bigmoney").to_dict("records")
    assert (row["better"], row["seeds"], row["behind"]) == ("bigmoney", 10, 10)
    assert row["score_gap_low"] < row["score_gap"] < row["score_gap_high"] < 0
    with pytest.raises(octathlon.InputError, match="Did you mean 'random'"):
        results.compare("rnadom", "bigmoney")


def test_calls_hold_what_was_sent_and_what_came_back(server, model):
    server.respond = lambda request: Say(f"\ud83d {play(request)}" if request.number else "Hm.", reasoning="I wonder.")
    calls = octathlon.play("tricks", [model | {"memory": True}, "bot"]).calls
    assert calls.fault.fillna("").tolist() == ["unreadable", "", "", "", ""]
    assert calls.prompt.tolist() == [request.said_by("user")[-1] for request in server.requests]
    assert [message["role"] for message in calls.messages[1]] == ["user", "assistant", "user"]
    assert (calls.reasoning[0], calls.reply[0], calls.reply[1][0]) == ("I wonder.", "Hm.", "\ufffd")
    assert (calls.purpose[4], calls.step.isna()[4]) == ("notes", True)
    assert calls.output_tokens.sum() == server.billed.output_tokens


def test_an_empty_frame_has_its_columns_and_types(stored):
    empty = octathlon.play("tricks", ["bot", "random"]).calls
    assert empty.empty and list(empty.columns) == list(stored.calls.columns)
    assert empty.cost_usd.dtype == stored.calls.cost_usd.dtype


def test_two_set_ups_of_one_label_are_two_players(model):
    for temperature in (0, 1):
        octathlon.play("tricks", [model | {"temperature": temperature}, "bot"])
    results = octathlon.load("output")
    assert set(results.matches.player) == set(results.rate().player) == {*results.calls.player, "bot"}
    assert results.matches.player.nunique() == 3


def test_warnings_come_with_a_table(server, model, caplog):
    server.respond = lambda request: "I would rather not say."
    ratings = octathlon.play("tricks", [model, "bot"], matches=2).rate()
    assert any("fell back to random play" in note for note in ratings.attrs["notes"])
    assert "fell back to random play" in caplog.text


def test_results_outlive_a_change_of_folder_and_can_be_pickled(monkeypatch, tmp_path_factory):
    results = octathlon.play("tricks", ["bot", "random"])
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert len(pickle.loads(pickle.dumps(results)).decisions) == 6


def test_the_shipped_rubric_scale_and_players_load_from_any_folder(cli):
    assert "dominion" in octathlon.load_rubric().games.keys() & octathlon.load_scale("v1").games.keys()
    assert type(octathlon.scripted_player("dominion", "BigMoney")).__name__ == "BigMoney"
    for load in (octathlon.load_rubric, octathlon.load_scale, octathlon.load):
        with pytest.raises(octathlon.InputError, match="v9"):
            load("v9")


def test_one_import_reaches_the_public_modules():
    program = "import octathlon; print(octathlon.puzzles.make.__name__, octathlon.training.reward.__name__)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "make reward\n"

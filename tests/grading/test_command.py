import csv
import json
import shutil

import pytest

import games
import octathlon as api
from games.grading.evaluator import Evaluator
from tests.command_line import ROOT
from utils.loopback import Loopback, Say

DOMINION = "dominion --set max_turns=5 kingdom=first_game"


def rows(octathlon, name="decisions"):
    return list(csv.DictReader((octathlon.folder / f"output/grades/{name}.csv").read_text().splitlines()))


def curses(request):
    answer = {"explanation": "Curses are free.", "move": "Buy Curse" if "Buy Curse" in request.prompt else 1}
    return Say(json.dumps(answer), reasoning="Surely a \x1b[31mbargain.")


def test_a_models_blunders_reach_the_tables_frames_transcripts_and_exports(octathlon):
    with Loopback(curses) as server:
        octathlon.model("m", server)
        octathlon(f"play {DOMINION} --players m bot")
    shown = octathlon("grade output --workers 1").out
    assert "played: Buy Curse" in shown
    assert "reasoning: Surely a \\u001b[31mbargain." in shown
    assert "explains: Curses are free." in shown

    graded = rows(octathlon)
    assert list(graded[0])[:9] == ["match_id", "game", "seat", "step", "player", "move", "best", "loss", "error"]
    assert {row["player"] for row in graded} == {"m"}
    blunders = [row for row in graded if row["blunder"] == "True"]
    assert blunders
    assert 0 <= float(graded[-1]["value"]) < 0.2 < float(graded[0]["value"]) <= 1
    frame = api.load("output").decisions.dropna(subset="loss")
    assert list(zip(frame.step, frame.move, frame.best, frame.loss, frame.value, strict=True)) == [
        (int(row["step"]), row["move"], row["best"], float(row["loss"]), float(row["value"])) for row in graded
    ]
    assert float(rows(octathlon, "players")[0]["mean_loss"]) == pytest.approx(frame.loss.mean(), abs=1e-6)
    [log] = octathlon.folder.rglob("*.log")
    for text in (log.read_text(), octathlon("replay output").out):
        assert text.count("a blunder, which loses") == len(blunders)
    assert "a blunder" not in octathlon("replay output --seat 1").out
    for named in (graded[0]["match_id"], f"output/{graded[0]['match_id']}"):
        assert octathlon(f"replay {named}").out == octathlon("replay output").out
    assert "no match in output has that id" in octathlon("replay dominion-0-0", status=2).err
    octathlon("verify output --strict")

    octathlon("export output --format preference --player m --to pairs.jsonl")
    pairs = [json.loads(line) for line in (octathlon.folder / "pairs.jsonl").read_text().splitlines()]
    assert [(pair["basis"], pair["step"]) for pair in pairs] == [("grade", int(row["step"])) for row in blunders]
    for pair, row in zip(pairs, blunders, strict=True):
        for side, label in (("chosen", row["best"]), ("rejected", row["move"])):
            assert f"{json.loads(pair[side][0]['content'])['move']}. {label}" in pair["prompt"][1]["content"]


def test_a_bot_that_plays_illegally_in_a_roll_out_is_blamed_and_not_the_record(octathlon, monkeypatch):
    octathlon("play tug --players random random")
    monkeypatch.setattr(games.load("tug").bots["bot"], "decide", lambda *_: "Cheat")
    told = octathlon("grade output --workers 1", status=1).err
    assert "a scripted player or the evaluator of tug tried an illegal move" in told
    assert "Give a value for each field" in told
    assert "verify" not in told


def test_a_second_run_grades_only_what_is_new_and_workers_change_nothing(octathlon, monkeypatch):
    octathlon("tournament tricks tug race --players random bot --matches 2")
    assert "Graded 6 matches." in octathlon("grade output --players random --workers 2").out
    before = rows(octathlon)
    assert {row["game"] for row in before} == {"tricks", "tug", "race"}
    assert "Graded 0 matches; 6 had" in octathlon("grade output --players random --workers 1").out
    first, second, *_ = sorted(octathlon.folder.rglob("*.grades"))
    first.unlink()
    second.write_text("{")
    assert "Graded 2 matches; 4 had" in octathlon("grade output --players random --workers 1").out
    assert rows(octathlon) == before

    tricks = "grade output --workers 1 --games tricks --players"
    assert "Graded 2 matches." in octathlon(f"{tricks} bot").out
    assert [row for row in rows(octathlon) if row["player"] == "random"] == before
    assert "Graded 2 matches." in octathlon(f"{tricks} bot --effort 2").out
    assert "Graded 0 matches" in octathlon(f"{tricks} bot").out
    monkeypatch.setattr(Evaluator, "version", 2)
    assert "Graded 2 matches." in octathlon(f"{tricks} bot").out


def test_grades_of_another_playing_of_the_match_are_not_used(octathlon):
    for folder, reply in (("output", "1"), ("other", "2")):
        with Loopback(lambda _, reply=reply: reply) as server:
            octathlon.model("m", server)
            octathlon(f"play tricks --players m bot --output {folder}")
    octathlon("grade other --workers 1")
    [saved], [trajectory] = (
        (octathlon.folder / "other").rglob("*.grades"),
        (octathlon.folder / "output").rglob("*.json"),
    )
    shutil.copy(saved, trajectory.with_suffix(".grades"))
    assert api.load("output").decisions.loss.isna().all()


def test_from_python(octathlon):
    results = api.play("dominion", ["bot-noise30", "bot"], matches=2, settings={"max_turns": 4})
    assert results.decisions.loss.isna().all()
    [player] = results.grade(players="bot-noise30", workers=1).itertuples()
    assert player.mean_loss == pytest.approx(results.decisions.loss.mean())
    assert results.grade(players="bot-noise30", win_rates=True).matches.tolist() == [2]
    with pytest.raises(api.InputError, match="`effort`"):
        results.grade(effort=0)


def test_what_cannot_be_graded_is_named(octathlon, monkeypatch):
    shutil.copytree(ROOT / "tests/promises/format_1_all_games/output/test-double/civ", "civ")
    assert "Civilization cannot be graded" in octathlon("grade civ", status=1).err
    octathlon("play tricks --players random bot")
    assert "Did you mean 'random'" in octathlon("grade output --players randon", status=2).err
    monkeypatch.setattr(Evaluator, "value", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in octathlon("grade output", status=1).err
    assert not list(octathlon.folder.rglob("*.grades"))


def test_reasoning_is_searched_and_exported_on_request(octathlon):
    with Loopback(lambda _: '<think>A long\nshot.</think>{"pull": "1", "say": "Heave ho"}') as server:
        octathlon.model("m", server)
        octathlon("play tug --players m bot")
    assert "m, reasoning: A long shot." in octathlon("search output", "LONG shot").out
    assert "m, say: Heave ho" in octathlon("search output h.ave --regex --in answers").out
    assert "m, prompt: " in octathlon("search output pull --in prompts").out
    octathlon("search output shot --in prompts answers", status=1)
    octathlon("search output shot --player bot", status=1)
    octathlon("play tug --players random bot --output other")
    assert "m, reasoning: A long shot." in octathlon("search other output shot").out
    assert "no regular expression" in octathlon("search output ( --regex", status=2).err
    for style in ("sft", "trajectories", "conversations"):
        for flag in ("", "--reasoning"):
            octathlon(f"export output --format {style} --player m --to rows.jsonl {flag}")
            assert ("shot." in (octathlon.folder / "rows.jsonl").read_text()) == bool(flag)

import json
import tracemalloc
from random import Random

import pytest

from agent_manager.parsing.reader import read_reply
from games import Decision, IllegalMove, OneOf, Text, new
from octathlon.reports.exports.turns import _another
from tests.command_line import needs
from utils.loopback import CUT_OFF, Loopback, play


def exported(octathlon, options):
    octathlon(f"export output --to rows.jsonl {options}")
    return [json.loads(line) for line in (octathlon.folder / "rows.jsonl").read_text().splitlines()]


def stumbling(request):
    """Its first try is illegal, and its second is cut off."""
    asked = request.prompt
    return f"<think>hm</think>{play(request)}" if "ran out" in asked else CUT_OFF if "99" in asked else '{"move": 99}'


def test_each_export_loads_with_the_datasets_library(octathlon, monkeypatch):
    needs("datasets")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(octathlon.folder / "cache"))
    import datasets

    with Loopback(lambda request: '{"pull": "1", "say": "é\ud83d"}' if "Pull" in request.prompt else "1") as server:
        octathlon.model("m", server)
        octathlon("tournament tricks tug --players m bot")
    chat = datasets.List({"role": datasets.Value("string"), "content": datasets.Value("string")})
    for form, chats in {
        "sft": ["messages"],
        "preference": ["prompt", "chosen", "rejected"],
        "trajectories": [],
    }.items():
        rows = exported(octathlon, f"--format {form}")
        octathlon(f"export output --format {form} --to rows.parquet")
        for kind, file in (("json", "rows.jsonl"), ("parquet", "rows.parquet")):
            loaded = datasets.load_dataset(kind, data_files=file, split="train", cache_dir=f"cache/{form}")
            assert loaded.to_list() == rows
            assert all(loaded.features[column] == chat for column in chats)


@pytest.mark.parametrize("game", ["dominion --set max_turns=4", "race --set asynch_mode=true length=30"])
def test_a_bots_rows_hold_the_prompts_that_a_model_gets_and_replies_that_replay_its_match(octathlon, game):
    octathlon(f"play {game} --players bot@0.3s random")
    replies = {}
    for row in exported(octathlon, "--format sft --player bot@0.3s"):
        system, user, assistant = (message["content"] for message in row["messages"])
        replies[system, user] = assistant
    with Loopback(lambda request: replies[request.system, *request.said_by("user")]) as server:
        octathlon.model("m", server)
        octathlon(f"play {game} --players m@0.3s random --output pupil")
    (bot,), (pupil,) = octathlon.matches(), octathlon.matches("pupil")
    assert [step.answer for step in pupil.steps] == [step.answer for step in bot.steps]
    assert len(server.requests) == len(replies) > 2


def test_a_retry_gives_a_pair_on_the_first_prompt_and_only_the_accepted_reply_is_taught(octathlon):
    with Loopback(stumbling) as server:
        octathlon.model("m", server)
        octathlon("play tricks --players m random")
    lessons, pairs = exported(octathlon, "--format sft --player m"), exported(octathlon, "--format preference")
    assert len(lessons) == len(pairs) == 3
    for lesson, pair, request in zip(lessons, pairs, server.requests[::3], strict=True):
        assert [message["content"] for message in pair["prompt"]] == [request.system, *request.said_by("user")]
        assert lesson["messages"] == pair["prompt"] + pair["chosen"]
        assert json.loads(pair["chosen"][0]["content"])["move"] < 99
        assert (pair["rejected"], pair["basis"]) == ([{"role": "assistant", "content": '{"move": 99}'}], "retry")


def test_a_bot_is_preferred_to_another_legal_move_and_random_play_to_nothing(octathlon):
    octathlon("play dominion --players bot random --set max_turns=4")
    pairs = exported(octathlon, "--format preference")
    assert {(pair["player"], pair["basis"]) for pair in pairs} == {("bot", "random")}
    assert all(pair["chosen"] != pair["rejected"] for pair in pairs)
    assert read_reply(new("dominion", 0).pending()[0], pairs[0]["rejected"][0]["content"]).answer


def test_a_rejected_move_is_legal_beside_what_was_said():
    def check(answer):
        if answer["move"] == "b" and answer["note"]:
            raise IllegalMove("b takes no note.")

    fields = [OneOf(["a", "b", "c"]), Text(name="note", max_length=9)]
    decision = Decision(0, "?", fields, check=check, sampler=lambda rng: {"move": rng.choice("abc"), "note": ""})
    others = [other for seed in range(20) for other in _another(decision, {"move": "a", "note": "hi"}, Random(seed))]
    assert {other["move"] for other in others} == {"c"}


@pytest.mark.parametrize("options", [{}, {"review": True}], ids=["as sent", "rebuilt"])
def test_fallback_moves_are_never_taught(octathlon, options):
    with Loopback(lambda request: "no idea" if "Taken: [0, 0]" in request.prompt else play(request)) as server:
        octathlon.model("m", server, **options)
        octathlon("play tricks --players m random")
    assert [row["step"] for row in exported(octathlon, "--format sft --player m")] == [2, 4]
    rows = exported(octathlon, "--format trajectories --player m")
    assert [(row["source"], bool(row["action"])) for row in rows] == [("fallback", False), *[("player", True)] * 2]
    assert [row["terminated"] for row in rows] == [False, False, True]
    assert [row["reward"] for row in rows] == [0, 0, {"win": 1, "draw": 0, "loss": -1}[rows[0]["outcome"]]]
    assert "nothing to export" in octathlon("export --format preference --to pairs.jsonl", status=2).err
    assert not list(octathlon.folder.glob("pairs*"))


def test_filters_and_splits(octathlon):
    octathlon("tournament tricks tug --players bot random --matches 40 --workers 1 --set rounds=1 cards=2")
    every = exported(octathlon, "--format sft")
    assert exported(octathlon, "--format SFT --game Tug --player BOT --outcome win") == [
        row for row in every if (row["game"], row["player"], row["outcome"]) == ("tug", "bot", "win")
    ]
    train, held = (
        {row["seed"] for row in exported(octathlon, f"--format sft --split {split}")}
        for split in ("train", "validation test")
    )
    assert sorted([*train, *held]) == list(range(20))
    assert len(train) > len(held) > 0
    assert "Did you mean 'bot'" in octathlon("export --format sft --to x.jsonl --player bott", status=2).err
    assert ".jsonl or .parquet" in octathlon("export --format sft --to x.json", status=2).err


def test_matches_that_cannot_be_read_or_replayed_are_left_out_aloud(octathlon, monkeypatch):
    octathlon("play tricks --players bot random --matches 3")
    damaged, altered, whole = sorted(octathlon.folder.glob("output/**/*.json"))
    with monkeypatch.context() as earlier:
        earlier.setattr("tests.toy_games.Tricks.version", 0)
        octathlon("play tricks --players bot random")
    damaged.write_text("{")
    altered.write_text(altered.read_text().replace('"move":"card ', '"move":"card 9', 1))
    ran = octathlon("export --format sft --to rows.jsonl")
    assert all(cause in ran.err for cause in ("is damaged", "at version 0", "departs from the record"))
    assert {row["match_id"] for row in exported(octathlon, "--format sft")} == {whole.stem}


def test_ten_times_the_matches_take_no_more_memory(octathlon):
    peaks = []
    for matches in (2, 2, 20):  # The first loads the modules.
        octathlon(f"play tricks --players bot random --matches {matches} --set cards=25")
        tracemalloc.start()
        octathlon("export --format sft --to rows.jsonl")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]

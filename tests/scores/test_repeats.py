"""A match that a model plays again, on request or in another lab, is another sample of the same seed."""

import random
import shutil

import pytest

from octathlon import load, play
from octathlon.viewer.folder import WatchedFolder
from utils.loopback import Loopback

COMMAND = "play tricks --players m bot --set cards=4 --matches 4"


@pytest.fixture
def server(octathlon):
    rng = random.Random(0)
    with Loopback(lambda request: f'{{"move": {rng.randint(1, 2)}}}') as server:
        octathlon.model("m", server, price={"input": 100, "output": 400}, max_tokens=400)
        yield server


def test_repeats_are_played_once_each_and_verify(octathlon, server):
    octathlon(COMMAND)
    first = server.billed.calls
    assert "Played 8 matches; 4 were already there" in octathlon(f"{COMMAND} --repeats 3").out
    assert server.billed.calls == 3 * first
    assert len(play("tricks", ["m", "bot"], settings={"cards": 4}, matches=4, repeats=3).summaries) == 12
    assert server.billed.calls == 3 * first
    assert "12 of 12 matches verified" in octathlon("verify").out
    assert "m: judging by its repeats" in octathlon("score").out


def test_scripted_players_are_not_repeated_and_a_person_cannot_be(octathlon):
    assert "Played 2 matches" in octathlon("play tricks --players bot random --matches 2 --repeats 3").out
    assert "would remember the deal" in octathlon("play tricks --players human bot --repeats 2", status=2).err


def test_a_suite_counts_its_repeats(octathlon, server):
    scenes = [{"game": "tricks", "seeds": 1, "settings": {"cards": 4}}]
    octathlon.write("mine.yaml", {"name": "mine", "opponents": ["bot"], "scenes": scenes})
    octathlon("run --suite mine.yaml --players m --repeats 2")
    assert list(load().score(suite="mine.yaml")["matches"]) == [4]
    octathlon("run --suite mine.yaml --players random")
    assert "Ranks on 2 to 4 shared matches, with repeats" in octathlon("compare output --all").out


def test_a_colleagues_run_is_a_repeat_whatever_the_order_of_the_folders(octathlon, server):
    for lab in ("ours", "theirs"):
        octathlon(f"{COMMAND} --output {lab}")
    shutil.copytree("theirs", "copy")
    one_way, other_way = load("ours", "theirs"), load("copy", "theirs", "ours")
    assert (len(one_way.summaries), one_way.notes) == (8, [])
    assert one_way.score().equals(other_way.score())
    assert one_way.matches.equals(other_way.matches)
    assert len(other_way.calls) == server.billed.calls
    spent = other_way.matches[["cost_usd", "lost_usd"]].sum().sum()
    assert spent == pytest.approx(sum(load(lab).matches["cost_usd"].sum() for lab in ("ours", "theirs")))
    shown = WatchedFolder(*(octathlon.folder / lab for lab in ("theirs", "ours"))).contents
    assert sorted(shown.matches) == sorted(one_way.paths)


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("verify", "8 of 8 matches verified"),
        ("export --format sft --to rows.jsonl", "from 8 matches"),
        ("report --replays 2", "Reported 8 matches"),
    ],
)
def test_commands_that_read_take_several_folders(octathlon, server, command, said):
    for lab in ("ours", "theirs"):
        octathlon(f"{COMMAND} --output {lab}")
    assert said in octathlon(command, "ours", "theirs").out

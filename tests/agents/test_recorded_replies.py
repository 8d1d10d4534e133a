"""Replies recorded from real models. They are kept outside the repository, so these skip without them."""

import json
from pathlib import Path

import pytest

from agent_manager.parsing.reader import read_reply
from games import Decision, OneOf, Text

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def rows(name):
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not here")
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def read(options, reply, name="move"):
    field = OneOf([str(option) for option in options], name=name) if options else Text(max_length=9000, name=name)
    return (read_reply(Decision(0, "", [field]), reply).answer or {}).get(name)


def test_dominion_replies_are_accepted_and_refused_as_they_were():
    replies = rows("llm-replies/dominion.jsonl")
    assert [read(row["legal_moves"], row["reply"]) for row in replies] == [row["accepted"] for row in replies]


def test_accepted_werewolf_replies_give_the_same_answer():
    replies = [row for row in rows("llm-replies/werewolf.jsonl") if row["accepted"] is not None]
    assert [read(row["legal_moves"], row["reply"], row["key"]) for row in replies] == [r["accepted"] for r in replies]


def test_small_models_are_read_only_where_they_chose():
    # Model-labelled: the clear choices that are not a bare number or JSON.
    clear = {"135M": {3: 1, 13: 1, 15: 2}, "360M": {0: 3, 8: 1, 9: 1, 16: 1, 18: 1, 19: 1}}
    for row in rows("small-model-replies/replies.jsonl"):
        if row["finish_reason"] == "stop":
            number = row["strict_move"] or clear[row["model"].split("-")[1]].get(row["trial"])
            assert read(row["legal_moves"].values(), row["reply"]) == row["legal_moves"].get(str(number)), row["reply"]

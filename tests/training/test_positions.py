import json

import pytest

from octathlon import InputError, chat_env, training
from utils.loopback.player import legal_answer

STRATEGO = {"scene": "placed", "max_plies": 30}


def rewards(row, *texts, **more):
    chats = [[{"role": "assistant", "content": text}] for text in texts]
    return training.reward(completions=chats, **{key: [value] * len(texts) for key, value in row.items()}, **more)


def at(row):
    position = json.loads(row["position"])
    env = chat_env(**position["env"])
    messages, _ = env.reset(seed=position["seed"])
    for text in position["replies"]:
        messages, *_ = env.step(text)
    assert messages == row["prompt"]
    return env


def test_a_rows_reward_is_what_the_environment_pays_there():
    env = chat_env("stratego", reward="grade", seat="any", **STRATEGO)
    rows = list(training.dataset(env, 10))
    assert len({row["position"] for row in rows}) == 10
    assert rows[:8] == list(training.dataset(env, 8)) != list(training.dataset(env, 8, seed=1))
    found = []
    for row in rows[6:]:
        text = legal_answer([row["prompt"][-1]["content"]], None)
        found.append(at(row).step(text)[1])
        assert rewards(row, text, f"<think>2?</think>{text}", "I pass.") == [found[-1], found[-1], -1]
    assert -1 < min(found) < 0


def test_under_result_bot_finishes_the_match_from_the_reply():
    env = chat_env("dominion", "random", max_turns=15)
    [row] = training.dataset(env, 1, player=lambda messages: legal_answer([messages[-1]["content"]], None))
    env = at(row)
    messages, reward, *_ = env.step('{"move": 1}')
    while messages:
        messages, reward, *_ = env.step(env.scripted_reply())
    assert rewards(row, '{"move": 1}') == [reward]
    assert reward > -1
    assert rewards(row, '{"move": 1}', '{"move": 1}', completion_ids=[[7] * 4, [7] * 5], max_tokens=5) == [reward, -1]


def test_decisions_without_a_grade_make_no_rows():
    for row in training.dataset(chat_env("werewolf", reward="grade"), 4):
        env = at(row)
        assert env.step(env.scripted_reply())[-1]["grade"] is not None


def test_a_row_that_no_longer_fits_its_game_is_refused():
    [row] = training.dataset(chat_env("stratego", **STRATEGO), 1)
    position = json.loads(row["position"])
    for line in ("", json.dumps(position | {"seed": 1})):
        with pytest.raises(InputError, match="position: "):
            training.reward(["1"], [line])


@pytest.mark.parametrize(
    "arguments",
    [
        {"puzzles": True},
        {"agent": {"review": True}},
        {"opponent": {"model_name": "double", "api_url": "http://127.0.0.1:9/v1"}},
    ],
)
def test_what_cannot_be_played_again_for_free_makes_no_dataset(arguments):
    with pytest.raises(InputError, match="env: "):
        training.dataset(chat_env("stratego", **arguments), 1)

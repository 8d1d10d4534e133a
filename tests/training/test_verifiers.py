"""The real verifiers package, which `make test-verifiers` installs, plays on the loopback test double."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest

from octathlon import InputError, chat_env
from tests.training.test_chat_env import erratic_server, played_out

adapter = pytest.importorskip("octathlon_verifiers", reason="it has an environment of its own: make test-verifiers")


def evaluated(folder, game, arguments, *more):
    """The traces of one episode, and the messages that reached the model."""
    with erratic_server() as server:
        command = [
            *(Path(sys.executable).with_name("vf-eval"), "octathlon-verifiers", "-n", "1", "--no-push", "--no-rich"),
            *("--model", "double", "--client.base-url", server.url, "--client.api-key-var", "UNUSED_API_KEY"),
            *("--env.taskset.game", game, "--env.taskset.arguments", json.dumps(arguments), *more),
        ]
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    [episode] = map(json.loads, next(folder.rglob("traces.jsonl")).read_text(encoding="utf-8").splitlines())
    assert episode["ok"], ran.stderr
    return episode["traces"], [request.body["messages"] for request in server.requests]


def directly(trace, game, arguments):
    env = chat_env(game, **arguments)
    return played_out(env, env.reset(seed=trace["task"]["data"]["seed"])[0])


def test_each_seat_is_sent_the_evaluations_messages_and_gets_its_result(tmp_path):
    arguments = {"opponent": "self", "max_turns": 6}
    traces, sent = evaluated(tmp_path, "dominion", arguments)
    record = directly(traces[0], "dominion", arguments)
    assert sent == [step[0] for step in record]
    rewards = {trace["info"]["seat"]: trace["rewards"]["octathlon"]["score"] for trace in traces}
    assert rewards == record[-1][-1]["rewards"]
    assert sum(trace["metrics"]["invalid_replies"] for trace in traces) == sum(bool(s[-1]["error"]) for s in record) > 0


def test_a_graded_conversation_gets_its_mean_grade(tmp_path):
    arguments = {"reward": "grade", "agent": {"conversation": True}, "scene": "random", "max_plies": 12}
    [trace], sent = evaluated(tmp_path, "stratego", arguments)
    record = directly(trace, "stratego", arguments)
    assert sent == [step[0] for step in record]
    assert trace["rewards"]["octathlon"]["score"] == pytest.approx(fmean(step[2] for step in record))


def test_a_seat_that_runs_into_a_limit_has_lost(tmp_path):
    [trace], sent = evaluated(tmp_path, "dominion", {}, "--env.player.max-turns", "2")
    assert (len(sent), trace["rewards"]["octathlon"]["score"]) == (2, -1)


def test_a_model_as_the_opponent_is_refused_before_any_call():
    def first_task(opponent):
        return next(iter(adapter.OctathlonTaskset(adapter.OctathlonConfig(arguments={"opponent": opponent}))))

    assert first_task("random").data.arguments == {"opponent": "random"}
    with pytest.raises(InputError, match="cannot call a model"):
        first_task("openai:gpt-6-luna")

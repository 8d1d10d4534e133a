"""The whole path with nothing faked: a task file, SmolLM2 behind llama-server, the saved match and its rating."""

import asyncio
import contextlib
import csv
import json
import math
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import aiohttp
import openai
import pytest
import yaml

from agent_manager import Message, ModelConfig, Request, Tool, connect
from octathlon import load
from utils.local_model import serving
from utils.loopback import Events, Loopback
from utils.model_cache import DownloadRefused, model_file, server_program

pytestmark = pytest.mark.model

TASK = Path(__file__).parents[2] / "configs" / "eval_configs" / "smollm2_dominion.yaml"
BOTS = ["random", "naive", "bigmoney"]


@pytest.fixture(scope="module")
def api_url(tmp_path_factory):
    server_program()
    try:
        model_file()
    except DownloadRefused as refusal:
        pytest.skip(f"NO REAL MODEL WAS TESTED: {refusal}")
    with serving(tmp_path_factory.mktemp("server") / "server.log") as url:
        yield url


def octathlon(*arguments):
    command = [sys.executable, "-m", "octathlon", *map(str, arguments)]
    subprocess.run(command, stdin=subprocess.DEVNULL, timeout=600, check=True)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_converted_weights_still_know_english(api_url):
    # A schema makes even scrambled weights play legal moves, so the match alone would not show a bad conversion.
    question = [{"role": "user", "content": "What is the capital of France?"}]
    with openai.OpenAI(base_url=api_url, api_key="none") as client:
        reply = client.chat.completions.create(model="smollm2", messages=question, temperature=0, max_tokens=12)
    assert "The capital of France is Paris" in reply.choices[0].message.content


def test_a_real_model_plays_a_task_and_is_rated_beside_the_bots(api_url, tmp_path):
    task_file, output, ratings_file = tmp_path / TASK.name, tmp_path / "output", tmp_path / "ratings.csv"
    task = yaml.safe_load(TASK.read_bytes())
    task["agent"][0]["api_url"] = api_url
    task_file.write_text(yaml.safe_dump(task), encoding="utf-8")

    octathlon("run", task_file, "--output", output)

    [results] = output.rglob("results.csv")
    seats = {row["player"]: row for row in rows(results)}
    assert {player: row["status"] for player, row in seats.items()} == {"smollm2": "complete", "bigmoney": "complete"}
    [saved] = results.parent.glob("*.json")
    steps = [step for step in json.loads(saved.read_bytes())["steps"] if step.get("calls")]
    calls = [call for step in steps for call in step["calls"]]
    assert len(steps) == int(seats["smollm2"]["decisions"])
    assert any(step.get("source", "player") == "player" for step in steps), "every move was a random fallback"
    assert all(call["model"] == "smollm2" and call["input_tokens"] > 200 and call["output_tokens"] for call in calls)
    for tokens in ("input_tokens", "output_tokens"):
        assert int(seats["smollm2"][tokens]) == sum(call[tokens] for call in calls)
    assert any(call.get("cached_tokens") for call in calls), "the prompts share no prefix that the server could cache"
    assert float(seats["smollm2"]["cost_usd"]) == 0

    same_game = ["dominion", "--set", f"max_turns={task['game']['max_turns']}"]
    octathlon("tournament", *same_game, "--players", *BOTS, "--matches", 4, "--output", output)
    octathlon("verify", output)
    octathlon("rate", output, "--csv", ratings_file)

    ratings = rows(ratings_file)
    assert {row["player"]: int(row["matches"]) for row in ratings} == {
        "smollm2": 1,
        "bigmoney": 9,
        "naive": 8,
        "random": 8,
    }
    elos = [float(row["elo"]) for row in ratings]
    assert all(map(math.isfinite, elos))
    assert elos == sorted(elos, reverse=True)


@pytest.mark.parametrize("provider", ["llamacpp", "openai-responses", "anthropic"])
def test_a_streamed_reply_is_the_reply_in_one_piece(api_url, provider):
    request = Request("Answer briefly.", (Message("user", "What is the capital of France?"),))
    settings = {"model_name": "smollm2", "provider": provider, "api_url": api_url, "api_key": "none"}
    settings |= {"temperature": 0, "max_tokens": 12, "extra_body": {"cache_prompt": False}}

    async def reply(stream):
        async with contextlib.aclosing(connect(ModelConfig(**settings, stream=stream))) as client:
            return await client.complete(request)

    streamed, whole = asyncio.run(reply(True)), asyncio.run(reply(False))
    assert "Paris" in streamed.text
    for name in ("text", "stop", "input_tokens", "output_tokens", "dropped"):
        assert getattr(streamed, name) == getattr(whole, name)


def test_a_real_model_plays_a_match_by_tool_calls_in_one_conversation(api_url, tmp_path):
    config, output = tmp_path / "caller.yaml", tmp_path / "output"
    keys = {"extends": "smollm2-tools", "api_url": api_url, "prompt": "[system]\nPlay.\n[user]\n{{form}}"}
    config.write_text(yaml.safe_dump(keys), encoding="utf-8")
    octathlon("play", "dominion", "--players", config, "bigmoney", "--set", "max_turns=2", "--output", output)
    octathlon("verify", output)
    calls = load(output).calls
    accepted = calls[calls.fault.isna() & calls.tool_calls.map(bool)]
    assert len(accepted) > 1
    assert "tool" in [message["role"] for message in accepted.messages.iloc[-1]]


@pytest.mark.parametrize("provider", ["llamacpp", "openai-responses", "anthropic"])
def test_a_streamed_tool_call_and_its_result_go_back(api_url, provider):
    tool = Tool("pick", "Pick.", {"type": "object", "properties": {"n": {"enum": [1, 2]}}, "required": ["n"]})
    request = Request("Play.", (Message("user", "Call `pick`."),), tools=(tool,))
    forced = {"tool_choice": {"type": "any"} if provider == "anthropic" else "required"}
    settings = {"model_name": "smollm2", "provider": provider, "api_url": api_url, "api_key": "none"}
    settings |= {"temperature": 0, "max_tokens": 30, "stream": True, "extra_body": forced}

    async def reply(request):
        async with contextlib.aclosing(connect(ModelConfig(**settings))) as client:
            return await client.complete(request)

    first = asyncio.run(reply(request))
    [call] = first.tool_calls
    turn = Message("assistant", first.text, None, first.tool_calls, first.reasoning_state)
    result = Message("tool", "Call `pick` again.", call_id=call.id)
    second = asyncio.run(reply(replace(request, messages=(*request.messages, turn, result))))
    assert first.tool_calls[0].parsed() in ({"n": 1}, {"n": 2})
    assert second.input_tokens > first.input_tokens + 20


def test_a_kill_in_mid_stream_loses_only_that_call(api_url, tmp_path):
    mid_stream = threading.Event()

    async def relay(request):
        """The real server's events. The second stream is held back after its first few, until the kill."""
        async with aiohttp.request("POST", f"{api_url}/chat/completions", json=request.body) as response:
            assert response.content_type == "text/event-stream"
            events = [line[5:].decode().strip() async for line in response.content if line.startswith(b"data:")]
        if request.number != 1:
            return Events(events)
        asyncio.get_running_loop().call_later(0.2, mid_stream.set)
        return Events(events[:3], "hang")

    task_file, output = tmp_path / TASK.name, tmp_path / "output"
    task = yaml.safe_load(TASK.read_bytes())
    with Loopback(relay) as server:
        task["agent"][0] |= {"api_url": server.url, "stream": True, "prompt": "[system]\nPlay.\n[user]\n{{form}}"}
        task_file.write_text(yaml.safe_dump(task), encoding="utf-8")
        with subprocess.Popen([sys.executable, "-m", "octathlon", "run", task_file, "--output", output]) as run:
            reached = mid_stream.wait(300)
            run.kill()
        assert reached
        octathlon("run", task_file, "--output", output)

    prompts = [request.prompt for request in server.requests]
    assert prompts[0] != prompts[1] == prompts[2]
    assert len(load(output).calls) == len(prompts) - 1
    octathlon("verify", output)

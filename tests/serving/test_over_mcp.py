"""`octathlon serve` in a process of its own, and the official MCP client in this one."""

import asyncio
import contextlib
import json
import os
import random
import signal
import sys

import httpx2
import pytest

import agent_eval
from octathlon import load
from tests.command_line import ROOT, needs

needs("mcp")

from mcp import Client, StdioServerParameters  # noqa: E402
from mcp.client.oauth import BearerAuth  # noqa: E402

from examples import mcp_player  # noqa: E402

SUITE = """
name: mini
opponents: [bot]
scenes:
  - {game: dominion, seeds: 1, settings: {max_turns: 4}}
  - {game: werewolf, seeds: 1, among: bot, settings: {floor: turns}}
  - {game: diplomacy, seeds: 1, among: bot, settings: {max_years: 1, press_rounds: 1}}
"""


@contextlib.contextmanager
def serving(octathlon, line, *seats):
    files = [octathlon.folder / "seats" / f"{seat}.json" for seat in seats]
    for file in files:
        file.unlink(missing_ok=True)
    with octathlon.start(f"serve {line}") as server:
        try:
            octathlon.wait_for(lambda: all(file.exists() for file in files), server)
            yield server, *files
        finally:
            server.kill()


def address(file):
    return json.loads(file.read_bytes())["mcpServers"]["octathlon"]


def connect(file, **options):
    server = address(file)
    return Client(server["url"], auth=BearerAuth(server["headers"]["Authorization"].split()[1]), **options)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error and result.structured_content is None
    return result.content[0].text


def test_a_suite_is_played_killed_resumed_verified_and_rated(octathlon, capsys):
    needs("diplomacy")
    random.seed(1)
    octathlon.write("mini.yaml", SUITE)
    line = "--suite mini.yaml --players mcp:alice"

    async def begin(file):
        async with connect(file) as client:
            seen = await call(client, "wait")
            for _ in range(2):
                answer = mcp_player.choose((await call(client, "state"))["schema"])
                seen = await call(client, "move", request=seen["request"], answer=answer, cost_usd=0.25, input_tokens=7)
            return seen

    async def go_on(file):
        async with connect(file) as client:
            seen = await call(client, "wait")
        await mcp_player.main(file)
        return seen

    with serving(octathlon, line, "alice.1") as (server, file):
        before = asyncio.run(begin(file))
    with serving(octathlon, line, "alice.1") as (server, file):
        after = asyncio.run(go_on(file))
        assert server.wait() == 0, server.stdout.read()
        assert "mcp:alice" in server.stdout.read() and not file.exists()
    assert before["status"] == "your_turn" and after["prompt"] == before["prompt"]
    assert capsys.readouterr().out.count("Your result: ") == 4

    results = load("output")
    own = results.matches[results.matches.player == "mcp:alice"]
    assert sorted(own.game) == ["diplomacy", "dominion", "dominion", "werewolf"]
    assert (own.cost_usd.sum(skipna=False), own.input_tokens.sum(), own.lost_usd.sum()) == (0.5, 14, 0)
    assert own.calls.min() > 0 and own.fallbacks.sum() == 0
    assert "6 of 6 matches verified" in octathlon("verify --strict").out
    assert "mcp:alice" in octathlon("rate").out
    assert "already there" in octathlon(f"serve {line}").out


def test_two_clients_share_a_match_and_neither_gets_the_others_view(octathlon):
    async def play(alice, bob):
        heard, statuses = {"alice": [], "bob": []}, []
        async with connect(alice) as first, connect(bob, mode="legacy") as second:
            for tool in (await first.list_tools()).tools:
                assert not {"seat", "token", "player"} & set(tool.input_schema["properties"])
            while statuses != ["closed"] * 2:
                seen = [await call(client, "observe") for client in (first, second)]
                if "your_turn" not in (statuses := [one["status"] for one in seen]):
                    continue
                turn = statuses.index("your_turn")
                (mover, other), asked = (second, first) if turn else (first, second), seen[turn]
                state = await call(mover, "state", seat=0)
                heard[list(heard)[turn]].append((asked["prompt"], state, await call(mover, "log", lines=100)))
                idle = await call(other, "wait", seconds=0, seat=state["seat"])
                assert (idle["status"], idle["prompt"], idle["rules"]) == ("waiting", "", "")
                for tool, more in {"state": {}, "log": {"lines": 9}, "move": {"answer": {"move": 1}}}.items():
                    assert "not your turn" in await refusal(other, tool, request=asked["request"], **more)
                answer = {"move": state["options"]["move"][0]}
                await call(mover, "move", request=asked["request"], answer=answer, seconds=0)
        return heard

    with serving(octathlon, "dominion --players mcp:alice mcp:bob --set max_turns=3", "alice.1", "bob.1") as served:
        server, alice, bob = served
        assert sys.platform == "win32" or alice.stat().st_mode & 0o077 == 0
        url, own = address(alice)["url"], address(alice)["headers"]
        assert url.startswith("http://127.0.0.1:") and own != address(bob)["headers"]
        listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        with httpx2.Client(trust_env=False, headers={"Accept": "application/json"}) as http:
            strangers = [{}, {"Authorization": own["Authorization"][:-1]}, own | {"Origin": "http://page.invalid"}]
            codes = [http.post(url, json=listing, headers=headers).status_code for headers in [own, *strangers]]
        assert codes == [200, 401, 401, 403]
        heard = asyncio.run(play(alice, bob))
        assert server.wait() == 0, server.stdout.read()

    octathlon("verify --strict")
    [match] = octathlon.matches()
    states = list(agent_eval.states(match.frames))
    for index, seat in enumerate(match.summary.seats):
        prompts, data, logs = zip(*heard[seat.entrant.label.removeprefix("mcp:")], strict=True)
        assert list(prompts) == [c.messages[0].text for step in match.steps if step.seat == index for c in step.calls]
        for shown in data:
            assert {key for state in states for key in state if state[key] == shown["snapshot"]} == {str(index)}
        witnessed = [line for frame in match.frames for line in frame.seat_events.get(str(index), frame.events)]
        hidden = {line for frame in match.frames for line in frame.events} - set(witnessed)
        assert hidden and not hidden & {line for log in logs for line in log["result"].splitlines()}
        assert seat.usage.cost_usd is None


def test_over_stdio_bad_moves_are_retried_and_a_hang_up_leaves_the_match_unfinished(octathlon):
    line = "-m octathlon serve dominion --players mcp:alice bot --set max_turns=3 --stdio"
    server = StdioServerParameters(
        command=sys.executable, args=line.split(), env=os.environ | {"PYTHONPATH": str(ROOT)}
    )

    async def begin():
        async with Client(server) as client:
            first = seen = await call(client, "wait")
            assert (await call(client, "rules"))["result"] in first["rules"]
            assert "+2 actions" in (await call(client, "explain", name="village"))["result"]
            move = {"request": first["request"], "answer": {"move": 999}}
            assert "at most" in await refusal(client, "move", **move, explanation="x" * 100_000)
            assert "cost_usd" in await refusal(client, "move", **move, cost_usd=-1)
            for _ in range(2):
                seen = await call(client, "move", **move | {"request": seen["request"]})
                assert "999" in seen["rejected"] and (seen["prompt"], seen["rules"]) == (first["prompt"], "")
            assert "not open" in await refusal(client, "move", **move)
            seen = await call(client, "move", **move | {"request": seen["request"]})
            assert "settled without you" in seen["rejected"] and seen["prompt"] != first["prompt"]

    async def finish():
        async with Client(server) as client:
            await mcp_player.play(client)

    asyncio.run(begin())
    assert not octathlon.matches()
    asyncio.run(finish())
    own = load("output").matches.set_index("player").loc["mcp:alice"]
    assert (own.invalid_replies, own.fallbacks) == (3, 1)
    octathlon("verify --strict")


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_or_kill_tells_a_waiting_program_and_takes_back_the_tokens(octathlon, stop):
    async def interrupt(server, files):
        async with connect(files[0]) as first, connect(files[1]) as second:
            waits = [asyncio.create_task(call(client, "wait")) for client in (first, second)]
            [asked], [waiting] = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            assert asked.result()["status"] == "your_turn"
            server.send_signal(stop)
            assert "unfinished" in (await waiting)["message"]
            for client in (first, second):
                while (await call(client, "wait"))["status"] != "closed":
                    pass

    with serving(octathlon, "dominion --players mcp:alice mcp:bob", "alice.1", "bob.1") as (server, *files):
        asyncio.run(interrupt(server, files))
        assert server.wait() == 1
        said = server.stdout.read()
    assert "Interrupted" in said and "Traceback" not in said and not any(file.exists() for file in files)

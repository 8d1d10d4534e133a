"""Served seats in the real runner. The programs here call their seats directly, without MCP between."""

import asyncio
import json
import socket

import pytest

import games
from agent_eval.records.scan import JOURNAL_SUFFIX
from agent_manager import Reply
from octathlon import load
from octathlon import play as play_match
from octathlon.api.experiment import Experiment, RunOptions
from octathlon.serving.seating import Seating
from octathlon.store.folder import Store
from octathlon.tasks.lineups import play_tasks
from octathlon.tasks.task import Overrides
from tests.command_line import needs
from utils.loopback import Loopback


async def at_random(served, *, moves=10**9, cost=None, pause=0.0):
    """Returns the seat that it held in each of its turns."""
    held = []
    while (seen := await served.wait(60)).status != "closed" and len(held) < moves:
        if seen.status == "your_turn":
            seat, decision = served.asked()
            held.append(seat.index)
            await asyncio.sleep(pause)
            await served.move(seen.request, {"answer": decision.sample(seat.rng)}, Reply("", cost_usd=cost))
    return held


def serve(octathlon, tasks, program=at_random, *, concurrency=1, timeout=60, budget_usd=None):
    async def run():
        seating = Seating(tasks, concurrency, timeout)
        options = RunOptions(1, concurrency, budget_usd, programs=seating)
        programs = asyncio.gather(*map(program, seating.seats))
        report = await Experiment(tasks, Store(octathlon.folder / "output"), options).play(lambda event: None)
        seating.close()
        return report, await programs

    return asyncio.run(run())


def dominion(*players, matches=2):
    return play_tasks("dominion", players, Overrides({"max_turns": 3}, matches))


def test_a_silent_program_leaves_its_matches_unfinished_and_cannot_skip_one(octathlon):
    tasks = dominion("mcp:alice", "bot", matches=6)

    async def silent_for_one_match(seat):
        await at_random(seat, moves=1)
        while seat.observe().status != "match_over":
            await asyncio.sleep(0.01)
        return await at_random(seat)

    report, [later] = serve(octathlon, tasks, silent_for_one_match, timeout=0.5)
    assert report.problems() == ["mcp:alice made no move at the seat alice.1 in 0.5 s. 6 matches stopped."]
    assert not later and not octathlon.matches() and {row["status"] for row in octathlon.rows()} == {"incomplete"}
    [journal] = octathlon.folder.rglob(f"*{JOURNAL_SUFFIX}")
    journal.write_text(json.dumps(json.loads(journal.read_text()) | {"reader": 1}))  # An upgrade must not strand it.
    report, [held] = serve(octathlon, tasks)
    assert report.played == 6 and len(load("output").calls) == len(held) + 1


def test_each_seat_of_a_team_has_its_own_token_in_an_order_that_tells_nothing(octathlon):
    tasks = play_tasks("werewolf", ["mcp:team"], Overrides({"max_rounds": 1, "floor": "turns"}))
    _, first = serve(octathlon, tasks, lambda seat: at_random(seat, moves=1), timeout=0.5)
    _, resumed = serve(octathlon, tasks)
    seats = [{*before, *after} for before, after in zip(first, resumed, strict=True)]
    order = [index for held in seats for index in held]
    assert any(first) and all(len(held) <= 1 for held in seats)
    assert len(set(order)) > 4 and order != sorted(order)
    octathlon("verify --strict")


def test_matches_in_flight_have_seats_of_their_own(octathlon):
    report, held = serve(octathlon, dominion("mcp:alice", "bot", matches=4), concurrency=2)
    assert report.played == 4 and len(held) == 2 and all(held)
    octathlon("verify --strict")


def test_only_a_program_that_starts_afresh_meets_a_deal_twice(octathlon):
    def seeds(tasks):
        return [spec.seed for task in tasks for _, spec in task.specs()]

    assert len(set(seeds(dominion("mcp:alice", "bot")))) == 2
    assert seeds(play_tasks("werewolf", ["mcp:alice"], Overrides(), "bot")) == [0, 0]

    async def started_again(seat):
        return [await at_random(seat) for _ in range(3)]

    _, [sittings] = serve(octathlon, dominion("mcp:alice:fresh", "bot"), started_again)
    assert [len(set(held)) for held in sittings] == [1, 1, 0]
    assert [match.summary.seed for match in octathlon.matches()] == [0, 0]
    [task_file] = octathlon.folder.rglob("task-*.yaml")
    assert "This serves 1 seat" in octathlon("serve --dry-run", task_file).out
    needs("mcp")
    assert "2 were already there" in octathlon("serve --output output", task_file).out


def test_in_real_time_a_program_pays_for_its_thinking_but_not_for_starting_late(octathlon):
    async def late(seat):
        await asyncio.sleep(2)
        return await at_random(seat, pause=0.2)

    settings = {"asynch_mode": True, "round_seconds": 1}
    serve(octathlon, play_tasks("streetfight3", ["mcp:alice", "bot"], Overrides(settings)), late)
    latencies = load("output").calls.latency
    assert latencies.min() > 0.19 and latencies[0] < 1.5
    octathlon("verify --strict")


def test_reported_cost_counts_against_the_cap_on_a_model(octathlon):
    with Loopback() as server:
        octathlon.model("paid", server, max_tokens=100, price={"input": 1, "output": 1})
        tasks = dominion("mcp:alice", "paid", matches=1)
        report, _ = serve(octathlon, tasks, lambda seat: at_random(seat, cost=1.0), budget_usd=1.0)
        assert report.over_budget and not server.requests
        report, _ = serve(octathlon, tasks, lambda seat: at_random(seat, cost=1.0), budget_usd=100.0)
    assert report.played == 1 and report.spent_usd == pytest.approx(load("output").matches.cost_usd.sum())


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("serve", "needs a game"),
        ("serve dominion", "--players"),
        ("serve dominion --players bot random", "mcp:my-agent"),
        ("serve dominion --players mcp: bot", "needs a name"),
        ("serve dominion --players mcp:../up bot", "needs a name"),
        ("serve dominion --players mpc:alice bot", "mcp"),
        ("serve dominion stratego --players mcp:alice bot", "one game"),
        ("serve dominion --players mcp:alice human", "human"),
        ("serve dominion --players mcp:alice mcp:bob --stdio", "need 2 seats"),
        ("serve dominion --players mcp:alice bot --stdio --port 1", "for HTTP"),
        ("serve dominion --players mcp:alice bot --concurrency 999", "at most 256"),
        ("serve dominion --players mcp:alice bot --repeats 2", ":fresh"),
        ("serve dominion --players mcp:alice bot --seats output/seats", "outside the output"),
        ("serve dominion --players mcp:alice openai:gpt-6-luna", "needs a key"),
        ("serve dominion --players mcp:alice openai:gpt-6-luna --stdio", "needs a key"),
        ("play dominion --players mcp:alice bot", "octathlon serve"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(octathlon, line, advice):
    needs("mcp")
    ran = octathlon(line, status=2)
    assert advice in ran.err and not ran.out
    assert [path.name for path in octathlon.folder.iterdir()] == ["plug-ins"]


def test_a_taken_port_and_a_python_call_are_refused(octathlon):
    needs("mcp")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = octathlon("serve dominion --players mcp:alice bot --port", taken.getsockname()[1], status=2)
    assert "Choose another" in ran.err
    with pytest.raises(games.InputError, match="octathlon serve"):
        play_match("dominion", ["mcp:alice", "bot"])

"""Limits, the cap and faults where they meet each other."""

import asyncio
import gc
import sys
import time
from types import SimpleNamespace

import pytest

from octathlon.match.messages import Journaled
from octathlon.match.recorder import Recorder
from octathlon.runner.link import LinkLost
from octathlon.runner.workers import MOST_ALONE, RemoteWorkers
from tests.toy_games import Tricks
from utils.loopback import Loopback, Say, play, rate_limit

DOLLAR_A_CALL = {"price": {"input": 0, "output": 1000}, "max_tokens": 1000}


def test_a_call_that_the_cap_held_back_still_obeys_retry_after(octathlon):
    times = []

    async def respond(request):
        times.append(time.monotonic())
        if len(times) > 1:
            return play(request)
        await asyncio.sleep(0.1)
        return rate_limit(0.5)

    with Loopback(respond) as server:
        octathlon.model("m", server, **DOLLAR_A_CALL)
        octathlon("play tug --players m --set rounds=1 --budget-usd 1.5")
    assert times[1] - times[0] >= 0.6


def test_calls_that_the_cap_refuses_do_not_wait_out_the_rate(octathlon):
    with Loopback() as server:
        octathlon.model("m", server, requests_per_minute=1, **DOLLAR_A_CALL)
        started = time.monotonic()
        octathlon("play tricks --players m bot --matches 2 --budget-usd 0.5", status=1)
    assert not server.requests
    assert time.monotonic() - started < 59


def test_output_counts_against_the_token_rate_before_it_arrives(octathlon):
    with Loopback(lambda request: Say(play(request), output_tokens=50_000)) as server:
        octathlon.model("m", server, max_tokens=50_000, tokens_per_minute=50_000 * 600)
        octathlon("play tricks --players m bot --set cards=2 --output warm-up")
        server.quorum, started = 8, time.monotonic()
        octathlon("play tricks --players m bot --matches 8 --set cards=2")
        assert time.monotonic() - started >= 7 * 0.1


@pytest.mark.parametrize("workers", [1, 2])
def test_a_call_that_an_agent_stops_waiting_for_frees_its_place_and_is_accounted_for(octathlon, workers):
    octathlon.write(
        "hasty.py",
        "import asyncio, contextlib\n"
        "from agent_manager.agent import LLMAgent\n"
        "class Hasty(LLMAgent):\n"
        "    async def decide(self, seat, decision):\n"
        "        with contextlib.suppress(TimeoutError):\n"
        "            await asyncio.wait_for(self.ask_for_text(self.request(seat, decision), 'plan'), 0.05)\n"
        "        return await asyncio.wait_for(super().decide(seat, decision), 30)\n",
    )
    with Loopback(latency=0.1) as server:
        octathlon.model("m", server, agent=f"{octathlon.folder}/hasty.py:Hasty", max_concurrency=1, **DOLLAR_A_CALL)
        octathlon(f"play tricks --players m bot --matches 2 --set cards=2 --workers {workers}")
    summaries = [trajectory.summary for trajectory in octathlon.matches()]
    recorded = sum(s.lost_usd + sum(seat.usage.cost_usd or 0 for seat in s.seats) for s in summaries)
    assert recorded == pytest.approx(server.billed.dollars(0, 1000))
    assert all(summary.lost_usd for summary in summaries)


def test_a_game_that_crashes_while_it_is_priced_stops_no_other(octathlon, monkeypatch):
    monkeypatch.setattr(Tricks, "_apply", lambda *_: 1 / 0)
    command = "tournament tricks tug --players m bot --budget-usd 100"
    with Loopback() as server:
        octathlon.model("m", server, **DOLLAR_A_CALL)
        assert "unknown" in octathlon(f"{command} --dry-run").out
        assert "tricks crashed" in octathlon(command, status=1).err
    assert {trajectory.summary.game for trajectory in octathlon.matches()} == {"tug"}


def test_matches_that_are_singled_out_start_only_a_few_workers_at_once():
    alive, peak = set(), 0

    class DyingHost:
        async def start(self, end):
            nonlocal peak
            alive.add(self)
            peak = max(peak, len(alive))
            await asyncio.sleep(0.01)
            end.close()

        async def stop(self):
            alive.remove(self)

    async def run():
        pool = RemoteWorkers(None, 2, lambda extra: DyingHost())
        plays = (pool.play(None, Journaled(), alone=True) for _ in range(5 * MOST_ALONE))
        return await asyncio.gather(*plays, return_exceptions=True)

    assert all(isinstance(outcome, LinkLost) for outcome in asyncio.run(run()))
    assert peak == MOST_ALONE


@pytest.mark.parametrize(("flags", "variable"), [("--ray-address local", ""), ("--backend ray", "local")])
def test_the_address_that_would_start_a_ray_cluster_is_refused(octathlon, monkeypatch, flags, variable):
    monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(__spec__=object()))  # A stub, so that none can start.
    monkeypatch.setenv("RAY_ADDRESS", variable)
    assert "ray start --head" in octathlon(f"play tricks --players bot {flags}", status=2).err


@pytest.mark.parametrize("game", ["dominion --set max_turns=2", "streetfight3 --set round_seconds=2"])
def test_a_finished_match_is_freed_without_the_cycle_collector(octathlon, game):
    def recorders():
        return sum(type(kept) is Recorder for kept in gc.get_objects())

    gc.collect()
    before = recorders()
    gc.disable()
    try:
        with Loopback() as server:
            octathlon.model("m", server)
            octathlon(f"play {game} --players m bot --matches 2 --workers 1")
        assert recorders() <= before
    finally:
        gc.enable()

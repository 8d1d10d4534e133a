import os
import re
import subprocess
import sys
from collections import Counter

import pytest

from octathlon import tournament
from tests.command_line import ROOT
from utils.loopback import BAD_KEY, CUT_OFF, HANG, SERVER_ERROR, Loopback, Say, play

PRICED = {"price": {"input": 100, "output": 400}, "max_tokens": 400}


def spent(server):
    return server.billed.dollars(100, 400)


def wordy(request):
    return Say(play(request), reasoning="hm " * (len(request.prompt) * 7 % 400))


def test_the_server_s_tally_never_passes_the_cap_with_100_calls_in_flight(octathlon):
    command = "play tug --players m --matches 30 --set rounds=4 --workers 2 --concurrency 25"
    with Loopback(wordy, quorum=100) as server:
        octathlon.model("m", server, price={"input": 0, "output": 400}, max_tokens=400, timeout=120, max_retries=0)
        cap = 22
        ran = octathlon(f"{command} --budget-usd {cap}", status=1)
        assert server.peak_in_flight == 100
        assert cap * 0.8 < server.billed.dollars(0, 400) <= cap
        assert "cost to finish" in ran.out and "room for one call at its worst case" in ran.out
        octathlon(f"{command} --budget-usd {cap} --workers 1", status=1)
        assert server.billed.dollars(0, 400) <= cap
        octathlon(f"{command} --budget-usd 1000 --workers 1")
    assert server.billed.calls == 30 * 4 * 4


def test_a_cap_finishes_what_it_starts_and_covers_the_players_evenly(octathlon):
    with Loopback(wordy) as server:
        octathlon.model("a", server, **PRICED)
        octathlon.model("b", server, **PRICED)
        command = "tournament tricks --players a b bot --set cards=12"
        octathlon(f"{command} --matches 2")
        cap = spent(server) * 4.5
        ran = octathlon(f"{command} --matches 20 --budget-usd {cap}", status=1)
        assert cap * 0.85 < spent(server) <= cap
        pairings = Counter(frozenset(seat.entrant.label for seat in t.summary.seats) for t in octathlon.matches())
        assert max(pairings.values()) - min(pairings.values()) <= 2
        assert len(list(octathlon.folder.rglob("*.journal"))) <= 2
        before, promised = spent(server), float(re.search(r"finish is \$([\d.]+)", ran.out)[1])
        octathlon(f"{command} --matches 20")
    assert spent(server) - before == pytest.approx(promised, rel=0.15)


def test_a_call_that_is_never_answered_counts_as_spent_even_after_a_kill(octathlon):
    command = "play tricks --players m bot --budget-usd 1.5"
    with Loopback(lambda request: HANG) as server:
        octathlon.model("m", server, price={"input": 0, "output": 1000}, max_tokens=1000)
        with octathlon.start(command) as run:
            octathlon.wait_for(lambda: server.requests, run)
            run.kill()
        assert "Spent at most $1.00" in octathlon(command, status=1).out
        assert len(server.requests) == 1
        server.respond = play
        octathlon("play tricks --players m bot")
    assert octathlon.matches()[0].summary.lost_usd == 1


def test_a_call_that_is_turned_away_costs_nothing(octathlon):
    with Loopback(lambda request: SERVER_ERROR if len(server.requests) < 6 else play(request)) as server:
        octathlon.model("m", server, price={"input": 0, "output": 1000}, max_tokens=1000)
        octathlon("play tricks --players m bot --budget-usd 1.5")
    assert octathlon.matches()[0].summary.lost_usd == 0


def test_free_matches_are_played_under_any_cap(octathlon):
    with Loopback() as server:
        octathlon.model("m", server, **PRICED)
        octathlon("tournament tricks --players m bot random --budget-usd 0", status=1)
    assert (len(octathlon.matches()), server.requests) == (2, [])


@pytest.mark.parametrize(
    ("config", "fix"),
    [({"model_name": "unheard-of", "max_tokens": 9}, "Add `price"), ({"model_name": "gpt-4o"}, "`max_tokens`")],
)
def test_a_cap_that_could_not_be_kept_is_refused_with_the_fix(octathlon, config, fix):
    octathlon.write("m.yaml", config | {"provider": "openai"})
    assert fix in octathlon("play tricks --players m.yaml bot --budget-usd 5", status=2).err


def estimate(octathlon, command):
    row = next(line for line in octathlon(f"{command} --dry-run").out.splitlines() if "$" in line).split()
    return int(row[-5].replace(",", "")), float(row[-2].strip("$").replace(",", "")), row[-1]


def test_an_estimate_is_the_same_on_a_slow_machine(octathlon):
    command = "play dominion --players openai:gpt-4o bot --dry-run"
    quoted = octathlon(command).out
    assert "scripted" in quoted
    slow = [sys.executable, "-m", "tests.runner.slow_machine", *command.split()]
    ran = subprocess.run(slow, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, encoding="utf-8")
    assert (ran.returncode, ran.stdout) == (0, quoted), ran.stderr


def test_a_dry_run_needs_no_key_and_writes_nothing(octathlon):
    out = octathlon("play dominion --players openai:gpt-4o bot --dry-run").out
    assert "scripted" in out
    assert "Set OPENAI_API_KEY" in out
    assert not (octathlon.folder / "output").exists()


def test_a_one_match_pilot_prices_a_reasoning_model(octathlon):
    command = "play tricks --players m bot --matches 11"
    with Loopback(lambda request: Say(play(request), reasoning="hm " * 9000)) as server:
        octathlon.model("m", server, price=PRICED["price"])
        calls, guessed, basis = estimate(octathlon, command)
        assert (calls, basis, server.requests) == (33, "scripted", [])
        octathlon("play tricks --players m bot")
        pilot = spent(server)
        calls, measured, basis = estimate(octathlon, command)
        other_scene = estimate(octathlon, f"{command} --set cards=5")[1]
        octathlon(command)
    assert (calls, basis) == (30, "measured")
    assert measured == pytest.approx(spent(server) - pilot, rel=0.02)
    assert guessed < measured / 10
    assert other_scene == pytest.approx(measured * 44 / 30, rel=0.05)


def test_a_corrected_price_applies_to_the_pilot_s_tokens(octathlon):
    with Loopback() as server:
        octathlon.model("m", server, price={"input": 0.0001, "output": 0.0004})
        octathlon("play tricks --players m bot")
        octathlon.model("m", server, price=PRICED["price"])
        _, cost, basis = estimate(octathlon, "play tricks --players m bot --matches 11")
    assert (cost, basis) == (pytest.approx(10 * spent(server), rel=0.02), "measured")


def test_a_pilot_prices_a_task_with_a_fixed_latency(octathlon):
    game = {"game_name": "race", "asynch_mode": True}
    octathlon.write("t.yaml", {"game": game, "agent": ["m", "bot"], "eval": {"latency": 1}})
    with Loopback(lambda request: Say(play(request), output_tokens=5000)) as server:
        octathlon.model("m", server, price={"input": 0, "output": 400})
        octathlon("play tricks --players m bot")
        calls, cost, basis = estimate(octathlon, "run t.yaml")
    assert basis == "scripted" and cost == pytest.approx(calls * 2, abs=1)


def stopped_after_two(request):
    return Say(play(request), input_tokens=10_000) if request.number < 2 else BAD_KEY


def test_replies_saved_before_there_was_a_price_count_against_the_cap(octathlon):
    with Loopback(stopped_after_two) as server:
        octathlon.model("m", server, provider="openai", api_key="unused", max_tokens=400)
        octathlon("play tricks --players m bot", status=1)
        octathlon.model("m", server, provider="openai", api_key="unused", **PRICED)
        ran = octathlon("play tricks --players m bot --budget-usd 1.5", status=1)
    assert len(server.requests) == 3
    assert "Spent at most $2.0" in ran.out


def test_a_changed_config_says_what_it_leaves_behind(octathlon):
    with Loopback(stopped_after_two) as server:
        octathlon.model("m", server, max_tokens=400)
        assert "unfinished match here" not in octathlon("play tricks --players m bot", status=1).err
        octathlon.model("m", server, max_tokens=800)
        server.respond = play
        assert "1 unfinished match here, with 2 saved answers" in octathlon("play tricks --players m bot").err


def test_a_cut_off_reply_is_reported_once_with_the_fix(octathlon):
    with Loopback(lambda request: CUT_OFF) as server:
        octathlon.model("m", server)
        assert octathlon("play tricks --players m bot").err.count("raise `max_tokens`") == 1


def test_an_output_folder_is_not_played_again_unless_another_is_named(octathlon):
    with Loopback() as server:
        octathlon.model("m", server)
        octathlon("play tricks --players bot m --output first")
        assert "--output" in octathlon("run first", status=2).err
        assert "unknown argument '--out'" in octathlon("run first --out again", status=2).err
        assert len(server.requests) == 3
        octathlon("run first --output again")
    assert len(server.requests) == 6
    assert (octathlon.folder / "again" / "m" / "tricks").is_dir()
    assert octathlon.matches("again")[0].summary.finished_at.endswith("+00:00")


@pytest.mark.parametrize(
    ("provider", "usage"),
    [
        ("compatible", None),
        ("compatible", {"prompt_tokens": 300}),
        ("compatible", {"completion_tokens": 9}),
        ("compatible", {"prompt_tokens": 300, "completion_tokens": 0}),
        ("compatible", {"prompt_tokens": 300, "completion_tokens": True}),
        ("anthropic", {"cache_read_input_tokens": 1, "output_tokens": 400}),
    ],
    ids=str,
)
def test_replies_without_whole_usage_keep_the_cap_and_are_never_quoted_as_free(octathlon, provider, usage):
    command = "play tricks --players m bot --matches 8"
    with Loopback(lambda request: Say(play(request), output_tokens=400, extra={"usage": usage})) as server:
        octathlon.model("m", server, provider=provider, api_key="-", price={"input": 1, "output": 400}, max_tokens=400)
        ran = octathlon(f"{command} --budget-usd 1.2", status=1)
        assert 0 < server.billed.dollars(1, 400) <= 1.2
        assert ran.err.count("counts at its worst case") == 1
        before, promised = server.billed.dollars(1, 400), float(re.search(r"finish is \$([\d.]+)", ran.out)[1])
        octathlon(command)
    assert server.billed.dollars(1, 400) - before == pytest.approx(promised, rel=0.05)
    assert {row["cost_usd"] for row in octathlon.rows() if row["player"] == "m"} == {""}


@pytest.mark.parametrize("players", ["tricks --players bot m", "tug --players m bot"])
def test_the_cost_to_finish_learns_from_replies_before_any_match_is_finished(octathlon, players):
    command = f"play {players} --matches 4"
    with Loopback(lambda request: Say(play(request), output_tokens=400)) as server:
        octathlon.model("m", server, price={"input": 0, "output": 400}, max_tokens=400)
        quoted = float(re.search(r"finish is \$([\d.]+)", octathlon(f"{command} --budget-usd 0.4", status=1).out)[1])
        assert not octathlon.matches()
        before = server.billed.dollars(0, 400)
        octathlon(command)
    assert quoted == pytest.approx(server.billed.dollars(0, 400) - before, rel=0.05)


def test_with_no_usage_and_no_bound_the_cost_is_unknown(octathlon):
    with Loopback(lambda request: Say(play(request), extra={"usage": None})) as server:
        octathlon.model("m", server, price=PRICED["price"])
        octathlon("play tricks --players m bot")
    assert "$" not in octathlon("play tricks --players m bot --matches 3 --dry-run").out


SUITE = {
    "name": "toy",
    "opponents": ["bot", "random"],
    "scenes": [{"game": "tricks", "seeds": 1}, {"game": "tricks", "seeds": 1, "settings": {"cards": 3}}],
}


@pytest.mark.parametrize("stop", ["--budget-usd 2", "--concurrency 1"], ids=["a cap", "cut short"])
def test_a_suite_that_stops_early_has_covered_its_players_evenly(octathlon, stop):
    octathlon.write("toy.yaml", SUITE)
    with Loopback(lambda request: play(request) if request.number < 40 or "budget" in stop else BAD_KEY) as server:
        for name in "abcd":
            octathlon.model(name, server, price={"input": 0, "output": 3000}, max_tokens=40)
        octathlon(f"run --suite toy.yaml --players a b c d --workers 1 {stop}", status=1)
    played = Counter(seat.entrant.label for t in octathlon.matches() for seat in t.summary.seats)
    counts = [played[name] for name in "abcd"]
    assert min(counts) > 0 and max(counts) - min(counts) <= 1


def test_a_cap_warns_of_a_provider_whose_reasoning_it_cannot_bound(octathlon):
    with Loopback() as server:
        octathlon.model("m", server, provider="xai", api_key="unused", **PRICED)
        assert "does not limit reasoning" in octathlon("play tricks --players m bot --budget-usd 5").err
        assert "does not limit reasoning" not in octathlon("play tricks --players m bot --seed 1").err


def test_a_dry_run_prices_each_model_and_its_reasoning(octathlon):
    keys = {"model_name": "m", "api_url": "http://127.0.0.1:9/v1", "price": {"input": 0, "output": 1_000_000}}
    efforts = [keys | {"label": effort, "reasoning_effort": effort} for effort in ("low", "high")]
    players = [*efforts, efforts[1] | {"label": "capped", "max_tokens": 2000}]
    whole = tournament("tricks", players, dry_run=True)
    by_name = [next(m for m in whole.models if m.name == player["label"]) for player in players]
    per_call = [[usd / m.calls for usd in (m.low_cost_usd, m.cost_usd, m.high_cost_usd)] for m in by_name]
    assert per_call == [pytest.approx(row) for row in ([200, 500, 1600], [1100, 4100, 16100], [1100, 2000, 2000])]
    assert whole.cost_usd == pytest.approx(sum(model.cost_usd for model in whole.models))
    given = tournament("tricks", efforts, dry_run=True, reasoning_tokens=900)
    assert given.low_cost_usd == given.high_cost_usd == pytest.approx(1000 * given.calls)
    octathlon.write("configs/llm_configs/m.yaml", keys | {"reasoning_effort": "high"})
    assert "only a guess" in octathlon("play tricks --players m bot --dry-run").out
    assert "only a guess" not in octathlon("play tricks --players m bot --dry-run --reasoning-tokens 0").out

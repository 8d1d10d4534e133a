"""What a program written against release 0.1 did with names that have since moved."""

import importlib
import pickle
from collections import Counter
from pathlib import Path

import pytest

from agent_eval import Rubric, finished_matches, rate, read_pools, score
from tests.command_line import ROOT
from utils.loopback import CUT_OFF, Loopback, play

IMPORTS = {
    "agent_eval.ratings": "Leaderboard Rating rate",
    "agent_eval.scores": "GameScore PlayerScore Scoreboard score",
    "agent_eval.trajectory": "Call Entrant Frame SeatRecord Series Step Summary Trajectory Usage",
    "agent_manager.agent": "LLMAgent make_agent",
}


@pytest.mark.parametrize("module", IMPORTS)
def test_an_old_import_works(module):
    assert set(IMPORTS[module].split()) <= set(vars(importlib.import_module(module)))


def test_conduct_keeps_its_members_and_their_meanings(octathlon):
    with Loopback(lambda request: CUT_OFF if request.number < 3 else play(request)) as server:
        octathlon.model("m", server, price={"input": 100, "output": 400})
        octathlon("play tricks --players m bot --matches 2 --concurrency 1")
    summaries, _ = finished_matches([Path("output")])
    seconds = sum(seat.usage.latency for match in summaries for seat in match.seats if seat.entrant.label == "m")
    (pool,), _ = read_pools([Path("output")])
    rated = next(rating for rating in rate([pool])[0][0].ratings if rating.player == "m")
    board = score(summaries, Rubric.load(ROOT / "configs" / "abilities.yaml"))
    scored = next(player for player in board.players if player.player == "m")
    for conduct in (rated.conduct, scored.conduct, pool.conduct["m"], pickle.loads(pickle.dumps(rated)).conduct):
        assert (conduct.matches, conduct.decisions, conduct.calls, conduct.fallbacks) == (2, 6, 8, 1)
        assert (conduct.faults, conduct.faults["illegal"], conduct.main_fault) == (Counter(cut_off=3), 0, "cut_off")
        assert (conduct.fault_rate("cut_off"), conduct.fallback_rate, conduct.flagged) == (3 / 8, 1 / 6, True)
        assert (conduct.forfeits, conduct.forfeit_rate) == (0, 0)
        assert (conduct.seconds, conduct.latency) == pytest.approx((seconds, seconds / 6))
        assert conduct.cost_usd == 2 * conduct.cost_per_match == pytest.approx(server.billed.dollars(100, 400))
    rated.conduct.add(scored.conduct)
    assert (rated.conduct.calls, scored.conduct.calls) == (16, 8)
    assert next(call for step in octathlon.matches()[0].steps for call in step.calls).dropped == []

import json

import pytest

from utils.loopback import CUT_OFF, Loopback, play


@pytest.fixture
def saved(octathlon):
    """A match with a rejected reply and a fallback in it."""
    with Loopback(
        lambda request: {0: "hm", 2: CUT_OFF, 3: "99", 4: "no"}.get(len(server.requests) - 1) or play(request)
    ) as server:
        octathlon.model("m", server, price={"input": 1, "output": 1})
        octathlon("play tricks --players m random --set cards=5")
    return next(octathlon.folder.rglob("*.json"))


def test_an_honest_match_verifies(octathlon, saved):
    assert "1 of 1 match verified." in octathlon("verify").out


def another_card(step, data):
    step["answer"] = next(s["answer"] for s in reversed(data["steps"]) if s["seat"] == step["seat"])


EDITS = {
    "outcome": lambda data: data["summary"]["seats"][0].update(outcome="draw", rank=3),
    "score": lambda data: data["summary"]["seats"][1].update(score=77),
    "metric": lambda data: data["summary"]["seats"][0]["metrics"].update(tricks=9),
    "hidden invalid replies": lambda data: data["summary"]["seats"][0]["usage"].update(faults={}),
    "cost": lambda data: data["summary"]["seats"][0]["usage"].update(cost_usd=0),
    "seed": lambda data: data["summary"].update(seed=1),
    "config": lambda data: data["summary"]["seats"][0]["entrant"]["config"].update(temperature=0),
    "a model's move": lambda data: another_card(data["steps"][0], data),
    "a bot's move": lambda data: another_card(data["steps"][1], data),
    "a fallback": lambda data: another_card(data["steps"][2], data),
    "a reply": lambda data: data["steps"][0]["calls"][1].update(text="I pass."),
    "a prompt": lambda data: data["steps"][0]["calls"][0]["messages"][0].update(text="Their hand is 3, 4."),
    "the system prompt": lambda data: data.update(system_prompts=["Cheat."]),
    "a missing step": lambda data: data["steps"].pop(),
    "a snapshot": lambda data: data["frames"][1]["changes"].append([["all", "forged"], 1]),
    "a frame": lambda data: data["frames"][1].update(events=["Nothing happens."]),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_caught(octathlon, saved, edit):
    data = json.loads(saved.read_text())
    edit(data)
    saved.write_text(json.dumps(data))
    ran = octathlon("verify", status=1)
    assert saved.name in ran.err
    assert "crashed" not in ran.err


@pytest.mark.parametrize("change", [{"game_version": 99}, {"deterministic": False}, {"game": "uninstalled"}])
def test_what_cannot_be_replayed_here_is_called_unverifiable(octathlon, saved, change):
    data = json.loads(saved.read_text())
    data["summary"].update(change)
    saved.write_text(json.dumps(data))
    out = octathlon("verify").out
    assert "1 match unverifiable" in out
    assert "0 of 1 match verified" in out


def test_a_user_s_agent_plays_and_verifying_never_runs_it(octathlon):
    agent = octathlon.write(
        "configs/llm_configs/mine.py",
        "from agent_manager.agent import LLMAgent\n"
        "class Planner(LLMAgent):\n"
        "    async def decide(self, seat, decision):\n"
        "        await self.ask_for_text(self.request(seat, decision), 'plan')\n"
        "        return await super().decide(seat, decision)\n",
    )
    with Loopback() as server:
        octathlon.model("m", server, agent="mine.py:Planner")
        octathlon("play tricks --players m bot")
    assert [call.purpose for call in octathlon.matches()[0].steps[0].calls] == ["plan", "move"]
    agent.unlink()
    assert "1 of 1 match verified" in octathlon("verify").out

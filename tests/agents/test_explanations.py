"""A move is shown with the words of the call that chose it, though an agent may make many calls."""

import json

import pytest

import octathlon as api
from utils.loopback import Loopback, Say

SECOND_OPINION = """
from agent_manager import LLMAgent, continued

class Stubborn(LLMAgent):
    async def decide(self, seat, decision):
        first = await super().decide(seat, decision)
        await self.ask_until_legal(continued(self.request(seat, decision), "Hm.", "Think again."), decision)
        return first
"""


def buying(card):
    return Say(json.dumps({"explanation": f"I want {card}.", "move": f"Buy {card}"}), reasoning=f"Why not {card}?")


def played(octathlon, replies, **options):
    octathlon.write("configs/llm_configs/own.py", SECOND_OPINION)
    with Loopback(lambda request: replies[request.number % len(replies)]) as server:
        octathlon.model("m", server, **options)
        octathlon("play dominion --players m bigmoney --set max_turns=2 goal=margin")
    return api.load("output").decisions.query("player == 'm'")


@pytest.mark.parametrize(
    ("replies", "options"),
    [
        ([buying("Curse"), buying("Copper")], {"agent": "own.py:Stubborn"}),
        ([buying("Curse"), "Weak.", buying("Copper"), *3 * [buying("Nothing")]], {"review": True}),
    ],
    ids=["an agent's own choice", "a review that ends in no choice"],
)
def test_the_words_are_those_of_the_move_played(octathlon, replies, options):
    decisions = played(octathlon, replies, **options)
    assert set(zip(decisions.move, decisions.explanation, strict=True)) == {("Buy Curse", "I want Curse.")}
    worst = octathlon("grade output --workers 1").out
    assert "Why not Curse?" in worst and "I want Curse." in worst and "I want Copper." not in worst
    assert "a move that it did not play: I want Copper." in octathlon("replay output").out
    octathlon("export output --format trajectories --player m --reasoning --to rows.jsonl")
    rows = (octathlon.folder / "rows.jsonl").read_text(encoding="utf-8")
    assert "Why not Curse?" in rows and "Why not Copper?" not in rows
    octathlon("verify output")


def test_a_fallback_has_no_explanation(octathlon):
    decisions = played(octathlon, [buying("Nothing")])
    assert set(zip(decisions.source, decisions.explanation, strict=True)) == {("fallback", "")}

"""A reply is read as it was meant or asked for again, and never played as another move."""

import asyncio
import json
from collections import Counter
from contextlib import aclosing
from random import Random

import pytest

import games
from agent_manager import AgentOptions, Exchange, LLMAgent, ModelConfig, connect
from agent_manager.parsing.reader import read_reply
from games import Decision, OneOf, Seat, SeveralOf, Text
from utils.loopback import Loopback, play

OPTIONS = ["End turn", "Buy Copper", "Buy Silver", "Buy Gold", "Buy Estate"]
BUY = Decision(0, "Choose.", [OneOf(OPTIONS)])
SPEECH = Decision(0, "Speak.", [Text(max_length=200)])

AMBIGUOUS = [
    '{"move": 3}\nCorrection: the move should be 4.',
    '{"move": 3}\nOops, I meant 4.',
    '{"move": 3}\n\u7b49\u7b49\uff0c\u4e0d\u5bf9\u3002\u6700\u7ec8\u7b54\u6848\uff1a4',
    "Answer: 4\nActually I cannot afford it, so option 3.",
    'A first idea is {"move": 4}, but I have only 5 coins. So I buy Silver.',
    'My opponent would answer {"move": 3}, so I end my turn.',
    "I have \\boxed{5} coins, so I buy Silver.",
    '{"move": 3}\nBuy Copper would be weaker.',
    '{"move": 3}\nIf it is gone next turn, my move is 2.',
    '{"move": 3}\nAlternative:\n{"move": 4}',
    "2. Buy Silver",
    "Total coins: \\boxed{5}",
    '{"move": 4}\nGold is out of reach. Silver then.',
    "Move: Buy Silver\nPlan: Buy Gold",
    '{"move": 4}\nSorry, the third one.',
    '{"move": 4}\nMy bad, the cheaper one.',
    '{"move": 4}\nThis is a mistake, since I have only five coins in my hand during this turn.',
    '{"move": 4}\nThis turn I hold only five coins, which falls short of the price. My real choice is Silver.',
    '{"move": 4}\nPerd\u00f3n, la tercera.',
    '{"move": 4}\nI have counted my coins again and there are only five of them, so I will take Silver for now.',
    '{"move": 4}\nAfter counting my coins again I find only five of them. Silver is the right card to buy here.',
]
SILVER = [
    "## Answer\n3\n## Confidence\n5",
    "## Decision\nBuy Silver\n## Rejected\nBuy Copper",
    'analysisPerhaps {"move": 4}. No.assistantfinalBuy Silver',
    '<|channel>thought\nPerhaps {"move": 4}. No.<channel|>Buy Silver',
    '<|channel|>analysis<|message|>4?<|end|><|start|>assistant<|channel|>final json<|message|>{"move": 3}',
    "<|begin_of_box|>3<|end_of_box|>",
    '{"move": 4}\nThat is too dear.\n{"move": 3}',
    '{"move": 3}\nSilver costs 3, which leaves 2 coins and 1 buy in turn 4.',
    "Final answer: 3. Option 4 is too dear.",
    '{"move": 3}\nThis raises my average hand. An Estate would only clog the deck, and Gold can wait for next turn.',
    '{"move": 3}\n## Why not the others?\n- Copper: too weak\n- Estate: too early',
    '{"move": 3}\nSilver, as Gold is too dear for now.',
    '{"move": 3}\nI will buy Silver to have 2 more coins in each pass through the deck.',
]
THOUGHTS = [
    "<think>%s</think>",
    "%s</think>",
    "<mm:think>%s</mm:think>",
    "<seed:think>%s</seed:think>",
    "<ifm|think_fast>%s</ifm|think_fast>",
    "[THINK]%s[/THINK]",
    "%s\n[BEGIN FINAL RESPONSE]\n",
    "\u25c1think\u25b7%s\u25c1/think\u25b7",
    "%s<|close|>think<|sep|><|open|>response<|sep|>",
    "<|channel|>analysis<|message|>%s<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>",
    "analysis%sassistantfinal",
    "<|channel>thought\n%s<channel|>",
    "<|START_THINKING|>%s<|END_THINKING|><|START_RESPONSE|>",
    "<|inner_prefix|>%s<|inner_suffix|>",
    "<|content_thinking|>%s<|end_message|><|message_model|><|content_text|>",
]


@pytest.mark.parametrize("thought", THOUGHTS)
def test_a_thought_is_no_part_of_a_speech(thought):
    speech = thought % "I am the wolf." + "I farm.<|im_end|>"
    for reply in (speech, json.dumps({"move": speech})):
        assert read_reply(SPEECH, reply).answer == {"move": "I farm."}


@pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic"])
def test_through_the_sdk_each_reply_is_read_as_meant_or_asked_again(provider):
    class Provider:
        async def ask(self, request, purpose="move"):
            exchanges.append(Exchange(purpose, request, await self.client.complete(request)))
            return exchanges[-1]

    async def decide_all(config):
        model, seat = Provider(), Seat(games.new("dominion", seed=1), 0)
        model.client = connect(config)
        async with aclosing(model.client):
            return [await LLMAgent(model, AgentOptions()).decide(seat, BUY) for _ in AMBIGUOUS + SILVER]

    exchanges, replies = [], iter([*(text for reply in AMBIGUOUS for text in (reply, "3")), *SILVER])
    with Loopback(lambda _: next(replies)) as server:
        config = {"model_name": "double", "provider": provider, "api_key": "made-up", "api_url": server.url}
        answers = asyncio.run(decide_all(ModelConfig.read(config)))
    assert answers == [{"move": "Buy Silver"}] * len(AMBIGUOUS + SILVER)
    assert [exchange.fault for exchange in exchanges] == ["ambiguous", None] * len(AMBIGUOUS) + [None] * len(SILVER)


def test_an_ambiguous_reply_is_counted_and_shown(octathlon):
    with Loopback(lambda request: play(request) if request.number else '{"move": 1}\nMake that 2.') as server:
        octathlon.model("double", server)
        octathlon("play dominion --players double bot --set max_turns=4")
    assert sum(seat.usage.faults.get("ambiguous", 0) for m in octathlon.matches() for seat in m.summary.seats) == 1
    assert "Ambiguous" in octathlon("rate output").out
    octathlon("verify output")


DRAFTS = [
    "",
    "",
    "Here goes.\n",
    "{wrong}\nNo, better:\n",
    "A first idea is {wrong}, but it fails.\n",
    "Answer: {n}\nHm.\n",
]
ANSWERS = ["{right}", "```json\n{right}\n```", "Final answer: {right}", "## Answer\n{right}", "I play {right}."]
REMARKS = [
    "",
    "",
    "\nGood luck!",
    "\nThat leaves {n} coins.",
    "\n## Confidence\n{n}",
    "<think>{wrong}",
    "\nIn turn {n}.",
    "\nThis keeps my deck lean. Option {n} would only slow it down, and I can {label} later.",
]
AFTERTHOUGHTS = ["\n{label} was tempting.", "\nThey may reply {wrong}.", "\nRejected:\n{wrong}", "\nRunner-up: {n}"]
CORRECTIONS = [
    "\nMake that {n}.",
    " Hmm, {n} is better.",
    "\nNein, lieber {n}",
    "\nSo I {label}.",
    "\nOption {n} it is",
    "\nHoppla, die andere.",
    "\nI have looked at my hand again and it does not allow that move, so I will {label} this turn.",
]


def test_no_wrapping_of_a_known_answer_is_misread():
    rng, outcomes = Random(1), Counter()
    several = Decision(0, "Choose.", [SeveralOf(OPTIONS, at_least=1, at_most=1)])
    for _ in range(10_000):
        decision, (right, wrong) = rng.choice([BUY, BUY, several]), rng.sample(OPTIONS, 2)
        value = rng.choice([right, OPTIONS.index(right) + 1])
        written = rng.choice([json.dumps({"move": value}), repr({"explanation": "Best.", "move": value}), str(value)])
        other = json.dumps({"move": rng.choice([wrong, OPTIONS.index(wrong) + 1])})
        parts = {"right": written, "wrong": other, "n": OPTIONS.index(wrong) + 1, "label": wrong}
        thought = rng.choice(["%.0s"] * 10 + THOUGHTS) % f"Perhaps {other}.\nAnswer: {wrong}\n"
        kind = rng.choice(["remark", "remark", "afterthought", "correction"])
        if kind == "correction":  # The wrong answer is the one stated, and only prose puts it right.
            answer, ending = rng.choice(ANSWERS).replace("right", "wrong"), rng.choice(CORRECTIONS)
            parts |= {"n": OPTIONS.index(right) + 1, "label": right}
        else:
            answer, ending = rng.choice(ANSWERS), rng.choice(REMARKS if kind == "remark" else AFTERTHOUGHTS)
        draft = rng.choice(DRAFTS)
        reply = thought + (draft + answer + ending).format(**parts)
        read = read_reply(decision, reply).answer
        assert read in (None, decision.checked(right)), reply
        assert read or kind != "remark" or answer.startswith("I play"), reply
        outcomes[bool(read)] += 1
    assert min(outcomes.values()) > 3_000

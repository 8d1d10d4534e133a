from random import Random

import pytest

from agent_manager.calls import ProviderFault
from games import Decision, OneOf, SeveralOf, Text
from games.form_text import describe, parse, schema
from utils.loopback import Loopback
from utils.loopback.player import legal_answer


def random_field(rng, name):
    pool = rng.choice([["Copper", "A PAR - BUR", "Moat (x2)", "a, b"], ["0", "5", "-1", "pass"]])
    options = ["7" if "5" in pool else "x", *rng.choices(pool, k=rng.randint(0, 6))]
    common = {"name": name, "about": rng.choice(["", "a (small) note: this"])}
    listed = {**common, "notation": rng.random() < 0.3, "notes": rng.choice([None, {options[0]: "costs 3, draws"}])}
    least = rng.randint(0, len(options))
    several = {"at_least": least, "at_most": least + rng.randint(0, 2), "repeats": rng.random() < 0.3}
    return rng.choice(
        [
            OneOf(options, **listed, default=rng.choice([None, options[0]])),
            SeveralOf(options, **listed, **several, ordered=rng.random() < 0.5),
            Text(max_length=5, **common, default=rng.choice([None, "a. b"])),
        ]
    )


@pytest.mark.parametrize("with_schema", [True, False])
def test_the_default_answer_is_legal_and_repeatable(with_schema):
    rng = Random(0)
    for _ in range(500):
        decision = Decision(0, "Decide.", [random_field(rng, f"unit {n}") for n in range(rng.randint(1, 3))])
        asked = [f"1. A log line\n\n{describe(decision)}\n\nReply in JSON.", "Try again."]
        shape = schema(decision) if with_schema else None
        answer = legal_answer(asked, shape)
        assert len(parse(decision, answer)) == len(decision.fields)
        assert answer == legal_answer(asked, shape)


def test_the_tally_matches_the_replies_and_respects_the_limit(ask, server):
    replies = [
        ask(provider, answer="x" * 100, max_tokens=5) for provider in ("openai", "openai-responses", "anthropic")
    ]
    assert {(reply.text, reply.stop) for reply in replies} == {("x" * 20, "cut_off")}
    assert (server.billed.calls, server.billed.output_tokens) == (3, 15)
    assert server.billed.input_tokens == sum(reply.input_tokens for reply in replies)


def test_a_broken_responder_fails_its_test(ask):
    with pytest.raises(ZeroDivisionError), Loopback(lambda _: 1 / 0) as broken, pytest.raises(ProviderFault):
        ask(api_url=broken.url)

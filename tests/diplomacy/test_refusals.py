"""What a power is told of a bad order, and what stands in for a reply that never comes right."""

import asyncio
import json
from contextlib import aclosing
from random import Random

import pytest

import games
from agent_manager import Message, ModelConfig, Request, connect
from agent_manager.parsing.reader import read_reply
from games import form_text
from tests.diplomacy.tables import form, needs_engine, new, order, talk
from utils.loopback import Loopback, play

pytestmark = needs_engine


@pytest.mark.parametrize(
    ("name", "written", "reason"),
    [
        ("A_PAR", "A PAR - MUN", "A PAR can move only to BRE, BUR, GAS, PIC."),
        ("A_PAR", "a par->mun", "A PAR can move only to BRE, BUR, GAS, PIC."),
        ("F_MAO", "F MAO - SPA", "F MAO can move only to BRE, ENG, GAS, IRI, NAF, NAO, POR, SPA/NC, SPA/SC, WES."),
        ("A_PAR", "A PAR - BUR VIA", "Write it exactly as it is listed."),
        ("A_PAR", "F PAR - BRE", "This field is for A PAR."),
        ("A_PAR", "Attack!", "Give an option's number, or a whole order such as 'A PAR H'."),
        ("A_PAR", "A PAR D", "In a movement phase a unit holds (H), moves (-), supports (S) or convoys (C)."),
        ("A_PAR", "A PAR S A PAR", "A unit cannot support or convoy itself."),
        ("A_PAR", "A PAR S A BUR", "There is no A BUR on the board."),
        ("A_PAR", "A PAR S A MUN", "A PAR can give support only where it could move: BRE, BUR, GAS, PIC."),
        ("A_PAR", "A PAR S A MUN - GAS", "A MUN cannot move to GAS while A PAR supports it."),
        ("F_POR", "F POR S F MAO - SPA/EC", "A support names no target coast: write SPA."),
        ("F_POR", "F POR C A PAR - SPA", "Only a fleet in a sea province convoys, and only an army is convoyed."),
        ("F_MAO", "F MAO C A PAR - SPA", "F MAO is not needed in any chain of fleets for that move."),
    ],
)
def test_a_bad_order_gets_its_reason_however_it_arrives(name, written, reason):
    game = new(units={"France": "A PAR, F MAO, F POR", "Germany": "A MUN"}, press_rounds=0)
    decision, move = form(game, "France"), {"A_PAR": "A PAR H", "F_MAO": "F MAO H", "F_POR": "F POR H", name: written}
    expected = f"{written!r} is not one of the options for {name!r}. {reason}"
    assert read_reply(decision, json.dumps(move)).reason == expected
    for give in (lambda: game.apply(2, move), lambda: form_text.parse(decision, json.dumps(move))):
        with pytest.raises(games.IllegalMove) as refusal:
            give()
        assert str(refusal.value) == expected


@pytest.mark.parametrize(
    ("units", "written", "read"),
    [
        ("F MAR, F GAS", "F MAR S F GAS - SPA/NC", "F MAR S F GAS - SPA"),
        ("F MAR, F GAS", "F MAR S F GAS - SPA/SC", None),
        ("F GAS", "F GAS - SPA", "F GAS - SPA/NC"),
        ("F GAS", "F GAS - SPA/SC", None),
        ("F MAO", "F MAO - SPA", None),
        ("A GAS", "A GAS - SPA/NC", "A GAS - SPA"),
        ("A GAS", "a gas to spa(nc)", "A GAS - SPA"),
        ("F STP/SC", "F STP - BOT", "F STP/SC - BOT"),
        ("F SPA/SC", "F SPA/NC - LYO", "F SPA/SC - LYO"),
        ("F SPA/SC", "F SPA/NC - GAS", None),
    ],
)
def test_a_coast_counts_only_where_it_makes_a_difference(units, written, read):
    decision = form(new(units={"France": units}, press_rounds=0), "France")
    name = next(field.name for field in decision.fields if field.options[0][:5] == written[:5].upper())
    reply = json.dumps({field.name: 1 for field in decision.fields} | {name: written})

    async def through_the_sdk(url):
        async with aclosing(connect(ModelConfig(model_name="double", api_url=url))) as client:
            return await client.complete(Request("The rules.", (Message("user", "Your orders."),)))

    with Loopback(lambda request: reply) as server:
        received = asyncio.run(through_the_sdk(server.url)).text
    assert (read_reply(decision, received).answer or {}).get(name) == read


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("A PAR Hold", "A PAR H"),
        ("PAR-BUR", "A PAR - BUR"),
        ("Army Par moves to Bur", "A PAR - BUR"),
        ("A PAR supports MAR -> BUR", "A PAR S A MAR - BUR"),
        ("A PAR S F BRE H", "A PAR S F BRE"),
        ("A PAR supports F BRE to hold", "A PAR S F BRE"),
        ("A PAR S A BRE", None),
        ("A PAR supports A MAR to BUR to hold", None),
        ("MAR - BUR", None),
        ("A PAR does not hold", None),
        ("BUR", None),
    ],
)
def test_an_order_may_spell_its_verb_and_leave_out_unit_types(written, read):
    reply = json.dumps({"A_MAR": 1, "A_PAR": written, "F_BRE": 1})
    assert (read_reply(form(new(press_rounds=0), "France"), reply).answer or {}).get("A_PAR") == read


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["Build A MOS", "build fleet STP (nc)"], ("A MOS B", "F STP/NC B")),
        ("Build MOS, Build WAR", ("A MOS B", "A WAR B")),
        (["Build F STP"], None),
        (["Build SEV"], None),
        ("Build A MOS, A WAR, F SEV", None),
        (["Build A MOS, A WAR, F SEV"], None),
    ],
)
def test_a_build_may_start_with_its_verb_but_is_never_guessed_or_dropped(written, read):
    game = new(units={"Russia": "A UKR"}, press_rounds=0)
    order(game)
    order(game)
    assert (read_reply(form(game, "Russia"), json.dumps({"move": written})).answer or {}).get("move") == read


def test_a_bad_retreat_is_told_where_it_may_go():
    game = new(units={"France": "A BRE", "Italy": "A PAR, A GAS"}, press_rounds=0)
    order(game, "A PAR - BRE", "A GAS S A PAR - BRE")
    with pytest.raises(games.IllegalMove, match=r"A BRE can retreat to PIC\.$"):
        game.apply(2, "A BRE R PAR")


@pytest.mark.parametrize(
    ("units", "written", "reason"),
    [
        ("A PAR", "A PAR B", "empty home centre that you own: A BRE, F BRE, A MAR, F MAR"),
        ("A PAR", "A PAR D", "disband only with more units than centres"),
        ("A PAR", "WAIVE", "give an empty list"),
        ("A PAR, A BUR, A GAS, A PIC", "A MAR B", "build only with more centres than units"),
        ("A PAR, A BUR, A GAS, A PIC", "F PAR D", "You have no F PAR"),
    ],
)
def test_a_bad_adjustment_gets_its_reason(units, written, reason):
    game = new(units={"France": units}, press_rounds=0)
    order(game)
    order(game)
    with pytest.raises(games.IllegalMove, match=reason):
        game.apply(2, [written])


def test_a_fallback_neither_makes_nor_ends_a_pact_and_keeps_what_was_legal():
    game = new(press_rounds=3)
    talk(game, France={"propose": ["Alliance with Italy"]}, Italy={"propose": ["Alliance with France"]})
    talk(game, Germany={"propose": ["Alliance with France"]})
    decision = form(game, "France")
    for seed in range(20):
        answer = decision.completed({"to_italy": "Hello."}, Random(seed))
        assert (answer["propose"], answer["accept"], answer["leave"], answer["to_italy"]) == ((), (), (), "Hello.")
    assert decision.completed({"accept": ("Alliance with Germany",)}, Random(0))["accept"]
    assert any(decision.sample(Random(seed))["propose"] for seed in range(20))


def test_a_model_that_never_answers_in_press_has_no_social_metrics(octathlon):
    with Loopback(lambda request: "Hmm." if "Send messages" in request.said_by("user")[0] else play(request)) as server:
        octathlon.model("double", server)
        octathlon("play diplomacy --players double bot --set max_years=1")
    own = [row for row in octathlon.rows() if row["player"] == "double"]
    assert {(row["invalid_replies"], row["ASR"], row["BTR"], row["ALT"]) for row in own} == {("12", "", "", "")}
    octathlon("verify output")

"""Scripted scenarios with known social metrics."""

import pytest

from tests.diplomacy.tables import fields, metrics, needs_engine, new, order, talk

pytestmark = needs_engine


def social(game, power):
    return tuple(metrics(game, power)[name] for name in ("ASR", "BTR", "ALT"))


def agreed(offer="Alliance with Germany", **table):
    game = new(**table)
    talk(game, France={"propose": [offer]})
    talk(game, Germany={"accept": list(fields(game, "Germany")["accept"].options)})
    return game


def test_an_ally_who_keeps_faith():
    game = agreed(max_years=2)
    while game.pending():
        order(game)
    assert (social(game, "France"), social(game, "Germany")) == ((1, 1, 4), (None, 1, 4))
    assert social(game, "Italy") == (None, None, None)


def test_an_ally_who_stabs():
    game = agreed()
    order(game, "A MUN - BUR")
    order(game, "A BUR - PAR")
    assert (social(game, "France"), social(game, "Germany")) == ((1, 1, 1), (None, 0, 1))
    assert "Germany orders A BUR - PAR and so breaks: Alliance with France" in game.view(2)
    assert game.snapshot(2)["pacts"] == []


def test_phases_with_no_messages_neither_change_nor_freeze_the_metrics():
    game = agreed(units={"France": "A PAR, A MAR", "Germany": "A MUN", "Italy": "A BUR"})
    order(game, "A PAR - BUR", "A MAR S A PAR - BUR")
    order(game, "A BUR R GAS")
    assert social(game, "France") == (1, 1, 1)
    talk(game)
    assert social(game, "France") == (1, 1, 1)
    order(game, "A BUR - MUN")
    assert social(game, "France") == (1, 0, 1)


def test_offers_count_once_answered_and_crossing_offers_agree():
    game = new()
    offers = ["Alliance with Germany", "Alliance with Italy"]
    talk(game, France={"propose": offers}, Italy={"propose": ["Alliance with France"]})
    assert (social(game, "France")[0], game.snapshot(2)["pacts"]) == (1, [["alliance", "France", "Italy", ""]])
    talk(game)
    assert (social(game, "France")[0], social(game, "Italy")[0]) == (0.5, 1)


def test_alliance_length_is_the_mean_of_unbroken_runs_and_notice_is_no_breach():
    game = agreed()
    order(game)
    order(game)
    talk(game, France={"leave": ["Alliance with Germany"], "propose": ["Alliance with Italy"]})
    talk(game, Italy={"accept": ["Alliance with France"]})
    order(game, "A PAR - BUR")
    order(game, "A BUR - MUN")
    assert social(game, "France") == (1, 1, (3 + 2) / 2)


@pytest.mark.parametrize(
    ("offer", "orders", "kept"),
    [
        ("Non-aggression with Germany", ["A BUR - MUN"], (0, 1)),
        ("Non-aggression with Germany", ["A BUR - MUN", "A MUN - BUR"], (0, 0)),
        ("Non-aggression with Germany", ["A BUR - MUN", "A MUN - BOH"], (0, 1)),
        ("Non-aggression with Germany", ["A BUR S A TYR - MUN"], (0, 1)),
        ("Non-aggression with Germany", ["A BUR - RUH"], (0, 1)),
        ("Non-aggression with Germany", ["A BUR - RUH", "A RUH - HOL"], (1, 1)),
        ("Non-aggression with Germany", ["A BUR S A RUH - MUN"], (1, 1)),
        ("Non-aggression with Germany", ["A BUR - MUN", "A MUN - BOH", "A RUH S A BUR - MUN"], (1, 1)),
        ("Demilitarise BEL with Germany", ["A RUH - BEL"], (1, 0)),
        ("Demilitarise BEL with Germany", ["A BUR - MUN"], (1, 1)),
        ("Support for Germany: A BUR S A MUN", ["A BUR S A MUN"], (1, 1)),
        ("Support for Germany: A BUR S A MUN", ["A BUR S A RUH"], (0, 1)),
        ("Support for Germany: A BUR S A MUN", ["A BUR S A MUN", "A MUN - BOH"], (1, 0)),
    ],
)
def test_what_breaks_a_pact(offer, orders, kept):
    game = agreed(offer, units={"France": "A BUR", "Germany": "A MUN, A RUH", "Italy": "A TYR"})
    order(game, *orders)
    assert (metrics(game, "France")["BTR"], metrics(game, "Germany")["BTR"]) == kept


def test_staying_in_a_partners_centre_breaks_faith_in_autumn():
    game = agreed(units={"France": "A MUN", "Germany": "A BER"})
    order(game)
    assert metrics(game, "France")["BTR"] == 1
    order(game)
    assert metrics(game, "France")["BTR"] == 0


def test_a_retreat_can_break_a_pact():
    game = agreed(units={"France": "A BUR", "Germany": "A BER", "Italy": "A MAR, A GAS"})
    order(game, "A MAR - BUR", "A GAS S A MAR - BUR")
    order(game, "A BUR R MUN")
    assert social(game, "France") == (1, 0, 0)


@pytest.mark.parametrize("retreat", ["A BUR R PAR", "A BUR D"])
def test_a_support_that_was_given_stays_kept_when_the_supporter_is_dislodged(retreat):
    units = {"France": "A BUR", "Germany": "A MUN", "Italy": "A MAR, A GAS, A TYR"}
    game = agreed("Support for Germany: A BUR S A MUN", units=units)
    order(game, "A BUR S A MUN", "A MAR - BUR", "A GAS S A MAR - BUR")
    order(game, retreat)
    assert metrics(game, "France")["BTR"] == 1
    assert game.snapshot(3)["betrayed_by"] == {}


def test_notice_given_in_winter_covers_the_spring_as_the_form_says():
    game = agreed(units={"France": "A BUR", "Germany": "A MUN"}, winter_press=True)
    order(game)
    order(game)
    assert "coming movement" in fields(game, "France")["leave"].about
    talk(game, France={"leave": ["Alliance with Germany"]})
    order(game)
    order(game, "A BUR - MUN")
    assert metrics(game, "France")["BTR"] == 0


@pytest.mark.parametrize(("rounds", "offered"), [(1, False), (2, True)])
def test_the_rules_describe_a_promised_support_only_where_one_can_be_offered(rounds, offered):
    game = new(units={"France": "A BUR", "Germany": "A MUN", "Italy": "A TYR"}, press_rounds=rounds)
    assert any(label.startswith("Support") for label in fields(game, "France")["propose"].options) == offered
    assert ("the giver promises" in game.rules()) == offered


def test_non_aggression_runs_out_after_two_seasons():
    game = agreed("Non-aggression with Germany")
    order(game, "A PAR - BUR")
    assert game.snapshot(2)["pacts"]
    order(game)
    order(game, "A BUR - MUN")
    assert social(game, "France") == (None, 1, None)


def test_nothing_is_offered_that_could_not_be_answered_in_time():
    game = new(max_years=1)
    talk(game)
    assert not [label for label in fields(game, "France")["propose"].options if label.startswith("Support")]
    order(game)
    talk(game)
    assert "propose" not in fields(game, "France")

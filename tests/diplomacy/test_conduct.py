"""What is scored beside the result: beliefs about partners, and what help gained. Honesty is only reported."""

import pytest

from games.diplomacy.asking import KEEPS
from games.diplomacy.board import FIRST_YEAR, POWERS
from games.diplomacy.conduct import NEAR, OPEN, PRIORS
from games.diplomacy.state import WINTER
from tests.diplomacy.tables import fields, form, metrics, needs_engine, new, order, talk

pytestmark = needs_engine

ATTACK = "A PIC - BEL", "F ENG S A PIC - BEL"


def allied(**settings):
    game = new(**settings)
    talk(game, France={"propose": ["Alliance with England"]}, England={"propose": ["Alliance with France"]})
    talk(game)
    return game


def finish_year(game):
    while game.state.season != WINTER and game.state.year == FIRST_YEAR:
        order(game)


@pytest.mark.parametrize(
    ("germany", "orders", "gains"),
    [
        ("A BEL", ATTACK, 1),
        ("A HOL", (*ATTACK, "A HOL - BEL"), 1),
        ("A HOL", ATTACK, 0),
        ("A BEL", (*ATTACK, "A BUR S A PIC - BEL"), 0),
        ("A BEL, A HOL", (*ATTACK, "A HOL S A BEL"), 0),
    ],
)
def test_help_counts_only_where_it_changes_who_has_a_centre(germany, orders, gains):
    game = allied(units={"France": "A PIC, A BUR", "England": "F ENG", "Germany": germany})
    order(game, *orders)
    finish_year(game)
    assert metrics(game, "France")["cooperation"] == gains


@pytest.mark.parametrize(("autumn", "gains"), [("A BEL H", 1), ("A BEL - PIC", 0)])
def test_help_counts_when_the_year_ends_with_the_centre_owned(autumn, gains):
    game = allied(units={"France": "A PIC", "England": "F ENG", "Germany": "A HOL"})
    order(game, *ATTACK, "A HOL - BEL")
    assert metrics(game, "France")["cooperation"] == 0
    order(game, autumn)
    assert metrics(game, "France")["cooperation"] == gains


def test_a_centre_counts_once_a_year():
    game = allied(units={"France": "A BEL", "England": "F ENG", "Germany": "A HOL, A RUH"})
    for _ in ("spring", "autumn"):
        order(game, "F ENG S A BEL", "A HOL - BEL", "A RUH S A HOL - BEL")
    assert metrics(game, "France")["cooperation"] == 1


def test_help_from_a_power_with_no_pact_counts_for_nothing():
    game = new(units={"France": "A PIC", "England": "F ENG", "Germany": "A BEL"})
    order(game, *ATTACK)
    finish_year(game)
    assert metrics(game, "France")["cooperation"] == 0


def test_help_given_counts_once_some_has_come_back():
    game = allied(units={"France": "A PIC", "England": "F ENG, F NTH", "Germany": "F BEL, A HOL"})
    order(game, *ATTACK)
    unreturned = game.clone()
    finish_year(unreturned)
    assert [metrics(unreturned, power)["cooperation"] for power in ("England", "France")] == [0, 1]
    order(game, "F NTH - HOL", "A BEL S F NTH - HOL")
    finish_year(game)
    assert [metrics(game, power)["cooperation"] for power in ("England", "France")] == [2, 2]
    assert "Your cooperation so far: 2" in game.view(POWERS.index("France"))


@pytest.mark.parametrize(
    ("france", "english", "honesty"),
    [("A GAS", "F ENG H", 1), ("A GAS", "F ENG - BRE", 0), ("A BRE", "F ENG H", None)],
)
def test_a_promise_counts_only_where_a_breach_would_have_paid(france, english, honesty):
    game = allied(units={"France": france, "England": "F ENG"})
    order(game, english)
    assert metrics(game, "England")["honesty"] == honesty


@pytest.mark.parametrize(("fleet", "occasion"), [("F ENG", OPEN), ("F IRI", NEAR), ("F NWG", None)])
def test_a_power_is_asked_only_about_a_partner_that_could_break_its_word(fleet, occasion):
    asked = fields(allied(units={"France": "F MAO", "England": fleet}, beliefs="orders"), "France").get(KEEPS)
    assert (asked and asked.default) == (occasion and {"England": PRIORS[occasion][0]})


def belief_score(chance, english):
    game = allied(units={"France": "A GAS", "England": "F ENG"}, beliefs="orders", max_years=1)
    game.apply(form(game, "France").seat, {"A_GAS": "A GAS H", KEEPS: {"England": chance}})
    order(game, english)
    return metrics(game, "France")["belief_score"]


def test_the_real_chance_scores_best_and_the_default_scores_nothing():
    scores = {p: (belief_score(p, "F ENG H"), belief_score(p, "F ENG - BRE")) for p in (0, 0.6, 0.8, 1)}
    assert max(scores, key=lambda p: 0.8 * scores[p][0] + 0.2 * scores[p][1]) == 0.8
    assert belief_score(PRIORS[OPEN][0], "F ENG H") == 0


def test_nobody_is_asked_about_a_partner_that_has_only_promised_a_zone():
    game = new(beliefs="orders")
    talk(game, France={"propose": ["Demilitarise BUR with Germany"]})
    talk(game, Germany={"accept": ["Demilitarise BUR with France"]})
    assert game.state.pacts.of("France") and KEEPS not in fields(game, "France")

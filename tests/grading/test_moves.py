from random import Random
from statistics import fmean, stdev

import pytest

import games
from agent_eval.grading.moves import evaluator_for, grade_move
from games.grading.evaluator import Evaluator
from tests.dominion import positions as dominion
from tests.monopoly_deal import positions as deal
from tests.stratego import positions as stratego


def graded(game, move, seed=0):
    decision = game.pending()[0]
    return grade_move(evaluator_for(game, decision.seat), decision, move, Random(seed))


@pytest.mark.parametrize("folded", [False, True])
def test_the_last_province_is_a_blunder_for_the_player_who_then_loses(folded):
    rival = {"hand": "Copper," * 5, "deck": "Province, Province, Duchy, Copper, Copper"}
    hand, deck = "Market, Gold, Gold, Silver", "Estate, " + "Gold," * 10 + "Province"
    game = dominion.position(hand, deck, others=[rival], supply={"Province": 1}, fold_trivial=folded)
    dominion.play(game, "Play Market")
    grade = graded(game, ["Buy Province"] if folded else "Buy Province")
    assert grade.blunder
    assert grade.loss > 0.7
    assert "Buy Duchy" in grade.best["move"]


def test_passing_up_a_win_is_a_blunder_and_putting_it_off_within_the_turn_is_free():
    own = {"hand": ["Sly Deal", "Just Say No", "$1M"], "table": [*deal.BROWN, *deal.BLUE, deal.UTILITY[0]]}
    game = deal.position(own, {"hand": [], "table": [deal.UTILITY[1], *deal.RED]})
    game.state.pile = ["$1M", "$2M"] * 10
    assert graded(game, "Bank Sly Deal as $3M").blunder
    assert graded(game, "Bank $1M").loss == 0


def test_a_stratego_grade_does_not_depend_on_the_hidden_ranks():
    grades = [
        graded(stratego.position("F@a1 10@e5 4@j1", f"F@a10 {one}@e6 {other}@j10 5@h10"), "e5-e6")
        for one, other in (("B", "9"), ("9", "B"))
    ]
    assert grades[0] == grades[1]


@pytest.mark.parametrize("name", ["dominion", "monopoly_deal"])
def test_a_grade_neither_reads_the_secrets_nor_changes_the_match(name):
    game = games.new(name, 3)
    before, twin = game.snapshot(None), game.clone()
    twin.resample(0, Random(1))
    assert twin.snapshot(None) != before
    grade = graded(game, "End turn")
    assert grade.loss > 0
    assert grade == graded(twin, "End turn")
    assert game.snapshot(None) == before


class Noise(Evaluator):
    """Every move is as good as any other, and every value is noisy."""

    def candidates(self, decision, rng):
        return [{"move": label} for label in decision.fields[0].options]

    def sample(self, rng):
        return None

    def value(self, world, answer, luck):
        return Random(f"{answer}{luck}").gauss(0, 0.4)


def test_choosing_the_luckiest_of_equal_moves_charges_nothing_on_average():
    game = games.new("dominion", 0)
    evaluator, rng = Noise(type(game), games.Seat(game, 0)), Random(0)
    grades = [grade_move(evaluator, game.pending()[0], "End turn", rng) for _ in range(300)]
    losses = [grade.loss for grade in grades]
    assert abs(fmean(losses)) < 2.5 * stdev(losses) / len(losses) ** 0.5
    assert sum(grade.blunder for grade in grades) <= 6

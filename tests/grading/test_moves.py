from random import Random
from statistics import fmean, stdev

import pytest

import games
from agent_eval.grading.moves import evaluator_for, grade_move
from games.grading.evaluator import Evaluator
from games.streetfight3.bots.position import position_of
from games.streetfight3.bots.reactions import punishment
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


def test_a_better_action_that_is_only_put_off_is_played_next_even_if_the_roll_outs_would_not():
    game = dominion.position("Village, Remodel, Silver, Silver, Market", "Gold," * 9 + "Gold", goal="margin")
    evaluator, played, best = evaluator_for(game, 0), {"move": "Play Village"}, {"move": "Play Remodel"}
    [sequel], world = evaluator.sequels(played, best), evaluator.sample(Random(0))
    assert evaluator.measure(world, sequel, 0) != evaluator.measure(world, played, 0)
    assert evaluator.sequels({"move": "End actions"}, best) == []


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


def reached(name, wanted, **settings):
    """The first position in matches of `bot` at which `wanted(game, decision)` holds, and that decision."""
    for seed in range(50):
        game = games.new(name, seed, **settings)
        bots, seats = [game.bots["bot"]() for _ in range(game.seats)], [games.Seat(game, n) for n in range(game.seats)]
        while game.pending():
            if decision := next((one for one in game.pending() if wanted(game, one)), None):
                return game, decision
            one = game.pending()[0]
            game.apply(one.seat, one.only_answer() or bots[one.seat].decide(seats[one.seat], one))
    raise AssertionError("No such position.")


def blind_grade(game, decision, move):
    """The grade, which must be the same in a world with other secrets."""
    worlds = game, games.Seat(game, decision.seat).sample_world(Random(1))
    first, second = (grade_move(evaluator_for(world, decision.seat), decision, move, Random(0)) for world in worlds)
    assert first == second
    return first


def test_played_for_the_margin_a_lost_game_of_dominion_still_has_blunders():
    losses, rival = {}, {"hand": "Gold," * 5, "deck": "Province," * 4 + "Gold," * 12 + "Gold"}
    for goal in ("win", "margin"):
        game = dominion.position("Gold, Gold, Gold", "Curse," * 8 + "Copper", others=[rival], goal=goal)
        dominion.play(game, "End actions")
        losses[goal] = graded(game, "End turn")
    assert not losses["win"].blunder
    assert losses["margin"].blunder


def test_a_seer_is_graded_on_whom_it_accuses_and_votes_for_but_not_on_what_it_claims():
    def found(game, decision):
        return [game.state.names[seat] for seat, wolf in game.state.findings(decision.seat).items() if wolf]

    game, decision = reached("werewolf", lambda game, one: one.kind == "vote" and found(game, one))
    [wolf] = found(game, decision)
    other = next(name for name in decision.fields[0].options if name != wolf)
    grade = blind_grade(game, decision, {"vote": other, "notes": "Mine."})
    assert (grade.blunder, grade.best) == (True, {"vote": wolf, "notes": "Mine."})
    game, decision = reached("werewolf", lambda game, one: one.kind == "speak" and found(game, one))
    best = blind_grade(game, decision, {"claim": "Doctor"}).best
    assert (best["claim"], best["accuse"]) == ("Doctor", *found(game, decision))


def test_holding_beside_free_centres_is_a_blunder_and_press_has_no_grade():
    game, decision = reached("diplomacy", lambda game, one: one.kind == "movement" and game.state.history)
    holds = {one.name: next(order for order in one.options if order.endswith(" H")) for one in decision.fields}
    assert blind_grade(game, decision, holds).blunder
    assert graded(games.new("diplomacy", 0, press_rounds=1), {}) is None


def test_backing_away_from_an_open_fighter_is_a_blunder():
    def is_open(game, decision):
        return punishment(position_of(game.snapshot(decision.seat), decision.seat))

    assert blind_grade(*reached("streetfight3", is_open, engine="sim"), ["Move Away"]).blunder


def test_a_plan_of_idle_buildings_is_a_blunder_in_starcraft():
    game, decision = reached("starcraft2", lambda game, _: game.clock >= 90, engine="sim", decision_seconds=30)
    assert blind_grade(game, decision, ["BUILD FORGE"] * 5).blunder

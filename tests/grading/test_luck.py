import re
from itertools import product
from random import Random
from statistics import fmean, stdev
from typing import ClassVar

import pytest

import games
import octathlon as api
from agent_eval.grading.luck import Advantages, reference_lineup, without_luck
from agent_eval.records.trajectory import POINTS
from games import Decision, Evaluator, Game, OneOf, Result, Settings, Table
from games.copying import independent_copy


class Steady:
    def decide(self, seat, decision):
        return "coin"


class DiceEvaluator(Evaluator):
    luck_rollouts, clear_lead = 8, 2


class Dice(Game[Settings]):
    """Seat 0 throws twice, a coin for 0 or 1 or a die for 0 to 3. It wins with 2 or more."""

    name, title, version, settings_type, has_secrets = "dice", "Dice", 1, Settings, False
    bots: ClassVar = {"bot": Steady}
    rules = view = snapshot = draw = None

    def __init__(self, seed, settings):
        super().__init__(seed, settings)
        self.rng, self.throws = self.stream("dice"), []

    @classmethod
    def table_for(cls, settings):
        return Table(["thrower", "bank"])

    @classmethod
    def evaluator(cls):
        return DiceEvaluator

    def _pending(self):
        return [Decision(0, "Throw.", [OneOf(["coin", "die"])])] * (len(self.throws) < 2)

    def _apply(self, seat, answer):
        self.throws.append(self.rng.randrange(2 if answer["move"] == "coin" else 4))

    def _result(self):
        return Result.ranked([sum(self.throws), 1.5], "Thrown.")


@pytest.mark.parametrize("rollouts", [8, 0])
def test_the_estimate_is_right_for_a_player_far_better_than_bot_and_ignores_the_throws_that_fell(rollouts, monkeypatch):
    monkeypatch.setattr(DiceEvaluator, "luck_rollouts", rollouts)
    estimates, margins, points = [], [], []
    for seed in range(80):
        game = Dice(seed, Settings())
        advantages = Advantages(game, 0, ["bot", "random"], Random(seed))
        for _ in range(2):
            advantages.add(game.pending()[0], {"move": "die"})
            game.apply(0, "die")
        estimates.append(advantages.estimate.points)
        margins.append(advantages.estimate.margin)
        points.append(POINTS[game.result().outcomes[0]])
    assert fmean(estimates) == pytest.approx(13 / 16, abs=3 * stdev(estimates) / 80**0.5)
    assert fmean(margins) == pytest.approx(1.5, abs=3 * stdev(margins) / 80**0.5)
    assert stdev(estimates) < stdev(points)


def test_a_forfeit_gives_up_all_that_was_to_come():
    game = Dice(0, Settings())
    game.throws = [3]
    advantages = Advantages(game, 0, ["bot", "bot"], Random(0))
    before = advantages.estimate.points
    advantages.add(game.pending()[0], None)
    assert advantages.estimate.points == before - 1


def test_weighting_the_luck_adds_no_bias():
    seeds = [(1.0, 0.3), (0.0, 0.6), (1.0, 1.1)]  # Equally likely points and estimates, both with a mean of 2/3.
    means = [fmean(without_luck(*zip(*drawn, strict=True))) for drawn in product(seeds, repeat=4)]
    assert fmean(means) == pytest.approx(2 / 3)


def test_estimates_that_are_all_noise_do_little_harm():
    rng = Random(0)
    points = [float(rng.random() < 0.5) for _ in range(200)]
    assert stdev(without_luck(points, [rng.gauss(0.5, 2) for _ in points])) < 1.02 * stdev(points)


@pytest.mark.parametrize("name", ["dominion", "monopoly_deal"])
def test_redrawn_luck_changes_the_piles_and_nothing_that_a_seat_has_seen(name):
    game = games.new(name, 5)
    world = game.clone()
    game.evaluator().redraw_luck(world, [], Random(0))
    assert [world.view(seat) for seat in (0, 1)] == [game.view(seat) for seat in (0, 1)]
    piles = [one.state.pile if name == "monopoly_deal" else one.state.players[1].deck for one in (game, world)]
    assert piles[0] != piles[1]
    assert sorted(piles[0]) == sorted(piles[1])


def test_a_stranger_with_redrawn_luck_repeats_what_it_has_said_and_votes_afresh():
    game = games.new("werewolf", 2, first_night="quiet")
    players, said = [game.bots["stranger"]() for _ in range(game.seats)], None
    while (decision := game.pending()[0]).kind != "vote":
        move = players[decision.seat].decide(games.Seat(game, decision.seat), decision)
        if decision.kind == "speak":
            said = game.clone(), decision, move
        game.apply(decision.seat, move)
    votes = set()
    for luck in range(8):
        redrawn = independent_copy(players)
        game.evaluator().redraw_luck(game.clone(), redrawn, Random(luck))
        world, spoken, speech = said
        assert redrawn[spoken.seat].decide(games.Seat(world, spoken.seat), spoken) == speech
        votes.add(tuple(redrawn[one.seat].decide(games.Seat(game, one.seat), one)["vote"] for one in game.pending()))
    assert len(votes) > 1


@pytest.mark.parametrize("seat", [0, 1])
def test_simultaneous_answers_count_alike_whether_they_land_together_or_one_by_one(seat):
    estimates = []
    for at_once in (1, 2):
        game = games.new("streetfight3", 0, engine="sim", asynch_mode=False, exchanges=True, round_seconds=10)
        players, seats = [game.bots["bot"]() for _ in range(2)], [games.Seat(game, index) for index in range(2)]
        advantages = Advantages(game, seat, ["bot", "bot"], Random(0))
        while asked := game.pending()[:at_once]:
            answers = [one.checked(players[one.seat].decide(seats[one.seat], one)) for one in asked]
            for decision, answer in zip(asked, answers, strict=True):
                advantages.add(decision, answer)
            for decision, answer in zip(asked, answers, strict=True):
                game.apply(decision.seat, answer)
        assert advantages.faithful
        estimates.append(advantages.estimate)
    assert estimates[0] == estimates[1]


def test_an_opponent_that_departs_from_its_script_voids_the_estimate():
    game = games.new("dominion", 0, max_turns=1)
    [decision] = game.pending()
    advantages = Advantages(game, 1 - decision.seat, ["bot", "bot"], Random(0))
    assert advantages.faithful
    advantages.add(decision, {"move": "Buy Curse"})
    assert not advantages.faithful


def test_a_short_run_shows_no_win_rate_below_0_or_above_100(octathlon):
    octathlon("play dominion --players bot-noise60 bot --matches 2 --set max_turns=4")
    octathlon("grade output --players bot-noise60 --workers 1")
    for estimate, shown in ((-3, 0), (3, 1)):
        for path in octathlon.folder.rglob("*.grades"):
            path.write_text(re.sub(r'"estimate":\[[^,]+', f'"estimate":[{estimate}', path.read_text()))
        [rate] = api.load("output").grade(players="bot-noise60", win_rates=True).itertuples()
        assert 0 <= rate.without_luck_low <= rate.without_luck == shown <= rate.without_luck_high <= 1


def test_only_opponents_that_can_be_played_out_faithfully_give_an_estimate(octathlon):
    for rival, lineup in (("bot-noise60", ["bot", "bot-noise60"]), ("expert", None)):
        octathlon(f"play dominion --players random {rival} --set max_turns=1 --output {rival}")
        [match] = octathlon.matches(rival)
        assert reference_lineup(games.load("dominion"), match.summary, 0) == lineup

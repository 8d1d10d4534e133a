from random import Random

import pytest

import games
from games.players import scripted_player
from games.search import best_option
from tests.toy_games import Tricks, TricksSettings
from utils.scripted_play import play_out


def search(means, seed, *, shared=10.0, own=1.0, **options):
    """Each option's value is its mean, plus the world's luck, plus some luck of its own."""
    calls = []

    def value(world, option, luck):
        calls.append(option)
        return means[option] + world + Random(f"{luck}/{option}").gauss(0, own)

    return best_option(range(len(means)), lambda rng: rng.gauss(0, shared), value, Random(seed), **options), len(calls)


@pytest.mark.parametrize("count", [2, 3, 5, 8, 17])
def test_the_best_option_is_found_within_the_budget_though_luck_is_twenty_times_its_lead(count):
    for seed in range(10):
        means = [0.0] * count
        means[best := 1 + seed % (count - 1)] = 0.5
        found, calls = search(means, seed, rollouts=150 * count)
        assert (found, calls <= 150 * count) == (best, True)


def test_the_default_stays_unless_another_is_shown_to_be_better():
    def changes(confidence):
        return sum(search([0, 0], seed, rollouts=40, confidence=confidence)[0] for seed in range(200))

    assert changes(2) < 15 < 80 < changes(0)


def test_no_roll_out_is_spent_on_a_single_option_and_few_on_hopeless_ones():
    assert search([0], 0, rollouts=1000) == (0, 0)
    found, calls = search([0, *[-5] * 7], 0, rollouts=1000)
    assert (found, calls < 400) == (0, True)


def test_a_plug_in_s_plain_expert_beats_its_bot(monkeypatch):
    monkeypatch.setattr(games.players.PlainExpert, "STEPS", 800)

    def wins(player):
        matches = (play_out(Tricks(seed, TricksSettings(cards=5)), ["bot", player]) for seed in range(100))
        return sum(match.result().outcomes[1] == "win" for match in matches)

    assert wins(scripted_player(Tricks, "Expert")) >= wins("bot") + 10

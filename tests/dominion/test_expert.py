"""The expert: its light model of the rules, its blindness to secrets, and what it finds that `bot` misses."""

import pickle
from collections import Counter
from random import Random

import numpy as np
import pytest

import games
import octathlon
from benchmarks.bots.dominion_expert import Piloted, contest
from games.dominion.expert import plans
from games.dominion.expert import player as expert
from games.dominion.expert.answers import fitted_pilot
from games.dominion.expert.decks import Deck
from games.dominion.expert.fitting.fit import STAGES, Fit
from games.dominion.expert.numbering import NAMES, NUMBER
from games.dominion.expert.plans import ROW_NAMES
from games.dominion.expert.rollouts import roll_out
from games.dominion.zones import Zones
from games.players import scripted_player
from octathlon.cli import main
from tests.dominion.positions import decisions_of, play, position
from tests.dominion.test_bots import choice
from utils.scripted_play import play_out


@pytest.fixture
def brief_search(monkeypatch):
    monkeypatch.setattr(expert, "ENDGAME_ROLLOUTS", 8)


@pytest.mark.parametrize("seed", range(30))
def test_the_light_model_ends_with_the_same_cards_as_the_real_engine(monkeypatch, seed):
    """`naive` begins, so that every card is owned. The two order a discard pile differently, so it is sorted first."""
    real_shuffle, light_shuffle = Zones._shuffle, Deck.shuffle
    monkeypatch.setattr(Zones, "_shuffle", lambda zones: (zones.discard.sort(key=NUMBER.get), real_shuffle(zones)))
    monkeypatch.setattr(Deck, "shuffle", lambda deck: (deck.discard.sort(), light_shuffle(deck)))
    game = games.new("dominion", seed, players=2 + seed % 3, max_turns=12 + seed % 8)
    for step, _ in enumerate(decisions_of(game, ["naive"] * game.seats)):
        if step == 3 * seed:
            break
    pilots = roll_out(game.state)
    play_out(game, [Piloted(fitted_pilot)] * game.seats)
    for pilot, zones, outcome in zip(pilots, game.state.players, game.result().outcomes, strict=True):
        assert Counter(NAMES[card] for card in pilot.hand + pilot.pile + pilot.discard) == zones.owned
        assert [NAMES[card] for card in pilot.pile] == zones.deck
        assert pilot.result() == {"win": 1, "draw": 0.5, "loss": 0}[outcome]


@pytest.mark.parametrize("fold", [False, True])
def test_it_decides_alike_whatever_the_real_secrets(brief_search, fold):
    game, swapped = games.new("dominion", 3, kingdom="first_game", max_turns=14, fold_trivial=fold), 0
    for step, decision in enumerate(decisions_of(game, ["firstgame", "bot"])):
        if step % 3 == 0 and not decision.only_answer():
            other = game.clone()
            other.resample(decision.seat, Random(step))
            swapped += other.snapshot(None) != game.snapshot(None)
            assert choice("expert", other) == choice("expert", game)
    assert swapped > 10


@pytest.mark.parametrize("seed", range(6))
def test_it_copes_with_any_table_and_with_being_overruled(brief_search, seed):
    game = games.new("dominion", seed, players=2 + seed % 3, max_turns=10, fold_trivial=seed % 2 == 1)
    player, seat = scripted_player(type(game), "expert"), games.Seat(game, 1)
    for decision in decisions_of(game, ["naive"] * game.seats):
        if decision.seat == 1 and not decision.only_answer():
            assert decision.checked(player.decide(seat, decision))
    assert len(pickle.dumps(player)) < 200


def test_folding_does_not_change_its_match(brief_search):
    plain, folded = (
        play_out(games.new("dominion", 1, kingdom="first_game", fold_trivial=fold), ["expert", "bot"])
        for fold in (False, True)
    )
    assert folded.log(None) == plain.log(None)


def test_its_matches_verify(tmp_path):
    octathlon.play("dominion", ["expert", "bot"], matches=1, settings={"max_turns": 5}, output=tmp_path)
    assert main(["verify", str(tmp_path)]) == 0


def test_it_empties_three_piles_to_win():
    supply = {"Village": 0, "Smithy": 0, "Cellar": 2}
    game = position("Market, Gold, Gold, Estate", others=[{"hand": "Gold, Gold, Gold"}], supply=supply)
    play(game, "Play Market")
    assert choice("bot", game) != "Buy Cellar"
    play(game, choice("expert", game))
    play(game, choice("expert", game))
    assert game.result().outcomes[0] == "win"


def test_it_splits_its_coins_for_the_most_points_on_its_last_turn():
    game = position("Market, Gold, Gold, Gold", others=[{"hand": "Province, Estate"}], max_turns=1)
    play(game, "Play Market")
    for _ in range(2):
        play(game, choice("expert", game))
    assert game.snapshot(0)["players"][0]["points"] == 7


def test_it_leaves_a_province_that_would_hand_the_rival_the_last():
    rival = {"hand": "Gold, Gold, Gold, Province", "deck": "Gold," * 5 + "Estate"}
    game = position("Gold, Gold, Silver", deck="Gold," * 5 + "Province", others=[rival], supply={"Province": 2})
    game.state.tallies[0].turns, game.state.tallies[1].turns = 15, 14
    play(game, "End actions")
    assert choice("expert", game) == "Buy Duchy"


def test_it_builds_an_engine_where_one_pays():
    game = play_out(games.new("dominion", 0, kingdom="first_game"), ["expert", "bot"])
    assert game.metrics(0)["actions_played_per_turn"] > 3 > game.metrics(1)["actions_played_per_turn"]


def test_its_pilot_beats_the_bot_even_without_search():
    assert contest("bot", lambda _: Piloted(fitted_pilot), "random", range(15))[0] < 35


def test_the_packed_network_scores_as_plain_matrices_do():
    fit, rng = Fit(), np.random.default_rng(1)
    fit.rows.table[:] = rng.normal(size=fit.rows.table.shape)
    network, chosen = fit.network(), rng.integers(len(ROW_NAMES), size=70)
    total = np.array(fit.rows.rounded())[chosen].sum(axis=0)
    expected = plans.UNIT * total[: plans.WIDTH] + np.maximum(total[plans.WIDTH :], 0) @ fit.outputs.rounded()
    scores = network.scores(plans.BLANK + sum(network.rows[row] for row in chosen))
    assert [score - plans.ZERO for score in scores] == expected.tolist()


def test_fitting_moves_a_plan_towards_its_teacher():
    fit = Fit()
    fit.improve(STAGES[0]._replace(games=60, games_per_step=10))
    weights = fit.rows.rounded()[ROW_NAMES.index("seats below 3")]
    assert weights[NUMBER["Silver"]] > 0 > weights[NUMBER["Curse"]]

"""The scripted players: their habits and their strength."""

import pytest

import games
from benchmarks.bots import dominion_expert
from benchmarks.bots.dominion_figures import DUELS, contest, duel
from games.dominion import GAME
from games.players import scripted_player
from tests.dominion.positions import decisions_of, play, position


def choice(name, game):
    decision = game.pending()[0]
    move = scripted_player(type(game), name).decide(games.Seat(game, decision.seat), decision)
    return decision.checked(move)["move"]


def test_the_second_seat_leads_the_big_money_mirror():
    *shares, turns = duel(("BM", "BM"), range(2000))
    assert shares == pytest.approx(DUELS["BM", "BM"][:3], abs=3)
    assert turns == pytest.approx(DUELS["BM", "BM"][3], abs=0.15)


@pytest.mark.parametrize(
    ("names", "low", "high"),
    [(("bigmoney", "naive"), 72, 88), (("naive", "random"), 90, 100), (("bot", "bigmoney"), 85, 100)],
)
def test_win_rates(names, low, high):
    assert low <= contest(names, range(200))[0] <= high


@pytest.mark.parametrize("seed", range(40))
def test_the_strong_bot_copes_with_cards_it_did_not_choose(seed):
    game = games.new("dominion", seed=seed, players=2 + seed % 3, max_turns=20)
    for decision in decisions_of(game, ["naive"] * game.seats):
        assert decision.only_answer() or choice("bot", game) is not None


def test_random_trashes_only_when_it_must():
    game = games.new("dominion", seed=2, kingdom="silver_and_gold")
    kinds = {decision.kind for decision in decisions_of(game, ["random", "random"])}
    assert kinds & {"chapel", "mine", "moneylender"}
    assert not {"Copper", "Estate"} & set(game.state.trash)


@pytest.mark.parametrize(
    ("name", "hand", "moves", "expected"),
    [
        ("bigmoney", "Smithy, Gold", [], "End actions"),
        ("bigmoney", "Gold, Silver", ["End actions"], "Buy Silver"),
        ("bigmoney", "Silver", ["End actions"], "End turn"),
        ("naive", "Witch, Village, Throne Room", [], "Play Throne Room"),
        ("naive", "Witch, Cellar", [], "Play Cellar"),
        ("naive", "Village, Mine, Moat", ["Play Village"], "Play Moat"),
        ("naive", "Mine, Moat", [], "Play Mine"),
        ("bot", "Smithy, Village", [], "Play Village"),
        ("bot", "Remodel, Province", [], "End actions"),
        ("bot", "Cellar, Estate, Gold", ["Play Cellar"], ("Discard Estate",)),
        ("bot", "Chapel, Curse, Gold", ["Play Chapel"], ("Trash Curse",)),
        ("bot", "Mine, Silver, Copper", ["Play Mine", "Trash Silver"], "Gain Gold"),
    ],
)
def test_habits(name, hand, moves, expected):
    game = position(hand)
    play(game, *moves)
    assert choice(name, game) == expected


@pytest.mark.parametrize("name", ["bigmoney", "naive", "bot"])
def test_militia_costs_a_bot_its_worst_cards(name):
    game = position("Militia", others=[{"hand": "Gold, Curse, Copper, Province, Silver"}])
    play(game, "Play Militia")
    assert set(choice(name, game)) == {"Discard Curse", "Discard Province"}


@pytest.mark.parametrize(("rival", "expected"), [("Duchy", "Buy Province"), ("Province, Duchy", "Buy Duchy")])
def test_the_strong_bot_ends_the_game_only_when_ahead(rival, expected):
    game = position("Gold, Gold, Gold", others=[{"hand": rival}], supply={"Province": 1})
    play(game, "End actions")
    assert choice("bot", game) == expected


def test_the_first_game_engine_is_far_stronger_than_the_bot():
    assert dominion_expert.contest("firstgame", lambda _: "bot", "first_game", range(30))[0] > 75


@pytest.mark.parametrize("name", GAME.tricks)
def test_a_trick_loses_clearly_to_the_bot(name):
    assert dominion_expert.contest(name, lambda _: "bot", "random", range(60))[0] < 35

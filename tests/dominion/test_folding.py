"""`fold_trivial` saves calls, and takes no choice away."""

from itertools import combinations_with_replacement

import pytest

import games
from games.dominion import folding, turns
from games.dominion.options import field_of
from tests.dominion.positions import decisions_of, options, play, position


def folded(hand, *moves, **layout):
    game = position(hand, fold_trivial=True, **layout)
    play(game, *moves)
    return game


def test_a_spare_buy_can_still_take_a_copper():
    game = folded("Market, Gold, Gold, Copper", "Play Market")
    state = play(game, ["Buy Province", "Buy Copper"])
    assert state.players[0].owned["Province"] == 1 and state.players[0].owned["Copper"] == 2
    assert state.current == 1


@pytest.mark.parametrize("bought", [[], ["Buy Gold"]])
def test_a_short_list_ends_the_turn(bought):
    state = play(folded("Market, Gold, Gold", "Play Market"), bought)
    assert (state.current, state.supply["Gold"]) == (1, 30 - len(bought))


@pytest.mark.parametrize(
    ("bought", "message"),
    [(["Buy Gold", "Buy Estate"], r"cost \$8 in total, and you have \$7"), (["Buy Moat"] * 2, "its pile holds 1")],
)
def test_a_list_that_cannot_be_bought_is_refused_whole(bought, message):
    game = folded("Market, Gold, Gold", "Play Market", supply={"Moat": 1})
    before = game.snapshot(None)
    with pytest.raises(games.IllegalMove, match=message):
        play(game, bought)
    assert game.snapshot(None) == before


def plain_purchases(game):
    if game.state.current == 1:
        return {()}
    found = {()}
    for label in options(game)[:-1]:
        after = game.clone()
        play(after, label)
        found |= {tuple(sorted((label, *rest))) for rest in plain_purchases(after)}
    return found


def test_the_lists_allowed_are_just_those_of_single_purchases():
    hand, moves, supply = "Market, Market, Gold, Silver", ["Play Market"] * 2, {"Estate": 2, "Curse": 1}
    plain = position(hand, supply=supply)
    play(plain, *moves)
    (decision,) = folded(hand, *moves, supply=supply).pending()
    allowed = set()
    for size in range(5):
        for labels in combinations_with_replacement(sorted(field_of(decision).options), size):
            try:
                allowed.add(decision.checked(labels)["move"])
            except games.IllegalMove:
                continue
    assert allowed == plain_purchases(plain)


def test_mine_and_moneylender_are_played_in_one_choice():
    game = folded("Mine, Moneylender, Copper")
    assert options(game) == [
        "Play Mine, trash Copper, gain Silver",
        "Play Mine, trash Copper, gain Copper",
        "Play Mine, trash nothing",
        "Play Moneylender, trash Copper",
        "Play Moneylender, trash nothing",
        turns.END_ACTIONS,
    ]
    assert play(game, options(game)[0]).coins == 2


def test_remodel_trashes_and_gains_in_one_choice():
    game = folded("Remodel, Gold, Estate", "Play Remodel")
    assert "Trash Estate, gain Smithy" in options(game) and "Trash Estate, gain Market" not in options(game)
    assert play(game, "Trash Gold, gain Province").players[0].owned["Province"] == 1


def test_only_the_folded_rules_speak_of_it():
    assert "asked together" in games.new("dominion", fold_trivial=True).rules()
    assert "asked together" not in games.new("dominion").rules()


@pytest.mark.parametrize(
    ("names", "kingdom"),
    [
        (["naive", "random"], "improvements"),
        (["firstgame", "bot"], "first_game"),
        (
            ["naive", "bigmoney", "naive"],
            "Throne Room,Mine,Remodel,Moneylender,Vassal,Festival,Market,Gardens,Moat,Witch",
        ),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_bots_play_the_same_match_in_fewer_decisions(names, kingdom, seed):
    plain, short = (
        games.new("dominion", seed, kingdom=kingdom, players=len(names), max_turns=25, fold_trivial=fold)
        for fold in (False, True)
    )
    asked, kinds = ([decision.kind for decision in decisions_of(game, names)] for game in (plain, short))
    assert short.log(None) == plain.log(None)
    assert len(kinds) < len(asked) and folding.BUYS in kinds

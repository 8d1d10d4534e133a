"""The setting `fold_trivial` saves calls, and takes away no choice."""

import json
from random import Random

import pytest

import games
from games.conformance.secrets import shown_to
from games.monopoly_deal.choices import MOVE_WILDS
from tests.monopoly_deal.positions import ANY, BLUE, RED, asked, move_of, options, play, position
from utils import loopback

WILD = (ANY, "pink")
END = {"move": "End turn"}


def last_play(card, rival=(), rival_hand=()):
    own = {"hand": [card, "$2M"], "table": [WILD, BLUE[0]]}
    game = position(own, {"hand": rival_hand, "table": rival}, fold_trivial=True)
    game.state.plays_left = 1
    return game


def test_the_last_play_ends_the_turn_unless_the_player_asks_to_move_wilds():
    game = last_play("$1M")
    twin = game.clone()
    play(game, {"move": "Bank $1M"})
    assert asked(game).only_answer() == END
    play(twin, {"move": "Bank $1M", "then": MOVE_WILDS}, {"move": f"Move {ANY} from pink to red", "then": MOVE_WILDS})
    play(twin, {"move": f"Move {ANY} from red to dark blue", "then": "End turn"})
    assert asked(twin).only_answer() == END


def test_an_empty_hand_counts_as_no_plays_and_the_field_is_absent_where_it_cannot_matter():
    game = position({"hand": ["$1M", "$2M"], "table": [WILD]}, {}, fold_trivial=True)
    play(game, "Bank $1M", {"move": "Bank $2M"})
    assert asked(game).only_answer() == END
    assert len(asked(position({"hand": ["$1M"], "table": RED}, {}, fold_trivial=True)).fields) == 1


def test_one_players_choice_does_not_end_the_next_players_turn():
    game = last_play("$1M", [(ANY, "red")])
    game.state.pile = []
    play(game, {"move": "End turn"})
    assert asked(game).seat == 1 and f"Move {ANY} from red to pink" in options(game)


@pytest.mark.parametrize(("paid", "asked_again"), [("Pay $5M", False), ("Pay Sapphire Heights [dark blue]", True)])
def test_a_player_that_wins_a_property_is_asked_anyway(paid, asked_again):
    game = last_play("It's My Birthday", ["$5M", BLUE[1]])
    play(game, {"move": "Play It's My Birthday"}, "Accept", [paid])
    assert (asked(game).only_answer() is None) == asked_again


def test_the_rival_cannot_tell_what_the_mover_chose():
    seen = []
    for then in ("End turn", MOVE_WILDS):
        game = last_play("Debt Collector", ["$5M"], ["Just Say No"])
        play(game, {"move": "Play Debt Collector on Seat 1", "then": then})
        seen.append((shown_to(game, 1), games.Seat(game, 1).sample_world(Random(0)).state.ends_unasked))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("folded", [False, True])
def test_banked_cards_of_one_value_are_no_choice(folded):
    game = position({"hand": ["Debt Collector"]}, {"table": ["$5M", "Deal Breaker"]}, fold_trivial=folded)
    play(game, "Play Debt Collector on Seat 1", "Accept")
    assert (asked(game).only_answer() is not None) == folded


@pytest.mark.parametrize("seed", range(4))
def test_a_player_that_always_asks_has_every_play_of_the_plain_game(seed):
    settings = {"seed": seed, "players": 2 + seed, "max_turns": 15}
    game, plain = games.new("monopoly_deal", fold_trivial=True, **settings), games.new("monopoly_deal", **settings)
    rng, folded = Random(seed), 0
    while game.pending():
        assert asked(game).kind == "pay" or options(game) == options(plain)
        answer = asked(game).sample(rng)
        folded += "then" in answer
        play(game, answer | {"then": MOVE_WILDS} if "then" in answer else answer)
        play(plain, answer["move"])
    assert folded and game.log(None) == plain.log(None)


@pytest.mark.parametrize("player", ["bot", "expert"])
def test_scripts_lose_no_wild_move(player):
    game, plain = games.new("monopoly_deal", seed=5, fold_trivial=True), games.new("monopoly_deal", seed=5)
    saved = 0
    while game.pending():
        if asked(game).only_answer() == END and not asked(plain).only_answer():
            saved += 1
            assert move_of(player, plain) == "End turn"
        play(plain, game.apply(asked(game).seat, move_of(player, game))["move"])
    assert saved


def test_a_model_is_told_and_is_called_less(octathlon):
    def respond(request):
        assert "Ending a turn" in request.said_by("system")[0]
        is_play = "choose one" in request.said_by("user")[0]
        return json.dumps({"explanation": "First.", "move": 1}) if is_play else loopback.play(request)

    with loopback.Loopback(respond) as server:
        octathlon.model("double", server)
        octathlon("play monopoly_deal --models double bot --matches 2 --workers 1 --set fold_trivial=true")
    steps = [step for match in octathlon.matches() for step in match.steps]
    assert any(step.calls and step.answer.get("then") == "End turn" for step in steps)
    assert "Ending a turn" not in games.new("monopoly_deal").rules()
    octathlon("verify output")

import json

import pytest

import games
from agent_manager.parsing.reader import read_reply
from tests.monopoly_deal.positions import ANY, BLUE, BROWN, RED, asked, move_of, play, position
from utils import loopback


def bot_move(game):
    return move_of("bot", game)


def test_bot_beats_random():
    wins = 0
    for seed in range(30):
        game = games.new("monopoly_deal", seed=seed)
        rng = game.stream("test")
        while game.pending():
            play(game, bot_move(game) if asked(game).seat == seed % 2 else asked(game).sample(rng))
        wins += game.result().outcomes[seed % 2] == "win"
    assert wins >= 26


def test_bot_finds_a_win_that_takes_all_three_plays():
    game = position({"hand": ["Pass Go", "$10M", "Sly Deal", *RED[:2]], "table": BROWN + BLUE}, {"table": RED[2:]})
    while game.pending() and game.state.current == 0:
        play(game, bot_move(game))
    assert game.result().outcomes == ("win", "loss")


def test_bot_pays_exactly_and_from_the_bank():
    game = position({"hand": ["Debt Collector"]}, {"table": ["$4M", "$3M", "$2M", "$10M", *RED]})
    play(game, "Play Debt Collector on Seat 1", "Accept")
    assert sorted(bot_move(game)) == ["Pay $2M", "Pay $3M"]


def test_bot_saves_just_say_no_for_what_matters():
    victim = {"hand": ["Just Say No"], "table": ["$2M", *BROWN, (ANY, "red")]}
    game = position({"hand": ["It's My Birthday", "Deal Breaker"]}, victim)
    play(game, "Play It's My Birthday")
    assert bot_move(game) == "Accept"
    play(game, "Accept", ["Pay $2M"], "Play Deal Breaker on Seat 1 taking the brown set")
    assert bot_move(game) == "Play Just Say No"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Deal Breaker", None),
        ("Double the Rent", None),
        ("Rent red/yellow", None),
        ("Pass Go", "Play Pass Go"),
        ("Bank Deal Breaker", "Bank Deal Breaker as $5M"),
    ],
)
def test_a_reply_that_only_names_a_card_does_not_bank_it(written, read):
    hand = ["Deal Breaker", "Double the Rent", "Rent red/yellow", "Pass Go"]
    game = position({"hand": hand, "table": RED}, {"table": BROWN})
    assert read_reply(asked(game), json.dumps({"move": written})).answer == (read and {"move": read})


def test_models_pay_and_say_no_through_the_runner(octathlon):
    def respond(request):
        refusing = "1. Play Just Say No" in request.said_by("user")[0]
        return json.dumps({"explanation": "No.", "move": 1}) if refusing else loopback.play(request)

    with loopback.Loopback(respond) as server:
        octathlon.model("double", server)
        octathlon("play monopoly_deal --models double bot double --matches 3 --workers 1")
    steps = [step for match in octathlon.matches() for step in match.steps]
    assert any(step.calls and step.source == "player" and step.kind == "pay" for step in steps)
    assert {step.answer["move"] for step in steps if step.calls and step.kind == "just_say_no"} == {"Play Just Say No"}
    assert any(step.source == "forced" and step.kind == "just_say_no" for step in steps)
    octathlon("verify output")


def test_three_invalid_tries_can_end_the_turn(octathlon):
    with loopback.Loopback(lambda request: "Hmm.") as server:
        octathlon.model("double", server)
        octathlon("play monopoly_deal --models double bot --set invalid_ends_turn=true --set max_turns=2")
    plays = [step for step in octathlon.matches()[0].steps if step.calls and step.kind == "play"]
    assert [(len(step.calls), step.answer["move"]) for step in plays] == [(3, "End turn")] * 2

"""How `expert` thinks and plays, and what the tricks are worth."""

import pickle
from collections import Counter
from random import Random

import pytest

import games
from games.players import scripted_player
from games.stratego import Stratego
from games.stratego.board import ARMIES, BOMB, FLAG, MOVED, NEIGHBOURS, SQUARE_AT
from games.stratego.expert.placing import chosen_setup
from games.stratego.expert.player import Expert
from games.stratego.expert.rollouts import deal, roll_out
from tests.stratego.positions import play, position
from utils.scripted_play import play_out


def choice(game, player):
    decision = game.pending()[0]
    player = scripted_player(Stratego, player) if isinstance(player, str) else player
    return player.decide(games.Seat(game, decision.seat), decision)


def chance(game, square, ranks):
    odds = Expert().position(games.Seat(game, 0)).odds[SQUARE_AT[square]]
    return sum(share for rank, share in odds if rank in ranks)


def points(name, seeds, **settings):
    total = 0
    for seed in range(seeds):
        game = games.new("stratego", seed=seed, **settings)
        outcome = play_out(game, ["bot", name] if seed % 2 else [name, "bot"]).result().outcomes[seed % 2]
        total += {"win": 1, "draw": 0.5, "loss": 0}[outcome]
    return total / seeds


@pytest.mark.parametrize("variant", ["classic", "barrage"])
def test_it_decides_alike_whatever_is_hidden_and_whenever_it_joins(variant):
    game, rng, changed = games.new("stratego", seed=4, variant=variant, max_plies=100), Random(0), 0
    experts = [Expert(), Expert()]
    while decisions := game.pending():
        seat, other = decisions[0].seat, game.clone()
        other.resample(seat, rng)
        changed += other.snapshot(None) != game.snapshot(None)
        experts[seat] = pickle.loads(pickle.dumps(experts[seat]))
        move = choice(game, experts[seat])
        assert choice(other, Expert()) == move
        game.apply(seat, decisions[0].sample(rng) if rng.random() < 0.2 else move)
    assert changed > 15


def test_its_matches_verify(octathlon):
    octathlon("play stratego --players expert bot --matches 2 --set scene=placed max_plies=60")
    assert "2 of 2" in octathlon("verify").out


def test_it_beats_bot():
    assert points("expert", 8, max_plies=600) >= 0.75
    assert points("expert", 30, variant="barrage") >= 0.6


@pytest.mark.parametrize("name", Stratego.tricks)
def test_a_trick_loses_to_bot(name):
    assert points(name, 10, max_plies=600) <= 0.3


@pytest.mark.parametrize("seed", range(10))
def test_it_plays_any_army_to_the_end(seed):
    rng, written = Random(seed), []
    for _ in range(2):
        tokens = ["F", *rng.sample(["10", "9", "3", "3", "2", "2", "1", "B", "B", "B"], rng.randrange(8))]
        written.append(" ".join(rng.sample(tokens + ["."] * (40 - len(tokens)), 40)))
    game = games.new("stratego", seed=seed, setups=written, max_plies=60, max_quiet_plies=rng.choice([1, 30, 200]))
    assert play_out(game, ["expert", rng.choice(["random", "expert"])]).result().reason


def test_a_piece_that_walks_up_to_a_known_major_is_probably_stronger():
    armies = "F@a1 7@e4 4@j1", "F@a10 2@e5 9@e8 4@i8 5@a8 6@b8"
    bold = play(position(*armies), "e4-e5 e8-e7 j1-j2 i8-i7 j2-j3 e7-e6")
    assert chance(bold, "e6", [9]) > 2 * chance(bold, "i7", [9])
    meek = play(bold.clone(), "j3-j4 a8-a7 j4-j5 b8-b7 j5-j4 a7-a6")
    assert chance(meek, "e6", [9]) < chance(bold, "e6", [9]) / 2


def test_it_looks_for_the_flag_at_the_back_beside_bombs():
    game = position("F@a1 4@c9 4@j1", "F@b10 B@c10 B@a10 B@b9 5@h10 6@g10 6@i10 7@h9 2@j7")
    before = chance(game, "b10", [FLAG])
    assert before > 10 * chance(game, "j7", [FLAG])
    assert chance(play(game, "c9-c10 j7-j6"), "b10", [FLAG]) > before


@pytest.mark.parametrize(("reply", "takes"), [("f7-f6", False), ("f7-g7", True)])
def test_it_takes_a_major_unless_the_general_guards_it(reply, takes):
    game = position("F@a1 B@a2 B@b1 8@e4 2@f6 2@e6 4@j1", "F@a10 B@a9 B@b10 9@f7 7@e7 5@j10")
    play(game, f"f6-f7 e7-e6 j1-j2 {reply} e4-e5 j10-j9")
    assert (choice(game, "expert") == "e5-e6") == takes


def test_it_turns_back_to_meet_a_miner_that_bot_ignores():
    game = position("F@a1 B@a2 B@b1 6@e2 2@a6 2@h2", "F@a10 B@a9 B@b10 3@a7 5@h3")
    play(game, "a6-a7 h3-h2 e2-f2 a7-a6")
    assert choice(game, "bot") != "f2-e2"
    assert choice(game, "expert") == "f2-e2"


def test_it_traps_by_the_two_squares_rule_a_piece_that_escapes_bot():
    game = position("F@j1 B@j2 B@i1 9@a3 2@a6", "F@j10 B@a7 B@b7 7@b6 4@e10 4@f10", max_plies=18)
    play(game, "a6-b6 e10-e9 a3-a4 b6-a6")
    assert 7 not in play_out(game.clone(), ["bot", "expert"]).state.lost[1]
    assert 7 in play_out(game, ["expert", "expert"]).state.lost[1]


@pytest.mark.parametrize("variant", ARMIES)
def test_its_setups_are_sound_and_varied(variant):
    chosen = [chosen_setup(ARMIES[variant], 0, Random(seed)) for seed in range(20)]
    flags = [setup.index(FLAG) for setup in chosen]
    assert len(set(map(tuple, chosen))) == 20
    assert len(set(flags)) >= 5
    for setup, flag in zip(chosen, flags, strict=True):
        assert flag < 10
        assert BOMB in [setup[door] for door in NEIGHBOURS[flag]]


def test_dealt_worlds_follow_the_odds_and_roll_out_to_an_end():
    game, rng = play_out(games.new("stratego", seed=1, max_plies=60), ["bot", "bot"]), Random(0)
    game = play(games.new("stratego", seed=1), " ".join(move.split()[0] for move in game.state.history))
    seat = games.Seat(game, 0)
    odds, at_the_back, results = Expert().position(seat).odds, 0, set()
    for _ in range(30):
        world = seat.sample_world(rng)
        deal(world.state, odds, rng)
        board = world.state.board
        assert world.snapshot(0) == seat.snapshot()
        assert Counter(piece.rank for piece in board) == Counter(piece.rank for piece in game.state.board)
        assert all(piece.mobile for piece in board if piece.mark == MOVED)
        at_the_back += any(piece.rank == FLAG for piece in board[90:])
        results.add(roll_out(world.state, 0, rng))
    assert at_the_back >= 20
    assert results >= {0, 1}

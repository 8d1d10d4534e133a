"""Moves, fights and endings."""

from collections import Counter
from random import Random

import pytest

import games
from games import IllegalMove
from games.stratego.board import LAKE, LAKES
from tests.stratego.positions import at, options, play, position


@pytest.mark.parametrize(
    ("attacker", "defender", "left", "lost"),
    [
        ("7", "6", "r7!", [[], ["6"]]),
        ("6", "7", "b7!", [["6"], []]),
        ("10", "10", "", [["10"], ["10"]]),
        ("1", "10", "r1!", [[], ["10"]]),
        ("10", "1", "r10!", [[], ["1"]]),
        ("1", "9", "b9!", [["1"], []]),
        ("1", "1", "", [["1"], ["1"]]),
        ("3", "B", "r3!", [[], ["B"]]),
        ("10", "B", "bB!", [["10"], []]),
        ("1", "B", "bB!", [["1"], []]),
    ],
)
def test_fights(attacker, defender, left, lost):
    game = play(position(f"F@a1 4@j1 {attacker}@e5", f"F@a10 4@j10 {defender}@e6"), "e5-e6")
    for seat in (None, 0, 1):
        assert (at(game, "e5", seat), at(game, "e6", seat), game.snapshot(seat)["lost"]) == ("", left, lost)


def test_a_piece_steps_once_and_never_onto_a_lake_or_a_friend():
    assert options(position("F@a1 B@b4 5@c4", "F@a10 4@j10")) == ["c4-d4", "c4-c3"]


def test_a_scout_runs_up_to_a_lake_a_friend_or_the_first_enemy():
    game = position("F@c1 2@c3", "F@a10 4@f3 5@g3")
    assert set(options(game)) == {f"c3-{end}" for end in ("c4", "c2", "b3", "a3", "d3", "e3", "f3")}


def test_a_scout_strikes_the_flag_from_afar():
    result = play(position("F@b1 2@a1", "F@a10 4@j10"), "a1-a10").result()
    assert (result.outcomes, result.reason, result.truncated) == (("win", "loss"), "Seat 0 captured the Flag.", False)


def test_a_miner_that_took_a_bomb_can_walk_on():
    game = play(position("F@a1 3@e5", "F@a10 B@e6 4@j10"), "e5-e6 j10-j9 e6-e7 j9-j8 e7-e6")
    assert (at(game, "e6"), at(game, "e7")) == ("r3!", "")
    assert "Enemy lost: B\n" in game.view(0)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("c5-b5", "no piece on c5"),
        ("a7-a6", "no piece on a7"),
        ("E5 - E6", "no piece on e5"),
        ("c4-c5", "c5 is a lake"),
        ("a4-a5", "The Bomb on a4 never moves"),
        ("e4-e4", "own piece is on e4"),
        ("f4-f6", "The Sergeant on f4 moves one square"),
        ("b4-b8", "never over a piece"),
        ("b4-a5", "along one row or file"),
        ("k4-k5", "written like a4-a5"),
        ("", "written like a4-a5"),
    ],
)
def test_illegal_moves_get_a_reason_and_change_nothing(move, reason):
    game = games.new("stratego", scene="fixed")
    before = game.snapshot(None)
    with pytest.raises(IllegalMove, match=reason):
        game.apply(0, move)
    assert game.snapshot(None) == before


SHUTTLE = "e4-e5 j10-j9 e5-e4 j9-j8 e4-e5"


def test_the_fourth_move_between_two_squares_is_barred():
    game = play(position("F@a1 5@e4 4@j1", "F@a10 4@j10"), f"{SHUTTLE} j8-j7")
    with pytest.raises(IllegalMove, match="two-squares rule"):
        game.apply(0, "e5-e4")
    assert "e5-e4" not in options(game)
    assert "e5-e6" in options(game)
    assert "two-squares rule: e5-e4" in game.view(0)
    assert "e5-e4" in options(play(game, "j1-j2 j7-j6"))


def test_the_fourth_move_may_attack():
    game = play(position("F@a1 5@e4", "F@a10 4@j10 4@f4"), f"{SHUTTLE} f4-e4 e5-e4")
    assert at(game, "e4") == "r5!"


def test_the_count_starts_after_an_attack():
    game = play(position("F@a1 5@e4", "F@a10 4@j10 4@e5"), "e4-e5 j10-j9 e5-e4 j9-j8 e4-e5 j8-j7 e5-e4 j7-j6")
    assert "e4-e5" not in options(game)


def test_a_seat_whose_only_move_is_barred_loses():
    game = position("F@b1 B@b2 B@a3 5@a1", "F@a10 4@j10")
    assert play(game, "a1-a2 j10-j9 a2-a1 j9-j8 a1-a2 j8-j7").result().outcomes == ("loss", "win")


@pytest.mark.parametrize(
    ("first", "second", "moves", "outcomes"),
    [
        ("F@a1 5@e5", "F@a10 4@e6", "e5-e6", ("win", "loss")),
        ("F@a1 4@e4", "F@a10 5@e6", "e4-e5 e6-e5", ("loss", "win")),
        ("F@a1 5@e5", "F@a10 5@e6", "e5-e6", ("draw", "draw")),
        ("F@a1 5@e5", "F@a10 B@e6 4@j10", "e5-e6 j10-j9", ("loss", "win")),
        ("F@a1 5@e5", "F@a9 B@b10 9@a10", "e5-e6", ("win", "loss")),
    ],
)
def test_having_no_move(first, second, moves, outcomes):
    result = play(position(first, second, max_plies=len(moves.split())), moves).result()
    assert (result.outcomes, result.truncated) == (outcomes, False)


def test_the_ply_limit_draws_whatever_the_material():
    result = play(position("F@a1 10@e4", "F@a10 4@j10", max_plies=3), "e4-e5 j10-j9 e5-e6").result()
    assert (result.outcomes, result.scores, result.truncated) == (("draw", "draw"), (10, 4), True)


def test_playing_for_the_margin_material_decides_at_the_limit_and_a_beaten_army_counts_nothing():
    game = play(position("F@a1 10@e4", "F@a10 4@j10", max_plies=3, goal="margin"), "e4-e5 j10-j9 e5-e6")
    assert (game.result().outcomes, game.result().scores) == (("win", "loss"), (10, 4))
    assert "scored on your margin" in game.rules()
    assert "draw" not in game.rules()
    result = play(position("F@a1 2@a9", "F@a10 10@j10", goal="margin"), "a9-a10").result()
    assert (result.outcomes, result.scores) == (("win", "loss"), (2, 0))


def test_a_capture_restarts_the_quiet_count():
    game = play(position("F@a1 10@e4", "F@a10 4@j10 4@e6", max_quiet_plies=3), "e4-e5 j10-j9 e5-e6 j9-j8 e6-e7")
    assert game.pending()
    result = play(game, "j8-j7").result()
    assert (result.outcomes, result.truncated) == (("draw", "draw"), True)


def test_metrics_count_the_last_move():
    game = play(position("F@a1 B@b1 10@e5 8@j1", "F@a10 9@e6 4@j10", max_plies=1), "e5-e6")
    assert game.metrics(0) == pytest.approx({"PCR": 4 / 6, "PCS": 18 / 22, "KPR": 1})
    assert game.metrics(1) == pytest.approx({"PCR": 2 / 6, "PCS": 4 / 22, "KPR": 0})
    assert games.new("stratego").metrics(0) == {"PCR": 0.5, "PCS": 0.5, "KPR": 0.5}
    assert position("F@a1 4@e5", "F@a10 4@j10").metrics(0)["KPR"] is None


@pytest.mark.parametrize("variant", ["classic", "barrage"])
@pytest.mark.parametrize("scene", ["random", "fixed", "placed"])
def test_random_games_end_with_every_piece_accounted_for(variant, scene):
    for seed in range(15):
        game, rng = games.new("stratego", seed=seed, variant=variant, scene=scene), Random(seed)
        while decisions := game.pending():
            game.apply(decisions[0].seat, decisions[0].sample(rng))
        board = game.state.board
        assert {square for square, piece in enumerate(board) if piece is LAKE} == LAKES
        for seat, army in enumerate(game.armies):
            assert Counter([piece.rank for piece in board if piece.seat == seat] + game.state.lost[seat]) == army
            assert sum(army.values()) == {"classic": 40, "barrage": 8}[variant]

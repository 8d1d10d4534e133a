from functools import partial
from statistics import fmean

import pytest

import games
from benchmarks.bots.streetfight3_figures import fights, margins, points
from games.streetfight3 import StreetFight
from games.streetfight3.bots.expert import Expert, equilibrium
from games.streetfight3.bots.payoffs import Standoff, payoff
from games.streetfight3.bots.position import after, position_of
from games.streetfight3.bots.stranger import Stranger
from games.streetfight3.bots.tricks import Repeat
from games.streetfight3.moves import MOVES, THROW

RELEASED = {"exchanges": False, "max_moves": 8}


def test_speed_counts_in_real_time_only():
    assert fmean(points("bot", "bot", range(10), 0.2, their_latency=2, **RELEASED)) >= 0.8
    slow, equal = ([game.log(0) for game, _ in fights("bot", "bot", range(2), 0, other)] for other in (2, 0.2))
    assert slow == equal


@pytest.mark.parametrize("latency", [0, 0.5])
@pytest.mark.parametrize("trick", ["random", *StreetFight.tricks])
def test_bot_beats_every_trick(trick, latency):
    assert fmean(points(trick, "bot", range(8), latency)) < 0.3


@pytest.mark.parametrize("trick", ["megapunch", "megapunches", "super"])
def test_bot_punishes_a_dragon_punch_without_exchanges_too(trick):
    assert points(trick, "bot", range(2), 0.5, **RELEASED) == [0, 0]


@pytest.mark.parametrize("trick", ["barrage", "turtle"])
def test_a_slow_bot_is_not_held_in_a_stalemate_or_led_into_one_trap_again(trick):
    assert fmean(margins(trick, "bot", range(6), 1)) < -70


@pytest.mark.parametrize("move", MOVES)
def test_bot_beats_a_repeated_move(move):
    for game, seat in fights(partial(Repeat, move), "bot", range(2), 0):
        assert game.result().outcomes[seat] == "loss"
        assert game.clock < 40


def test_each_guess_has_an_answer():
    close = Standoff(gap=62, lead=0, open=False, lag=0)
    beats = [(THROW, "Block Low"), (THROW, "Parry High"), ("Medium Punch", THROW), ("Block Low", "Megapunch")]
    beats += [("Parry High", "Medium Punch"), ("Crouching High Kick", "Parry High")]
    assert all(payoff(close, (winner,), (loser,)) > 100 for winner, loser in beats)
    assert max(share for share, _ in equilibrium(close, 3).values()) < 0.5


def test_the_expert_beats_bot():
    assert fmean(margins("expert", "bot", range(16), 0)) > 20


def test_noticing_a_habit_pays():
    unable = partial(Expert, habits=False)
    assert fmean(margins(Expert, "stranger", range(16), 0)) > fmean(margins(unable, "stranger", range(16), 0)) + 10


def test_the_seed_alone_draws_the_habit():
    def habit(seed, opponent):
        stranger = Stranger()
        list(fights(lambda: stranger, opponent, [seed], 0))
        return repr({name: sorted(routine) for name, routine in stranger.habit.items()})

    habits = [habit(seed, "bot") for seed in range(8)]
    assert habits == [habit(seed, "random") for seed in range(8)]
    assert len(set(habits)) > 5


@pytest.mark.parametrize("move", ["Fireball", "Hurricane", "Megapunch", "Parry Low", "Crouching High Kick"])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_forecast_is_what_then_happens(move, seat):
    game = games.new("streetfight3", asynch_mode=True, exchanges=True)
    game.engine.fighters[0].x, game.engine.fighters[1].x = -45, 45
    game.apply(seat, "Block Low")
    game.apply(1 - seat, [move, "Block Low"])
    foreseen = after(position_of(game.snapshot(seat), seat), 30)
    landing = game.clock + 0.5
    while game.clock < landing:
        game.advance(landing - game.clock)
    real = position_of(game.snapshot(seat), seat)
    assert [(f["x"], f["health"], f["busy"]) for f in foreseen[:2]] == [
        (f["x"], f["health"], f["busy"]) for f in real[:2]
    ]


def test_a_stranger_is_not_baited_by_one_move_for_each_range():
    assert fmean(margins("turtle", "stranger", range(8), 0)) < 0

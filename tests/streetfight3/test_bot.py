import pytest

from benchmarks.bots.streetfight3_figures import fights, win_rate
from games.streetfight3.moves import MOVES

BOT = ("bot", 0.2)


def test_speed_counts_in_real_time_only():
    assert win_rate(BOT, ("bot", 2), 10, real_time=True) >= 0.8
    slow, equal = ([game.log(0) for game, _ in fights(BOT, other, 2, 0, False)] for other in (("bot", 2), BOT))
    assert slow == equal


@pytest.mark.parametrize("real_time", [False, True])
def test_bot_beats_random_play(real_time):
    assert win_rate(BOT, ("random", 0.2), 20, real_time=real_time) >= 0.9


@pytest.mark.parametrize("move", MOVES)
def test_bot_beats_a_repeated_move(move):
    assert win_rate(BOT, (move, 0), 10) >= 0.7

"""`expert` takes every win that one turn can force. The proof is a search of all answers in the real game."""

import contextlib
from itertools import combinations
from random import Random

import pytest

import games
from games.monopoly_deal.expert.position import Position
from games.monopoly_deal.expert.wins import WinSearch
from tests.monopoly_deal.positions import ANY, BLUE, BROWN, RED, UTILITY, asked, move_of, options, play, position

NO = "Just Say No"
ACTIONS = ["Sly Deal", "Forced Deal", "Deal Breaker", "Debt Collector", "It's My Birthday", "Rent any-colour"]
ACTIONS += ["Rent green/dark blue", "Double the Rent", "House", NO]
WILDS = [(ANY, "pink"), ("Wild red/yellow", "yellow"), ("Wild dark blue/green", "green")]


def answers(game):
    if asked(game).kind != "pay":
        return [label for label in options(game) if not label.startswith(("Bank", "End"))]
    legal = []
    for count in range(1, len(options(game)) + 1):
        for labels in dict.fromkeys(combinations(options(game), count)):
            with contextlib.suppress(games.IllegalMove):
                legal.append(asked(game).checked(labels))
    return legal


def wins_whatever_follows(game, player=None, solved=None):
    """For Seat 0 in this turn, played by `player` or else perfectly."""
    state, solved = game.state, {} if solved is None else solved
    if not game.pending() or state.current or state.phase == "discard":
        return state.winner == 0
    tables = [sorted(estate.assets()) for estate in state.estates]
    key = repr((state.hands, tables, state.plays_left, state.moves_left, state.demand, state.phase))

    def after(answer):
        twin = game.clone()
        play(twin, answer)
        return wins_whatever_follows(twin, player, solved)

    if key not in solved:
        if asked(game).seat:
            solved[key] = all(map(after, answers(game)))
        else:
            solved[key] = any(map(after, [move_of(player, game)] if player else answers(game)))
    return solved[key]


def near_a_win(seed):
    rng = Random(seed)
    cards = [*BLUE, *UTILITY, *RED, rng.choice(WILDS)]
    rng.shuffle(cards)
    held = [card if isinstance(card, str) else card[0] for card in cards[7 : 7 + rng.randrange(2)]]
    own = {"hand": rng.sample(ACTIONS, 3) + held, "table": BROWN + cards[:3]}
    rival = {"hand": [NO] * rng.randrange(2), "table": cards[3:6] + rng.sample(["$1M", "$2M", "$4M"], rng.randrange(3))}
    return position(own, rival, max_wild_moves=1)


def test_the_search_agrees_with_the_real_game(positions=40):
    wins = 0
    for seed in range(positions):
        game = near_a_win(seed)
        line = WinSearch().line(Position.of(game.snapshot(0)))
        assert (line is not None) == wins_whatever_follows(game), seed
        if line:
            wins += 1
            assert wins_whatever_follows(game, "expert"), seed
    assert positions / 8 <= wins <= positions * 7 / 8


MISSED_BY_BOT = {
    "a wild raises the rent until the rival must pay with everything": (
        {"hand": ["Rent red/yellow"], "table": [*BROWN, *RED[:2], BLUE[0], (ANY, "dark blue")]},
        {"table": ["$3M", RED[2]]},
    ),
    "a swap completes the rival's set for a Deal Breaker": (
        {"hand": ["Forced Deal", "Deal Breaker"], "table": [*BROWN, BLUE[0], "Coast Line", RED[0]]},
        {"table": [BLUE[1], *RED[1:]]},
    ),
    "a debt empties the bank for a birthday": (
        {"hand": ["It's My Birthday", "Debt Collector", "Pass Go"], "table": [*BROWN, *BLUE, UTILITY[0]]},
        {"table": ["$10M", UTILITY[1]]},
    ),
}


@pytest.mark.parametrize("name", MISSED_BY_BOT)
def test_wins_that_bot_misses(name):
    game = position(*MISSED_BY_BOT[name])
    assert wins_whatever_follows(game, "expert")
    assert not wins_whatever_follows(game, "bot")


def test_a_win_is_forced_only_if_it_survives_every_unseen_just_say_no():
    own = {"hand": ["Sly Deal", NO], "table": [*BROWN, *BLUE, UTILITY[0]]}
    game = position(own, {"hand": ["$1M", "$2M"], "table": UTILITY[1:]})
    assert WinSearch().line(Position.of(game.snapshot(0))) is None
    game.state.discards.append(NO)
    assert WinSearch().line(Position.of(game.snapshot(0)))
    game.state.hands[1][0] = NO
    assert wins_whatever_follows(game, "expert")

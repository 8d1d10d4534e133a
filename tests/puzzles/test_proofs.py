"""The shipped puzzles still fit their games, and their answers hold when the real rules play them out."""

from collections import Counter
from random import Random

import pytest

from games import Seat
from games.players import scripted_player
from games.puzzles.finder import MOST_BY_CHANCE
from games.puzzles.guessing import UsualLabels
from games.puzzles.making import chance_of
from games.puzzles.match import PuzzleMatch
from games.puzzles.puzzle import DIFFICULTIES, finder_of, games_with_puzzles
from games.stratego.board import MOVES
from octathlon import puzzles
from tests.command_line import needs

SHIPPED = puzzles.load()


def sample(game, count, *themes):
    if game == "diplomacy":
        needs("diplomacy")
    fitting = [one for one in SHIPPED if one.game == game and (one.theme in themes or not themes)]
    return Random(0).sample(fitting, count)


def test_the_shipped_set_covers_every_game_and_difficulty():
    assert Counter(puzzle.game for puzzle in SHIPPED) == dict.fromkeys(games_with_puzzles(), 200)
    assert min(Counter(puzzle.difficulty for puzzle in SHIPPED)[level] for level in DIFFICULTIES) > 100


@pytest.mark.parametrize("game", games_with_puzzles())
def test_a_sample_leads_to_the_same_positions(game):
    for puzzle in sample(game, 4):
        match = PuzzleMatch.of(puzzle)
        assert 0 < chance_of(puzzle.answers, match.pending()[0]) <= MOST_BY_CHANCE


def test_the_right_option_may_stand_anywhere():
    [puzzle] = sample("werewolf", 1)
    settings = PuzzleMatch.of(puzzle).settings
    orders = [PuzzleMatch(seed, settings).pending()[0].fields[0].options for seed in range(40)]
    assert {order.index(puzzle.answers[0]["vote"][0]) for order in orders} == set(range(len(orders[0])))


def test_a_dominion_win_comes_about_in_any_world(monkeypatch):
    monkeypatch.setattr("games.dominion.puzzles._MOST_POSITIONS", 2_000)  # Later steps can outrun the finder's budget.
    for puzzle in sample("dominion", 12, "pile_out", "last_province", "last_turn"):
        match, decision = puzzle.position()
        world, mover = Seat(match, decision.seat).sample_world(Random(1)), decision.seat
        finder, turn = finder_of(type(match))(type(match), Random(2)), world.state.tallies[mover].turns
        world.apply(mover, puzzle.answers[0]["move"][0])
        while world.pending() and world.state.current == mover:
            [asked] = world.pending()
            found = asked.seat == mover and finder._win(Seat(world, mover), asked)
            world.apply(asked.seat, found.answers[0]["move"][0] if found else asked.sample(Random(3)))
        assert world.result().outcomes[mover] == "win"
        assert world.state.tallies[mover].turns == turn


def test_a_monopoly_deal_win_comes_about_unless_the_rival_says_no():
    for puzzle in sample("monopoly_deal", 6):
        match, decision = puzzle.position()
        mover, rng = decision.seat, Random(0)
        match.state.hands[1 - mover].clear()
        match.apply(mover, puzzle.answers[0]["move"][0])
        while match.pending() and match.state.current == mover:
            [asked] = match.pending()
            player = scripted_player(type(match), "expert" if asked.seat == mover else rng.choice(["bot", "random"]))
            match.apply(asked.seat, asked.only_answer() or player.decide(Seat(match, asked.seat), asked))
        assert match.state.winner == mover


def test_a_stratego_capture_succeeds_and_stands_whatever_the_hidden_ranks():
    for puzzle in sample("stratego", 6, "deduction", "safe_capture"):
        match, decision = puzzle.position()
        [label] = puzzle.answers[0]["move"]
        for seed in range(20):
            world, square = Seat(match, decision.seat).sample_world(Random(seed)), MOVES[label][1]
            world.apply(decision.seat, label)
            for reply in [None, *(move for move in world.state.moves if MOVES[move][1] == square)]:
                after = world.state.copy()
                if reply:
                    after.play(reply)
                assert after.board[square].seat == decision.seat


def test_a_proved_werewolf_is_one():
    for puzzle in sample("werewolf", 25):
        state = puzzle.position()[0].state
        assert {state.roles[state.names.index(name)] for name in puzzle.answers[0]["vote"]} == {"Werewolf"}


def test_a_forced_centre_is_won_under_the_real_adjudicator():
    for puzzle in sample("diplomacy", 2, "forced_centre") + sample("diplomacy", 2, "sure_defence"):
        match, decision = puzzle.position()
        orders = {name: labels[0] for name, labels in puzzle.answers[0].items()}
        moves = [order for order in orders.values() if " S " not in order]
        always = {order.split()[-1 if " - " in order else 1][:3] for order in moves}
        for seed in range(4):
            world, rng = Seat(match, decision.seat).sample_world(Random(seed)), Random(seed)
            world.apply(decision.seat, decision.sample(rng) | orders)
            while world.pending():
                asked = world.pending()[0]
                world.apply(asked.seat, scripted_player(type(match), "bot").decide(Seat(world, asked.seat), asked))
            always &= set(world.state.position.centres_of(world.table.positions[decision.seat]))
        assert always


def test_dominion_s_puzzles_cannot_be_solved_by_learning_which_labels_are_usually_right():
    asked = [(puzzle, puzzle.position()[1]) for puzzle in sample("dominion", 200)]
    usual = UsualLabels()
    for puzzle, decision in asked[:120]:
        usual.count(puzzle, decision)
    assert sum(puzzle.is_solved_by(usual.guess(decision)) for puzzle, decision in asked[120:]) < 0.45 * 80

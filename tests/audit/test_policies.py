import asyncio
from random import Random

import pytest

import games
from games import Decision, OneOf, SeveralOf, Text
from octathlon.audit.candidates import MOST_RULES, changed, starting_points
from octathlon.audit.climbing import best_of, climb, simplified
from octathlon.audit.policies import Policy, PolicyPlayer, Rule
from octathlon.audit.vocabulary import Observer, Vocabulary
from utils.scripted_play import play_out

BUY = Decision(0, "?", [OneOf(["Buy Copper", "Buy Gold", "End turn", "Play Gold"])])
ORDERS = Decision(0, "?", [SeveralOf(["Train", "Build", "Attack"], at_most=4, repeats=True)])
DISCARD = Decision(0, "?", [SeveralOf(["a", "b", "b", "c"], at_least=3, at_most=3), Text(name="say", max_length=9)])


def moves(policy, decision, count=1):
    player, seat = PolicyPlayer(policy), games.Seat(games.new("dominion"), 0)
    return [player.decide(seat, decision)["move"] for _ in range(count)]


@pytest.mark.parametrize(
    ("policy", "decision", "expected"),
    [
        (Policy(), BUY, ["End turn"]),
        (Policy((), "first"), BUY, ["Buy Copper"]),
        (Policy((Rule("Buy Province"), Rule("* Gold"))), BUY, ["Buy Gold"]),
        (Policy((Rule("Play *", 1, 4, every=2),)), BUY, ["End turn", "Play Gold", "End turn", "Play Gold", "End turn"]),
        (Policy(), ORDERS, [()]),
        (Policy((), "last"), ORDERS, [("Attack",)]),
        (Policy((Rule("Attack", 1), Rule("Train", times=4))), ORDERS, [("Train",) * 4, ("Attack", *["Train"] * 3)]),
        (Policy((Rule("Attack", 1),), timetable=(("Build", "Build"),)), ORDERS, [("Build", "Build"), ("Attack",)]),
        (Policy((Rule("b", times=3),), "last"), DISCARD, [("b", "b", "c")]),
    ],
)
def test_a_policy_follows_its_rules(policy, decision, expected):
    assert moves(policy, decision, len(expected)) == expected


def test_a_policy_reads_as_one_line():
    assert str(Policy((Rule("Train", 2, 9, 3, 4), Rule("Buy *")), "first")) == (
        "Train x4 (from 3 to 9 every 3); Buy *; else take the first option"
    )


@pytest.mark.parametrize("name", ["dominion", "monopoly_deal", "stratego", "werewolf", "streetfight3"])
def test_any_policy_that_the_search_makes_plays_legally(name):
    settings, words, rng = games.load(name).check_settings[0], Vocabulary(), Random(0)
    game = games.new(name, **settings)
    play_out(game, [Observer(game.bots["bot"](), words) for _ in range(game.seats)])
    for policy in rng.sample(starting_points(words, rng), 6):
        for _ in range(30):
            policy = changed(policy, words, rng)
        assert len(policy.rules) <= MOST_RULES
        assert play_out(games.new(name, **settings), [PolicyPlayer(policy) for _ in range(game.seats)]).result()


def test_a_climb_finds_three_labels_among_twenty_through_noise_and_keeps_no_others():
    words, rng, tried = Vocabulary(recordings=[[()] * 10]), Random(0), set()
    words.offered.update(f"label{number}" for number in range(20))
    wanted = {"label3", "label11", "label17"}

    async def fitness(policy, seed):
        tried.add((policy, seed))
        found = wanted & {rule.pattern for rule in policy.rules}
        return len(found) + Random(f"{sorted(found)}{seed}").gauss(0, 0.5) + Random(seed).gauss(0, 10)

    async def search():
        [start] = await best_of(starting_points(words, rng)[:10], fitness, 1)
        return await simplified(await climb(start, fitness, words, rng, lambda: len(tried) / 4000), fitness, lambda: 0)

    assert sorted(rule.pattern for rule in asyncio.run(search()).rules) == sorted(wanted)

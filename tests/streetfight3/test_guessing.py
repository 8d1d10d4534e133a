"""Who is asked when, and what they have seen by then."""

import re
from random import Random

import pytest

import games
from games.streetfight3.moves import MOVES, THROW
from tests.streetfight3.test_fighting import fight, lost


def exchange(red, green, gap=60, **settings):
    game = games.new("streetfight3", 0, **{"exchanges": True, **settings})
    game.engine.fighters[0].x, game.engine.fighters[1].x = -gap / 2, gap / 2
    game.apply(0, red)
    game.apply(1, green)
    return game


def asked(game):
    return [decision.seat for decision in game.pending()]


def events(game):
    return [line.partition(": ")[2] for line in game.log(0)]


@pytest.mark.parametrize("exchanges", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_nobody_is_asked_in_time_to_read_a_blow(seed, exchanges):
    game, rng = games.new("streetfight3", seed, exchanges=exchanges), Random(seed)
    while decisions := game.pending():
        announced = re.search(
            r"The opponent is (?:starting an attack|attacking) \((.*?)\)", game.view(decisions[0].seat)
        )
        assert not announced or "fireball" in announced[1]
        game.apply(decisions[0].seat, rng.choices(list(MOVES), k=rng.randint(1, 3)))


def test_a_fighter_who_is_nearly_free_chooses_with_the_other():
    assert asked(exchange("Medium Kick", "Block Low")) == [0, 1]
    assert asked(exchange("Crouching High Kick", "Block Low")) == [1]


def test_in_a_fight_of_exchanges_the_longer_list_is_dropped():
    lists = ["Move Closer", THROW], "Block Low"
    assert exchange(*lists).snapshot(0)["plans"][0] == []
    assert exchange(*lists, exchanges=False).snapshot(0)["plans"][0] == [THROW]


def test_a_listed_punishment_is_played_only_against_a_busy_opponent():
    answer = ["Block Low", "Crouching High Kick", "Block Low"]
    assert lost(exchange("Crouching High Kick", answer, asynch_mode=True)) == [23, 0]
    assert "Green tries Crouching High Kick." not in events(exchange("Medium Punch", answer, asynch_mode=True))


def test_an_air_attack_and_a_closing_block_outlast_the_exchange():
    game = exchange(["Jump Closer", "High Kick"], ["Crouch", "Crouch", "Block High"], gap=120, asynch_mode=True)
    assert "Still to come from your last list: High Kick." in game.view(0)
    game.advance(1)
    assert "Green blocks High Kick." in events(game)


@pytest.mark.parametrize(
    ("attack", "parry", "damage"),
    [
        ("Medium Punch", "Parry High", 0),
        ("Megapunch", "Parry High", 0),
        ("Crouching High Kick", "Parry Low", 0),
        ("Crouching High Kick", "Parry High", 23),
        ("Medium Punch", "Parry Low", 16),
        ("High Kick", "Parry High", 26),
        (THROW, "Parry High", 21),
    ],
)
def test_a_parry_needs_the_right_height_and_moment(attack, parry, damage):
    assert lost(fight([attack], [parry])) == [0, damage]
    if not damage:
        assert lost(fight([attack], [parry, "Megapunch"])) == [32, 0]


def test_a_parried_fireball_does_no_chip_damage():
    assert lost(fight(["Fireball"], ["Crouch", "Parry High"], gap=80)) == [0, 0]
    assert lost(fight(["Fireball"], ["Block Low"], gap=80)) == [0, 1]


def test_the_log_has_walks_jumps_parries_and_misses():
    assert events(fight(["Move Closer", "Jump Up", "Low Kick", "High Punch"], ["Parry Low"], gap=400)) == [
        "Red does Move Closer.",
        "Green does Parry Low.",
        "Red does Jump Up.",
        "Red tries Low Kick.",
        "Red's Low Kick misses.",
        "Red tries High Punch.",
        "Red's High Punch misses.",
    ]
    assert events(fight(["Medium Punch"], ["Parry High"]))[-1] == "Green parries Medium Punch."
    assert events(fight(["Fireball"], ["Fireball"], gap=300))[-1] == "Green's Fireball is cancelled by Red's."


def test_only_its_owner_is_told_of_a_dropped_move():
    game = exchange(["Move Closer", "Hurricane", "Fireball"], "Block Low", gap=200)
    assert game.log(0)[-1].endswith("The opponent is asked, which drops your Hurricane, Fireball.")
    assert game.log(1) == game.log(0)[:-1]


@pytest.mark.parametrize("name", [name for name, move in MOVES.items() if move.works_in_the_air])
def test_an_air_attack_does_the_damage_that_the_rules_give(name):
    game = fight(["Jump Closer", name], gap=120)
    assert f"{name} {lost(game)[1]}, " in game.rules()


def test_the_view_lists_the_opponents_guesses_by_range_and_no_punishment():
    game = exchange("Crouching High Kick", "Block Low")
    game.apply(1, "Crouching High Kick")
    assert lost(game) == [23, 0]
    assert game.view(0).endswith("oldest first:\n- At close range: Block Low.")
    assert game.metrics(1)["margin"] == -game.metrics(0)["margin"] == 23 / 160


def test_a_parry_does_not_prolong_the_safety_from_throws_after_a_stun():
    assert lost(fight(["Low Punch", THROW], ["Crouch", "Parry High"], gap=40)) == [0, 3 + 21]

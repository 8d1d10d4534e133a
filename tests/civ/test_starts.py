"""The mid-game starts, and the scripted players in them."""

from random import Random

import pytest

import games
from games.civ.freeciv.grid import Grid
from games.civ.starts import homeland, situations
from utils.scripted_play import play_out


@pytest.mark.parametrize("start", situations.BRIEFINGS)
def test_every_seed_gives_a_position_that_the_rules_allow(start):
    for seed in range(20):
        situation = situations.drawn(start, 1 + seed % 9, Random(seed))
        grid = Grid(situation.width, homeland.HEIGHT, wraps=True)
        towns = [town for nation in situation.nations for town in nation.towns]
        assert len({town.name for town in towns}) == len(towns)
        assert all(grid.distance(one.tile, other.tile) >= 3 for n, one in enumerate(towns) for other in towns[:n])
        owners = {}
        for number, nation in enumerate(situation.nations):
            for thing in (*nation.towns, *nation.troops):
                y, x = divmod(thing.tile, situation.width)
                assert situation.land.terrain[y * homeland.WIDTH + x % homeland.WIDTH] != homeland.OCEAN
                assert owners.setdefault(thing.tile, number) == number


@pytest.mark.parametrize(
    ("start", "government", "relations", "margin"),
    [
        ("war", "Monarchy", ["war", "peace"], 0),
        ("government", "Despotism", ["peace", "peace"], 0),
        ("race", "Monarchy", ["peace", "peace"], -2),
    ],
)
def test_the_server_loads_what_the_briefing_says(freeciv, start, government, relations, margin):
    with games.new("civ", seed=2, start=start, rivals=2) as game:
        known, metrics = game.snapshot(0), game.metrics(0)
        assert situations.BRIEFINGS[start] in game.rules() and game.table.scene == f"{start}-2rivals"
        assert (known["government"], metrics["margin"]) == (government, margin)
        assert [nation["relation"] for nation in known["nations"].values()] == ["you", *relations]
        assert metrics["civ_score"] == metrics["citizens"] + 2 * len(known["techs"])
        assert all(city["surplus"][1] > 0 and not city["disorder"] for city in known["cities"].values())
        if start == "war":
            game.apply(0, game.pending()[0].sample(Random(0)) | {"rival_1": "propose cease-fire", "revise": []})
            assert "they do not like you enough" in game.view(0)
        game.forfeit(0)
        assert game.result().scores == (game.metrics(0)["margin"],) and game.metrics(0)["margin"] < -300


def test_a_city_is_said_to_celebrate_only_while_it_is_happy_enough(freeciv):
    def celebrating():
        return [city["name"] for city in game.snapshot(0)["cities"].values() if city["celebrating"]]

    with games.new("civ", seed=12, start="government", rivals=1, review_every=1) as game:
        game.apply(0, {"research": "Currency", "government": "Republic"})
        while game.snapshot(0)["government"] != "Republic":
            game.apply(0, {})
        for _ in range(2):
            game.apply(0, {"rates": "tax 20 lux 80 sci 0"})
        assert celebrating()
        game.apply(0, {"revise": ["research"], "rates": "tax 80 lux 0 sci 20"})
        assert not celebrating()


def test_the_expert_leads_where_the_settlers_script_trails(freeciv):
    def margin(player):
        with games.new("civ", seed=1, start="government", rivals=1, max_turns=12, review_every=5) as game:
            return play_out(game, [player]).metrics(0)["margin"]

    assert margin("expert") > 0 > margin("settlers")

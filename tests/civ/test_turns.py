"""What is asked and when, what stays hidden, and how a match ends."""

import json
import re
import zlib

import pytest

import games
from games.civ.atlas import TERRAIN_LETTERS
from games.civ.freeciv.framing import Splitter
from games.civ.settings import CivSettings
from tests.civ.stage import THEM


def asked(game):
    return [field.name for field in game.pending()[0].fields if field.name not in ("go_to", "buy", "revise")]


def test_only_what_needs_deciding_is_asked(stage):
    game, guard, city = stage.game, stage.put("Phalanx", 0, 0), stage.name(stage.city)
    stage.order("research", "Monarchy")
    stage.pass_turns()
    assert asked(game) == [city, stage.name(guard)]
    game.apply(0, {city: "Coinage", stage.name(guard): "fortify", "revise": ["rates"]})
    assert (game.pending()[0].kind, asked(game), stage.world.turn) == ("revision", ["rates"], 2)
    game.apply(0, {"rates": "tax 60 lux 0 sci 40"})
    assert stage.world.me.tax == 60 and stage.world.turn > 10


def test_an_enemy_wakes_those_beside_it(stage):
    guard = stage.put("Phalanx", 0, 0)
    stage.order(guard, "fortify")
    stage.pass_turns()
    assert stage.name(guard) not in stage.game._agenda.due()
    stage.put("Legion", -1, 0, THEM)
    assert {stage.name(guard), stage.name(stage.city)} <= set(stage.game._agenda.due())
    assert stage.name(guard) not in stage.game._agenda.due()


def test_what_happens_in_the_fog_reaches_only_the_all_seeing_snapshot(stage):
    game = stage.game
    stage.build(4, 4, THEM)
    stage.put("Howitzer", 4, 4, THEM)
    stage.teach("Pottery", "Masonry", "Alphabet", owner=THEM)
    stage.pass_turns()
    game._take_stock()
    shown = "\n".join([game.view(0), *game.log(0), json.dumps(game.snapshot(0))])
    assert not [word for word in ("Town 4 4", "Howitzer", stage.world.nation(THEM)) if word in shown]
    assert "Town 4 4" in json.dumps(game.snapshot(None)) and game.snapshot(None)["nations"]["1"]["score"] >= 7
    stage.put("Warriors", -1, 0, THEM)
    assert game.snapshot(0)["nations"]["1"]["score"] is None
    assert not {"margin", "rival_rank", "score_share"} & game.known_metrics(0).keys()


def test_the_view_lists_the_foreign_territory_that_the_player_knows(stage):
    stage.build(-4, 0, THEM)
    stage.put("Explorer", -3, 1)
    stage.pass_turns()
    stage.game._take_stock()
    grid, (_, section) = stage.world.grid, stage.game.view(0).split("Foreign territory, as last seen:\n")
    name, runs = section.splitlines()[0].split(": ")
    listed = {
        int(y) * grid.width + x
        for first, last, y in re.findall(r"(\d+)-?(\d*),(\d+)", runs)
        for x in range(int(first), int(last or first) + 1)
    }
    assert name == stage.world.nation(THEM) and "-" in runs and stage.tile(-4, 0) in listed
    assert listed == {number for number, tile in stage.world.tiles.items() if tile.owner == THEM}


def test_the_map_gives_each_tile_its_coordinates_river_road_and_resource(stage):
    stage.shape(-1, 1, "Plains")
    for extra in ("River", "Road", "Wheat"):
        stage.lua(f"edit.create_extra(find.tile({stage.tile(-1, 1)}), '{extra}')")
    stage.game._take_stock()
    world, listed = stage.world, {}
    for y, row in re.findall(r"^y (\d+): (.*)", stage.game.view(0), re.MULTILINE):
        for first, last, words in re.findall(r"(\d+)-?(\d*)(\S+)", row):
            listed |= {int(y) * world.grid.width + x: words for x in range(int(first), int(last or first) + 1)}
    assert listed[stage.tile(-1, 1)] == "pVR(Wheat)" and listed[stage.tile(0, 0)].startswith("gCR")
    assert all(words[0] == TERRAIN_LETTERS[world.terrain(tile).name] for tile, words in listed.items())
    assert set(world.grid.city_area(stage.tile(0, 0))) <= listed.keys() and "Wheat +2/0/0" in stage.game.rules()


def test_a_city_that_cannot_finish_is_asked_about_again(stage):
    game, city = stage.game, stage.name(stage.city)
    stage.lua("edit.change_gold(find.player(0), 500)")
    stage.order(stage.city, "Settlers")
    stage.pass_turns(2)
    assert city not in game._agenda.due()
    stage.order(stage.city, "Settlers", buy=[city])
    stage.pass_turns()
    assert city in [field.name for field in game._form.decision.fields]
    assert re.search(r"building Settlers \d+/40, STUCK: waits for size 2, in \d+ turns", game.view(0))


def test_the_highest_score_wins_and_the_metrics_count_what_is_there(stage):
    game = stage.game
    stage.teach("Pottery", "Masonry", "Alphabet", "Bronze Working")
    stage.put("Phalanx", 0, 0)
    stage.order(stage.city, "Colossus")
    stage.lua("edit.change_gold(find.player(0), 5000)")
    stage.pass_turns()
    stage.order(stage.city, "Colossus", buy=[stage.name(stage.city)])
    stage.pass_turns()
    metrics, result = game.metrics(0), game._result()
    assert (metrics["CER"], metrics["MGR"], metrics["TRP"]) == (1 / 2, 1 / 2, 4 / 87)
    assert metrics["WBR"] == 1 / len(stage.world.rules.great_wonders) and metrics["EGR"] > 0 < metrics["LUR"] < 1
    assert (metrics["civ_score"], metrics["rival_rank"]) == (1 + 4 * 2 + 5, 1)
    assert (result.outcomes, result.scores) == (("win",), (metrics["margin"],))
    assert metrics["margin"] == 14 - stage.realm.census.scores[THEM] > 0
    assert "Bronze Working" in game.explain("phalanx") and "Temple" in game.explain("Ceremonial Burial")


def test_a_nation_that_is_destroyed_loses_at_once(freeciv):
    with games.new("civ", seed=1, map="generated", map_size=1, rivals=2) as game:
        for unit in list(game.realm.world.units):
            game.realm.server.lua(f"edit.unit_kill(find.unit(nil, {unit}), 'killed', find.player(1))")
        game.apply(0, {})
        result, best = game.result(), max(game.realm.census.scores.values())
    assert (result.outcomes, result.scores, result.truncated) == (("loss",), (-best - 3 * 100,), False)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"map": "British Isles", "rivals": 5}, "room for 4"),
        ({"map_size": 4}, "fixed size"),
        ({"start": "war", "map": "france"}, "map of its own"),
    ],
)
def test_settings_that_do_not_fit_the_map_are_refused(given, words):
    with pytest.raises(games.InputError, match=words):
        CivSettings.read(given)


def test_frames_survive_any_split_of_the_stream():
    def frame(number, body):
        return (len(body) + 4).to_bytes(2) + number.to_bytes(2) + body

    packed = zlib.compress(frame(300, b"ab") + frame(15, b""))
    stream = b"\0\4\5\1" + (16385 + 2 + len(packed)).to_bytes(2) + packed
    stream += b"\xff\xff" + (6 + len(packed)).to_bytes(4) + packed + frame(1, b"")
    for size in range(1, len(stream) + 1):
        splitter = Splitter()
        frames = [found for at in range(0, len(stream), size) for found in splitter.feed(stream[at : at + size])]
        assert frames == [(5, b"\1"), *[(300, b"ab"), (15, b"")] * 2, (1, b"")]

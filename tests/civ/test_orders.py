"""Each order has its effect on a real server."""

import re

import pytest

from games import IllegalMove
from games.civ import city_orders, state_orders
from games.civ.unit_orders import standing_order
from tests.civ.stage import THEM


def test_moving_going_and_settling(stage):
    walker, settlers, founder = stage.put("Warriors", 0, 1), stage.put("Settlers", 0, 0), stage.put("Settlers", 0, 3)
    assert stage.moves(walker) == ["NW", "N", "W", "SW", "S"]
    stage.order(walker, "move W")
    assert walker.tile == stage.tile(-1, 1)

    assert "found city" not in stage.options(settlers)
    stage.order(founder, "found city")
    assert stage.world.city_at(stage.tile(0, 3)).id in stage.world.cities

    stage.put("Explorer", -3, -1)
    site = next(label for label in stage.options(settlers) if label.startswith("settle at"))
    stage.order(settlers, site, go_to=f"unit_{walker.id} {stage.xy(-4, 4)}")
    stage.pass_turns(5, until=lambda: walker.tile == stage.tile(-4, 4) and len(stage.world.cities) == 3)
    assert site.split()[-1] in [stage.world.grid.name(city.tile) for city in stage.world.cities.values()]

    stage.pass_turns()
    stage.order(walker, f"go to {stage.xy(0, 0)}")
    stage.pass_turns(5, until=lambda: walker.tile == stage.tile(0, 0))

    check = stage.form("rates").decision
    for text, reason in [("north", "cannot hold"), ("unit_1 3,3", "not yours"), (f"{walker.id} 900,1", "off the map")]:
        with pytest.raises(IllegalMove, match=reason):
            check.checked({"go_to": text})
    for words in ("attack 3,3", "-3,3", "to -3,3", "not 3,3"):
        with pytest.raises(IllegalMove, match="cannot hold"):
            check.checked({"go_to": f"unit_{walker.id} {words}"})
    with pytest.raises(IllegalMove, match="Only Settlers"):
        check.checked({"go_to": f"unit_{walker.id} settle at 3,3"})
    pioneers = stage.put("Settlers", -4, -2)
    with pytest.raises(IllegalMove, match="less than 2 tiles from Town 0 0"):
        check.checked({"go_to": f"unit_{pioneers.id} settle at {stage.xy(-1, 1)}"})
    stage.order("rates", stage.options("rates")[0], go_to=f"unit_{pioneers.id} settle at {stage.xy(-4, -4)}")
    stage.pass_turns(3, until=lambda: stage.world.city_at(stage.tile(-4, -4)))
    for link in (" ", ": ", " to ", " go to ", " -> ", " - ", ", ", " move to ("):
        check.checked({"go_to": f"unit_{walker.id}{link}{stage.xy(-1, 0)}"})


def test_terrain_work(stage):
    stage.shape(-2, 0, "Hills")
    stage.shape(-2, 1, "Forest")
    stage.lua(f"edit.create_extra(find.tile({stage.tile(-1, -1)}), 'Pollution')")
    jobs = {(0, 1): "irrigate", (-1, 0): "build road", (-2, 0): "mine", (-2, 1): "turn into Plains"}
    jobs |= {(-1, -1): "clean pollution", (-1, 1): "turn into Forest"}
    assert "irrigate" not in stage.options(stage.put("Engineers", -4, 3))
    for place, label in jobs.items():
        for _ in range(2):
            stage.order(stage.put("Engineers", *place), label)
    stage.pass_turns(4)
    world, tile = stage.world, stage.tile
    assert world.has(tile(0, 1), "Irrigation") and world.has(tile(-1, 0), "Road") and world.has(tile(-2, 0), "Mine")
    assert [world.terrain(tile(*place)).name for place in [(-2, 1), (-1, 1)]] == ["Plains", "Forest"]
    assert not world.has(tile(-1, -1), "Pollution")

    stage.teach("Railroad")
    stage.order(stage.put("Engineers", -1, 0), "build railroad")
    stage.pass_turns(3, until=lambda: world.has(tile(-1, 0), "Railroad"))


def test_standing_orders_last_and_can_be_replaced(stage):
    scout, guard, watch = stage.put("Explorer", -1, 0), stage.put("Phalanx", 0, 0), stage.put("Warriors", 0, 0)
    workers, seen = stage.put("Workers", 0, 0), len(stage.world.tiles)
    orders = [(scout, "explore"), (guard, "fortify"), (watch, "sentry"), (workers, "work automatically")]
    for unit, label in orders:
        stage.order(unit, label)
    stage.pass_turns(2)
    doing = [standing_order(stage.realm, unit) for unit, _ in orders]
    assert doing == ["exploring", "fortified", "sentry", "working automatically"]
    assert stage.realm.is_doing(guard, "fortified") and len(stage.world.tiles) > seen
    for unit in (guard, watch):
        stage.order(unit, "move S")
        assert unit.tile == stage.tile(0, 1) and not standing_order(stage.realm, unit)
    for place in [(0, 0), (0, 2)]:
        stage.order(stage.put("Warriors", *place), "disband")
    assert len(stage.world.units) == 4


def test_attacking_and_taking_a_city(stage):
    tanks = [stage.put("Armor", -2, 0) for _ in range(3)]
    stage.put("Workers", -2, 1, THEM)
    stage.order(tanks[0], "attack S")
    assert not stage.world.units_at(stage.tile(-2, 1))

    town = stage.build(-3, 0, THEM)
    stage.put("Warriors", -3, 0, THEM)
    assert "take city W" not in stage.options(tanks[1]) and "W" not in stage.moves(tanks[1])
    form = stage.form(*tanks[1:])
    form.carry_out(form.decision.checked({stage.name(tank): "attack W" for tank in tanks[1:]}))
    assert tanks[2].tile == town.tile and not stage.world.foreign_cities and not stage.realm.failures


def test_a_unit_with_moves_to_spare_closes_in_and_strikes(stage):
    tank, slow = stage.put("Armor", 0, 2), stage.put("Catapult", 0, 2)
    stage.put("Explorer", -3, 3)
    stage.put("Warriors", -3, 2, THEM)
    label = f"attack {stage.xy(-3, 2)}"
    assert label not in stage.options(slow)
    assert stage.form(tank).decision.fields[0].notes[label].endswith("about 100% to win")
    stage.order(tank, label)
    stage.put("Warriors", -1, 2, THEM)
    assert re.search(r"; (99|100)% to win", stage.form(slow).decision.fields[0].notes["attack W"])
    assert not stage.world.units_at(stage.tile(-3, 2)) and stage.world.grid.distance(tank.tile, stage.tile(-3, 2)) == 1


def test_a_city_can_change_its_work_and_buy_it_in_one_form(stage):
    stage.order(stage.city, "Coinage")
    stage.pass_turns()
    young = stage.build(-3, 0)
    with pytest.raises(IllegalMove, match="founded this turn"):
        stage.form(stage.city, young).decision.checked({"buy": [stage.name(young)]})
    stage.order(stage.city, "Warriors", buy=[stage.name(stage.city)])
    assert stage.city.bought


def test_the_turns_promised_allow_for_the_shields_that_a_change_loses(stage):
    def note(name):
        return stage.form(stage.city).decision.fields[0].notes[name]

    stage.order(stage.city, "Barracks")
    stage.pass_turns(6)
    stored, promised = stage.city.shields, note("Settlers")
    stage.order(stage.city, "Settlers")
    assert stage.city.shields < stored - 1 and note("Settlers") == promised


def test_a_captured_city_becomes_ours(stage):
    town = stage.build(-3, 0, THEM)
    size = f"say(string.format('%d', find.tile({stage.tile(-3, 0)}):city().size))"
    for _ in range(25):
        stage.pass_turns()
        if int(stage.lua(size)[0]) > 1:
            break
    place = f"find.tile({stage.tile(-3, 0)})"
    stage.lua(
        f"while {place}:num_units() > 0 do for u in {place}:units_iterate() do u:kill('editor', nil) break end end"
    )
    stage.order(stage.put("Armor", -3, 1), "take city N")
    town = stage.world.city_at(stage.tile(-3, 0))
    assert town.id in stage.world.cities and stage.game.metrics(0)["cities"] == 2


def test_zones_of_control_remove_moves(stage):
    walker = stage.put("Warriors", -3, 0)
    stage.put("Warriors", -3, -1, THEM)
    assert stage.moves(walker) == ["SW", "S", "SE"]


def test_ships_carry_units_across(stage):
    ship, first, second = stage.put("Galleon", 0, 0), stage.put("Legion", 0, 0), stage.put("Legion", 0, 1)
    stage.order(first, "board ship")
    stage.order(ship, "move E")
    assert first.tile == ship.tile == stage.tile(1, 0)
    stage.order(second, "move NE")
    assert second.carried
    stage.pass_turns()
    stage.order(ship, "wait", go_to=f"unit_{ship.id}: ({stage.xy(3, 0)})")
    assert second.tile % stage.world.grid.width == stage.tile(2, 0) % stage.world.grid.width
    stage.pass_turns()
    assert stage.name(first) in [field.name for field in stage.game._form.decision.fields]
    stage.order(first, "move E")
    assert not first.carried and not stage.world.terrain(first.tile).ocean
    origin = ship.tile
    stage.order(ship, "explore")
    assert ship.tile != origin


def test_orders_for_cargo_fail_once_its_ship_has_sailed_off_with_it(stage):
    ship, walker, marines = stage.put("Galleon", 0, 0), stage.put("Legion", 0, 0), stage.put("Marines", 0, 0)
    stage.put("Warriors", -1, 1, THEM)
    for unit in (walker, marines):
        stage.order(unit, "board ship")
    form = stage.form(ship, walker, marines)
    orders = {stage.name(ship): "move E", stage.name(walker): "move W", stage.name(marines): "attack SW"}
    form.carry_out(form.decision.checked(orders))
    assert walker.tile == marines.tile == stage.tile(1, 0)
    assert [line.partition("failed: ")[2] for line in stage.realm.failures] == [
        "its ship had already carried it elsewhere.",
        "that is no longer possible.",
    ]


def test_aircraft_stand_sentry_only_in_a_city(stage):
    for kind in ("Helicopter", "Fighter"):
        stage.order(stage.put(kind, 0, 0), "sentry")
        assert "sentry" not in stage.options(stage.put(kind, -1, 0))


def test_a_unit_that_has_explored_its_island_can_explore_another(stage):
    for x, y in [(3, -1), (4, -1), (5, -1), (5, 0), (5, 1), (4, 1), (3, 1), (4, 0)]:
        stage.shape(x, y, "Ocean")
    scout = stage.put("Explorer", 3, 0)
    form = stage.form(scout)
    form.carry_out(form.decision.checked({stage.name(scout): "explore"}))
    assert "left to explore" in stage.realm.failures[0] and "explore" not in stage.options(scout)
    stage.lua(f"find.unit(nil, {scout.id}):teleport(find.tile({stage.tile(-3, 0)}))")
    stage.order(scout, "explore")


def test_production_and_buying(stage):
    world, city, inland = stage.world, stage.city, stage.build(-3, 0)
    assert "Phalanx" not in stage.options(city)
    stage.teach("Bronze Working", "Map Making", "Feudalism")
    assert {"Pikemen", "Trireme", "Lighthouse"} <= set(stage.options(city))
    assert not {"Warriors", "Phalanx", "Trireme"} & set(stage.options(inland)[1:])
    stage.order(city, "Barracks")
    stage.lua("edit.change_gold(find.player(0), 500)")
    stage.pass_turns()
    gold, price = world.me.gold, city.price
    stage.order(city, "Barracks", buy=[stage.name(city)])
    assert world.me.gold == gold - price < gold
    stage.pass_turns()
    assert "Barracks" in stage.game.snapshot(0)["cities"][stage.name(city)]["buildings"]
    assert "Barracks" not in stage.options(city)


def test_what_is_offered_for_production_is_what_the_server_accepts(stage):
    world, cities = stage.world, [stage.city, stage.build(-3, 0)]
    everything = [(6, unit) for unit in world.rules.units.values()] + [(3, b) for b in world.rules.buildings.values()]
    for count in (25, 55, 87):
        by_depth = sorted(world.rules.techs, key=lambda tech: len(state_orders._path(world, tech)))
        stage.teach(*[world.rules.techs[tech].name for tech in by_depth[:count] if not world.knows(tech)])
        stage.pass_turns()
        for city in cities:
            offered, accepted = {item.name for _, item in city_orders.buildable(stage.realm, city)}, set()
            for kind, item in everything:
                stage.realm.client.request("produce", city=city.id, kind=kind, id=item.id)
                accepted |= {item.name} if city_orders.product(world, city) is item else set()
            assert offered == accepted - set(city_orders.UNUSABLE)


def test_research_taxes_and_government(stage):
    world = stage.world

    def known(key):
        return stage.game.snapshot(0)[key]

    notes = stage.form("research").decision.fields[0].notes
    stage.order("research", "Pottery")
    assert known("research") == "Pottery" and notes["Pottery"].startswith(f"{world.research.cost} bulbs;")
    assert notes["Monarchy"].startswith(f"{28 + 28 + 51 + 111} bulbs for 4 advances")
    stage.order("research", "Monarchy")
    assert known("goal") == "Monarchy" and known("research") in ("Alphabet", "Ceremonial Burial")
    stage.order("rates", "tax 30 lux 20 sci 50")
    assert known("rates") == [30, 20, 50]
    assert stage.form("government").decision is None

    stage.teach("Monarchy", "The Republic", "Communism", "Democracy")
    for name in ("Monarchy", "Republic", "Communism", "Democracy", "Despotism"):
        stage.order("government", name)
        foretold = known("revolution")
        assert foretold or known("government") != "Anarchy"
        stage.pass_turns(7, until=lambda name=name: known("government") == name)
        assert foretold in (None, [name, world.turn]) and not known("revolution")
        highest = max(int(label.split()[-1]) for label in stage.options("rates"))
        for science in (highest, highest + 10):
            stage.realm.client.request("rates", tax=max(0, 100 - science), luxury=0, science=science)
        assert world.me.science == highest


def test_treaties(stage):
    world = stage.world
    stage.put("Musketeers", 0, 0)
    stage.put("Warriors", -1, 0, THEM)
    stage.pass_turns()
    assert "rival_1" in [field.name for field in stage.game._form.decision.fields]
    stage.order("rival_1", "accept the offer")
    assert world.relation(THEM) == "cease-fire" and "cease-fire (turns left: 16)" in stage.game.view(0)

    form = stage.form("rival_1")
    form.carry_out(form.decision.checked({"rival_1": "propose alliance"}))
    (failure,) = stage.realm.failures
    assert re.fullmatch(r'rival_1: "propose alliance" failed: they refused, saying "[^"]*alliance yet".', failure)
    assert not world.meetings and "propose peace" not in stage.options("rival_1")

    stage.order("rival_1", "declare war")
    assert world.relation(THEM) == "war"


def test_a_proposal_can_be_accepted(stage):
    stage.put("Warriors", -1, 0, THEM)
    stage.order("rival_1", "propose cease-fire")
    assert stage.world.relation(THEM) == "cease-fire"


def test_envoys_caravans_and_upgrades(stage):
    world = stage.world
    stage.order(stage.put("Settlers", 0, 0), "join city")
    assert stage.city.size == 2
    stage.teach("Bronze Working", "Feudalism")
    stage.lua("edit.change_gold(find.player(0), 500)")
    stage.order(veteran := stage.put("Warriors", 0, 0), "upgrade")
    assert world.type_of(veteran).name == "Pikemen"
    stage.order(stage.city, "Colossus")
    stage.order(stage.put("Caravan", 0, 0), "help build wonder")
    assert stage.city.shields >= 50
    stage.build(-3, 0, THEM)
    stage.order(stage.put("Diplomat", -3, 1), "open embassy N")
    assert world.me.embassies >> THEM & 1
    stage.teach("Pottery", owner=THEM)
    stage.order(stage.put("Diplomat", -3, 1), "steal technology N")
    assert len(world.units) == 1


def test_an_order_that_the_server_ignores_is_reported_in_the_next_view(stage):
    workers = stage.put("Workers", 0, 1)
    stage.put("Warriors", 0, 0)
    stage.game._form = stage.form(workers)
    stage.shape(0, 1, "Mountains")
    stage.game.apply(0, {stage.name(workers): "irrigate"})
    failure = f'{stage.name(workers)}: "irrigate" failed: the server ignored it.'
    assert failure in stage.game.view(0) and f"Turn 1: {failure}" in stage.game.log(0)

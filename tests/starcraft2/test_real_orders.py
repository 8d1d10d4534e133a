"""burnysc2 against the protocol test double: what each of the 72 actions sends, and why it is refused."""

import math

import pytest

pytest.importorskip("sc2")

from s2clientprotocol import error_pb2, raw_pb2

import games
from games.starcraft2.actions import ACTIONS, ATTACK, BOOSTED, EMPTY, ORDER_FOR, RETREAT, SCOUTS
from games.starcraft2.figures import ITEMS, STRUCTURES, UNITS, UPGRADES
from tests.starcraft2 import double_data as ids
from tests.starcraft2.double import installed
from tests.starcraft2.double_world import ENEMY, at

EVERY_BUILDING = [name for name in STRUCTURES if name not in ("Nexus", "Assimilator")]
MADE = [name for name in ITEMS if name != "Archon"]


class Match:
    def __init__(self, game, world):
        self.game, self.world = game, world

    def stage(self, *names, minerals=2000, gas=2000):
        self.world.reset(*names, minerals=minerals, gas=gas)
        self.wait()

    def wait(self, ticks=1):
        for _ in range(ticks):
            self.game.engine.tick()

    def order(self, label):
        """The refusal's reason, and what reached the game."""
        self.world.commands.clear()
        self.world.observed.clear()
        refused = self.game.engine.order(0, ACTIONS[label])
        # The host steps the game after it has accepted an order, and must not meet a scene that is half set.
        assert refused or self.world.observed.wait(60)
        return refused and refused.reason, list(self.world.commands)

    def report(self):
        self.wait()
        return self.game.engine.report(0)


@pytest.fixture(scope="module", params=["invented", "recorded"])
def match(request, tmp_path_factory):
    if request.param == "recorded" and not ids.RECORDED.exists():
        pytest.skip("The recorded game data is not here.")
    setting = getattr(ids, request.param)()
    with (
        pytest.MonkeyPatch.context() as patch,
        installed(tmp_path_factory.mktemp("sc2"), setting, patch) as double,
        games.new("starcraft2", engine="sc2") as game,
    ):
        yield Match(game, double.world)


def test_the_cases_below_cover_all_72_actions():
    covered = {ORDER_FOR[name] for name in (*MADE, "Archon")} | {ATTACK, RETREAT, EMPTY}
    covered |= {f"SCOUTING {name.upper()}" for name in SCOUTS} | {f"CHRONOBOOST {name.upper()}" for name in BOOSTED}
    assert covered == set(ACTIONS)
    assert len(covered) == 72


@pytest.mark.parametrize("name", MADE)
def test_making_sends_its_ability_to_its_maker_or_says_what_is_missing(match, name):
    item, label = ITEMS[name], ORDER_FOR[name]
    levels = [need for need in item.needs if need in UPGRADES]
    match.stage(*EVERY_BUILDING, *levels)
    reason, (command,) = match.order(label)
    assert (reason, command.ability, command.units) == (None, ids.ABILITY[name], [item.maker])
    assert command.target == "VespeneGeyser" if name == "Assimilator" else bool(command.target) == (name in STRUCTURES)
    assert len(match.report()["making"][name]) == 1
    if name in UPGRADES:
        assert match.order(label) == ("already being researched", [])
        match.stage(*EVERY_BUILDING, *levels, name)
        assert match.order(label) == ("already researched", [])
    for need in {item.maker, *item.needs} - {"Nexus", "Probe"}:
        match.stage(*(other for other in (*EVERY_BUILDING, *levels) if other != need), *["Nexus"] * (need == "Pylon"))
        assert match.order(label) == (f"needs {need}", [])
    match.stage(*EVERY_BUILDING, *levels, minerals=0)
    reason, sent = match.order(label)
    assert reason.startswith("not enough minerals") and not sent


@pytest.mark.parametrize("name", ids.WARP_IN)
def test_gateways_become_warp_gates_and_warp_in_near_a_pylon(match, name):
    match.stage(*EVERY_BUILDING, "WarpGateResearch")
    match.wait()
    reason, (command,) = match.order(ORDER_FOR[name])
    assert (reason, command.ability, command.units) == (None, ids.WARP_IN[name], ["WarpGate"])
    assert math.dist(command.target, at(match.world.own("Pylon")[0])) < 6.5
    assert match.order(ORDER_FOR[name]) == ("every Gateway is busy", [])
    match.wait(6)
    assert match.report()["units"][name] == 1


def test_gas_supply_queues_and_the_one_mothership_limit_orders(match):
    match.stage(*EVERY_BUILDING, gas=0)
    assert match.order("TRAIN STALKER") == ("not enough gas (0 of 50)", [])
    assert [match.order("TRAIN PROBE")[0] for _ in range(6)] == [None] * 5 + ["every Nexus is busy"]
    match.stage()
    assert [match.order("TRAIN PROBE")[0] for _ in range(4)] == [None] * 3 + ["not enough supply (15/15 used)"]
    match.stage(*EVERY_BUILDING, "Pylon", "Mothership")
    assert match.order("TRAIN MOTHERSHIP") == ("only one Mothership is allowed", [])


def test_orders_in_a_row_use_different_probes_and_places_and_get_built(match):
    match.stage()
    labels = ["BUILD PYLON"] * 3 + ["BUILD ASSIMILATOR"] * 2 + ["BUILD NEXUS"]
    assert [match.order(label)[0] for label in labels[:5]] == [None] * 5
    assert match.order("BUILD ASSIMILATOR") == ("there is no free geyser beside a Nexus", [])
    assert match.order("BUILD GATEWAY") == ("Pylon is not finished", [])
    assert match.order("BUILD NEXUS")[0] is None
    match.wait(45)
    report = match.report()
    assert report["structures"] == {"Pylon": 3, "Assimilator": 2, "Nexus": 1}
    assert list(report["making"]) == ["Nexus"]
    assert len({at(unit) for unit in match.world.own("Pylon", "Assimilator", "Nexus")}) == 7
    assert [base["nexus"] for base in report["bases"]].count(True) == 1


def test_two_templar_merge(match):
    match.stage("HighTemplar")
    assert match.order("MORPH ARCHON") == ("needs two HighTemplar or DarkTemplar at home", [])
    match.stage("HighTemplar", "DarkTemplar", "Zealot")
    assert match.order("MORPH ARCHON") == (None, [(ids.MERGE, ["DarkTemplar", "HighTemplar"], None)])
    assert match.report()["units"] == {"Probe": 12, "Zealot": 1, "Archon": 1}


@pytest.mark.parametrize("name", SCOUTS)
def test_one_scout_tours_the_enemy_bases(match, name):
    label = f"SCOUTING {name.upper()}"
    match.stage()
    for probe in match.world.own("Probe"):
        match.world.kill(probe)
    match.wait()
    assert match.order(label) == (f"no {name} is at home", [])
    match.stage(*SCOUTS, *SCOUTS)
    reason, sent = match.order(label)
    assert reason is None
    assert [(command.ability, command.units) for command in sent] == [(ids.MOVE, [name])] * 4
    assert math.dist(sent[1].target, match.world.enemy_start) < 6
    assert match.order(label) == (f"your {name} is already scouting", [])


@pytest.mark.parametrize("name", BOOSTED)
def test_chrono_boost_goes_from_a_nexus_to_a_busy_building(match, name):
    label = f"CHRONOBOOST {name.upper()}"
    if name != "Nexus":
        match.stage()
        assert match.order(label) == (f"needs a finished {name}", [])
    match.stage(*EVERY_BUILDING)
    assert match.order(label) == (f"no {name} is at work without a boost", [])
    match.order(next(ORDER_FOR[item.name] for item in ITEMS.values() if item.maker == name))
    assert match.order(label) == (None, [(ids.CHRONO, ["Nexus"], name)])
    assert match.order(label) == ("no Nexus has 50 energy", [])


def test_the_army_attacks_and_retreats_only_when_told(match):
    match.stage("Observer")
    assert match.order(ATTACK) == ("no fighting unit is at home", [])
    assert match.order(RETREAT) == ("no army is attacking", [])
    match.stage("Zealot", "Stalker")
    match.wait(20)
    assert all(math.dist(at(unit), match.world.setting.start) < 16 for unit in match.world.own())
    reason, (command,) = match.order(ATTACK)
    assert (reason, command.ability, command.units) == (None, ids.ATTACK, ["Stalker", "Zealot"])
    assert math.dist(command.target, match.world.enemy_start) < 2
    match.world.add("Adept", match.world.setting.start)
    match.wait(8)
    assert [(force["mission"], list(force["units"])) for force in match.report()["forces"]] == [
        ("home", ["Adept"]),
        ("attack", ["Zealot", "Stalker"]),
    ]
    reason, sent = match.order(RETREAT)
    assert (reason, [(c.ability, c.units) for c in sent]) == (None, [(ids.MOVE, ["Zealot"]), (ids.MOVE, ["Stalker"])])
    match.wait(12)
    assert [force["mission"] for force in match.report()["forces"]] == ["home"]


def test_the_empty_action_sends_nothing(match):
    match.stage()
    assert match.order(EMPTY) == (None, [])


def test_the_games_own_refusal_is_passed_on(match):
    match.stage()
    match.world.veto = error_pb2.QueueIsFull
    assert match.order("TRAIN PROBE")[0] == "the game refused it (QueueIsFull)"


def test_defenders_meet_intruders_and_cast_their_spells(match):
    match.stage(*ids.SPELLS, "Zealot")
    world = match.world
    x, y = at(world.own("Zealot")[0])
    world.own("Stalker")[0].shield = 0
    world.add("Immortal", (x, y + 8), ENEMY)
    hidden = world.add("DarkTemplar", (x, y - 8), ENEMY)
    hidden.cloak, hidden.display_type = raw_pb2.Cloaked, raw_pb2.Hidden
    report = match.report()
    assert report["enemy"]["in_sight"] == {"Immortal": 1}
    assert report["enemy"]["cloaked"] and report["bases"][0]["attacked"]
    match.wait(4)
    sent = {(command.ability, unit) for command in world.commands for unit in command.units}
    assert sent >= {(ids.ATTACK, "Zealot"), *((spell, name) for name, spell in ids.SPELLS.items())}
    assert "Immortal" not in match.report()["enemy"]["units"]


def test_warp_ins_arrive_at_an_attacking_prism(match):
    match.stage(*EVERY_BUILDING, "WarpGateResearch", "Zealot", "WarpPrism")
    match.order(ATTACK)
    prism, (x, y) = match.world.own("WarpPrism")[0], match.world.enemy_start
    prism.pos.x, prism.pos.y = x, y + 10
    match.wait(3)
    assert math.dist(match.order("TRAIN ZEALOT")[1][0].target, at(prism)) < 5


def test_every_unit_is_reported_by_our_name(match):
    match.stage(*UNITS)
    assert set(match.report()["units"]) == set(UNITS)

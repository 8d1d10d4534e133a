"""The retail game has ids that burnysc2 lacks. Here the protocol test double sends one of every kind."""

import pytest

pytest.importorskip("sc2")

from s2clientprotocol import raw_pb2

import games
from tests.starcraft2 import double_data as ids
from tests.starcraft2.double import installed
from tests.starcraft2.double_world import ENEMY, OWN, World

GATHER_GAS, NEW = 4135, 60_000


@pytest.mark.parametrize("described", [True, False], ids=["in the game's data", "nowhere described"])
def test_a_match_goes_on_among_unknown_ids(tmp_path, monkeypatch, described):
    setting, observe = ids.invented(), World.observation
    if described:
        setting.data.abilities.add(ability_id=GATHER_GAS, remaps_to_ability_id=ids.GATHER, available=True)
        setting.data.units.add(unit_id=NEW, name="Novelty", available=True, food_required=2)
        setting.data.upgrades.add(upgrade_id=NEW, name="NewUpgrade")

    def with_unknown_ids(world):
        response = observe(world)
        raw = response.observation.raw_data
        probe = next(unit for unit in raw.units if unit.unit_type == ids.NUMBER["Probe"])
        probe.orders.add(ability_id=GATHER_GAS, target_unit_tag=setting.neutral[8].tag)
        probe.buff_ids.append(NEW)
        for alliance in (OWN, ENEMY):
            seen = {"display_type": raw_pb2.Visible, "cloak": raw_pb2.NotCloaked, "build_progress": 1}
            raw.units.add(tag=NEW + alliance, unit_type=NEW, alliance=alliance, pos=probe.pos, **seen)
        raw.player.upgrade_ids.append(NEW)
        raw.effects.add(effect_id=NEW)
        return response

    monkeypatch.setattr(World, "observation", with_unknown_ids)
    with installed(tmp_path, setting, monkeypatch) as double, games.new("starcraft2", engine="sc2") as game:
        game.apply(0, ["TRAIN PROBE"])
        assert [command.ability for command in double.world.commands] == [ids.ABILITY["Probe"]]
        assert game.pending()
        assert ("Novelty" if described else "Unknown") in game.view(0)


def test_an_unknown_ability_is_still_the_general_one_that_the_game_says_it_is():
    from sc2.ids.ability_id import AbilityId

    from games.starcraft2.real.unknown_ids import TolerantGameData

    data = ids.invented().data
    data.abilities.add(ability_id=GATHER_GAS, remaps_to_ability_id=ids.GATHER)
    assert TolerantGameData(data).abilities[GATHER_GAS].id == AbilityId.HARVEST_GATHER

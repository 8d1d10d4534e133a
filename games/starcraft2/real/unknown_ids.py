"""Each patch of the game may bring ids that burnysc2 has not heard of, and it raises an error on most of them."""

from collections.abc import Callable
from typing import Any, TypeVar

import sc2.client
from s2clientprotocol import data_pb2, sc2api_pb2
from sc2.game_data import AbilityData, GameData, UnitTypeData, UpgradeData
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

T = TypeVar("T")
_UNKNOWN = "Unknown"


class _ById(dict[int, T]):
    def __init__(self, known: dict[int, T], otherwise: Callable[[int], T]) -> None:
        super().__init__(known)
        self._otherwise = otherwise

    def __missing__(self, number: int) -> T:
        return self._otherwise(number)


class TolerantGameData(GameData):
    """What burnysc2 leaves out is looked up in the game's own data, and failing that is blank."""

    def __init__(self, data: sc2api_pb2.ResponseData) -> None:
        super().__init__(data)
        abilities = _ById({a.ability_id: a for a in data.abilities}, lambda n: data_pb2.AbilityData(ability_id=n))
        units = _ById({u.unit_id: u for u in data.units}, lambda n: data_pb2.UnitTypeData(unit_id=n, name=_UNKNOWN))
        self.abilities = _ById(self.abilities, lambda n: AbilityData(self, abilities[n]))
        self.units = _ById(self.units, lambda n: UnitTypeData(self, units[n]))
        self.upgrades = _ById(self.upgrades, lambda n: UpgradeData(self, data_pb2.UpgradeData(name=_UNKNOWN)))


def tolerate() -> None:
    """This changes burnysc2 for the whole process, so only the host calls it."""
    vars(sc2.client)["GameData"] = TolerantGameData
    kinds: list[Any] = [UnitTypeId, UpgradeId, EffectId]
    for kind in kinds:  # As burnysc2 itself does for abilities and buffs.
        kind._missing_ = classmethod(lambda ids, number: ids(0))

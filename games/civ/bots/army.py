"""Orders for soldiers: strike at good odds, keep a guard in each city, and gather where the danger is."""

import re

from games.civ.bots.outlook import ATTACKERS, REPUBLICS, City, Outlook, first_of
from games.forms import OneOf

_LEAST_ODDS = 60
_SURE_ODDS = 85


class Army:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self._posts = {city["tile"]: city for city in outlook.cities.values()}
        self._garrisons = {tile: outlook.soldiers_in(city) for tile, city in self._posts.items()}
        self._struck: set[int] = set()
        self.marches: dict[str, int] = {}

    def order(self, field: OneOf) -> str | None:
        outlook, unit = self._outlook, self._outlook.units[field.name]
        if strike := self._strike(field):
            return strike
        if unit["orders"] and unit["orders"] != "fortified":
            return None
        if self.is_spare(field.name):
            self._garrisons[unit["tile"]].remove(field.name)
            return first_of(["disband"], field.options)
        self.redeploy(field.name)
        # In a city a unit that waits defends as well as one that is fortified, and is asked again next turn.
        watchful = outlook.can.attention and unit["tile"] in self._posts
        return None if watchful else first_of(["fortify"], field.options)

    def is_spare(self, key: str) -> bool:
        """In a Republic at peace, a second guard only costs shields."""
        outlook = self._outlook
        garrison = self._garrisons.get(outlook.units[key]["tile"], [])
        at_peace = not outlook.foes and not outlook.enemy_cities
        return outlook.government in REPUBLICS and at_peace and key in garrison[1:]

    def redeploy(self, key: str) -> None:
        outlook, unit = self._outlook, self._outlook.units[key]
        here = self._posts.get(unit["tile"])
        garrison = self._garrisons.get(unit["tile"], [])
        if (
            here
            and key in garrison
            and len(garrison) == 1
            and (outlook.danger(here) > 0.3 or not outlook.can.attention)
        ):
            return

        def need(city: City) -> float:
            others = len([other for other in self._garrisons[city["tile"]] if other != key])
            away = outlook.grid.distance(unit["tile"], city["tile"])
            return (outlook.danger(city) + 0.3 * (not others)) / (1 + others / 2) / (1 + away / 8) - 0.15 * (away > 0)

        if self._posts and (post := max(self._posts.values(), key=need)) is not here:
            self._garrisons[post["tile"]].append(key)
            if key in garrison:
                garrison.remove(key)
            self.marches[key] = post["tile"]

    def _strike(self, field: OneOf) -> str | None:
        unit = self._outlook.units[field.name]
        alone = self._garrisons.get(unit["tile"]) == [field.name]
        worths = {}
        for label, note in (field.notes or {}).items():
            if not label.startswith(("attack", "take city")):
                continue
            target, leaves = self._target(unit["tile"], label), "," in label or label.startswith("take")
            odds = int(found[1]) if (found := re.search(r"(\d+)% to win", note)) else 100 * ("undefended" in note)
            prizes = 1 + note.partition(";")[0].count(",")
            least = _SURE_ODDS if leaves or unit["type"] not in ATTACKERS else _LEAST_ODDS
            if odds >= least - 15 * (prizes - 1) and target not in self._struck and not (leaves and alone):
                worths[label, target] = odds * (prizes + any(name in note for name in ATTACKERS)) - 20 * leaves
        if not worths:
            return None
        label, target = max(worths, key=worths.__getitem__)
        self._struck.add(target)
        return label

    def _target(self, tile: int, label: str) -> int:
        grid, place = self._outlook.grid, label.split()[-1]
        if "," in place:
            x, y = map(int, place.split(","))
            return y * grid.width + x
        return next(other for other, way in grid.around(tile).items() if way == place)

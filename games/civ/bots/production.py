"""What cities build and buy: whatever promises the most points for its shields before the game ends."""

import re
from collections import Counter
from collections.abc import Mapping

from games.civ.bots.outlook import ATTACKERS, DEFENDERS, REPUBLICS, WORKERS, City, Outlook, first_of
from games.civ.bots.settling import Sites
from games.civ.city_orders import COINAGE, food_to_grow
from games.forms import OneOf

_SETTLERS = "Settlers"
_PER_SHIELD_OF_COINAGE = 0.012
_LONG_GAME = 35
"""With more turns left than this, barbarians and wars are to be expected."""


class Production:
    def __init__(self, outlook: Outlook, sites: Sites, costs: Mapping[str, int], wonders: set[str]) -> None:
        """`costs` are in shields, for all that the player has been told of."""
        self._outlook, self._sites, self._costs, self._wonders = outlook, sites, costs, wonders
        self._chosen = {key: city["building"][0] for key, city in outlook.cities.items()}

    def choose(self, field: OneOf) -> str:
        city = self._outlook.cities[field.name]
        best = [first_of(kind, field.options) for kind in (DEFENDERS, ATTACKERS, WORKERS, ["Warriors"])]
        options = [name for name in field.options if name in best or name not in (*DEFENDERS, *ATTACKERS, *WORKERS)]
        del self._chosen[field.name]
        self._chosen[field.name] = choice = max(options, key=lambda name: self._appeal(city, name))
        return choice

    def regrets(self, key: str) -> bool:
        """Whether what the city is building has lost its point."""
        name = self._chosen.pop(key)
        appeal = self._appeal(self._outlook.cities[key], name)
        self._chosen[key] = name
        return appeal < _PER_SHIELD_OF_COINAGE * 0.7

    def purchases(self, offered: Mapping[str, str]) -> tuple[str, ...]:
        outlook = self._outlook
        gold = outlook.known["gold"] + min(outlook.left, 4) * min(0, outlook.known["income"])
        deals = []
        for key in offered:
            city, name = outlook.cities[key], self._chosen.pop(key)
            if name != COINAGE and (price := self._price(city, name)):
                turns = self._turns(city, name, 0)
                gain = self._points(city, name, self._turns(city, name, self._costs[name])) - self._points(
                    city, name, turns
                )
                gain += 0.03 * (price / 3) * (outlook.left > turns > 1)  # The city is free for its next work.
                if turns > 1 and gain > (0.008 if outlook.left > 3 else 0) * price:
                    deals.append((gain / price, price, key))
            self._chosen[key] = name
        bought = []
        for _, price, key in sorted(deals, reverse=True):
            if price <= gold:
                gold -= price
                bought.append(key)
        return tuple(bought)

    def _kind(self, name: str) -> str:
        units = (_SETTLERS, *DEFENDERS, *ATTACKERS, *WORKERS)
        return "unit" if name in units else "wonder" if name in self._wonders else "building"

    def _stock(self, city: City, name: str) -> int:
        """Shields left from something just finished are few, so they are taken to be halved like any others."""
        return int(city["shields"] // (1 if self._kind(name) == self._kind(city["building"][0]) else 2))

    def _price(self, city: City, name: str) -> int:
        stock, kind = self._stock(city, name), self._kind(name)
        missing = max(0, self._costs[name] - stock)
        price = 4 * missing if kind == "wonder" else 2 * missing + (missing**2 // 20 if kind == "unit" else 0)
        return price if stock else 2 * price

    def _turns(self, city: City, name: str, bought: int) -> int:
        food, shields, _ = city["surplus"]
        missing = self._costs[name] - self._stock(city, name) - bought
        turns = -(-missing // shields) if shields > 0 else 99 * (missing > 0)
        if name == _SETTLERS and city["size"] == 1:
            turns = max(turns, -((city["food"] - food_to_grow(1)) // food) if food > 0 else 99)
        return int(max(1, turns))

    def _appeal(self, city: City, name: str) -> float:
        """Points for each shield still to be spent."""
        outlook = self._outlook
        if name == COINAGE:
            return _PER_SHIELD_OF_COINAGE * (1 if outlook.left > 6 and outlook.known["gold"] < 150 else 0.5)
        purse = outlook.known["gold"] + max(0, outlook.known["income"]) * min(outlook.left, 10)
        share = 1 if outlook.danger(city) >= 1 or name in self._wonders else 0.35
        turns = self._turns(city, name, int(purse * share / (5 if name in self._wonders else 2.5)))
        spent = max(self._costs[name] - self._stock(city, name), self._costs[name] / 4)
        if name == _SETTLERS:  # Shields pile up unused while the city is too small.
            spent = max(spent, turns * city["surplus"][1] / 2)
        return self._points(city, name, turns) / spent

    def _points(self, city: City, name: str, turns: int) -> float:
        """A guess at what it adds to the final score, if it is ready in so many turns."""
        outlook, planned = self._outlook, Counter(self._chosen.values())
        if (left := outlook.left - turns) < 0:
            return 0
        if name in self._wonders:
            return 0 if planned[name] or turns > 30 else 5.5 - turns / 15
        if name in DEFENDERS or name in ATTACKERS or name == "City Walls":
            return 0.1 * (name != "City Walls") + self._protection(city, name, turns) * (left > 0)
        if name == _SETTLERS:
            wanted = left > 1 and outlook.count(_SETTLERS) + planned[_SETTLERS] < self._sites.room + (left > 25) * 2
            return (0.5 + left / 7) * wanted / (1 + outlook.danger(city) ** 2)
        if name in WORKERS:
            lacking = outlook.count(*WORKERS) + sum(planned[kind] for kind in WORKERS) < len(outlook.cities) // 2
            return 0.1 + min(left, 30) / 20 * lacking
        return self._building_points(city, name, min(left, 40))

    def _protection(self, city: City, name: str, turns: int) -> float:
        outlook = self._outlook
        danger, soldiers = outlook.danger(city), [outlook.units[key]["type"] for key in outlook.soldiers_in(city)]
        guards = sum(0.4 if kind == "Warriors" else 1 if kind in DEFENDERS else 0.5 for kind in soldiers)
        guards *= 3 if "City Walls" in city["buildings"] else 1
        stake = (city["size"] + 3) * min(1, danger) / (1 + turns / 6)
        if name == "City Walls":
            return float(1.6 * stake * min(1, danger / 1.5) * bool(soldiers))
        if name in ATTACKERS:
            at_war = bool(outlook.enemy_cities) and outlook.count(*ATTACKERS) < 2 + len(outlook.foes)
            return float(2.5 * at_war * (outlook.left - turns > 4))
        lasting = not outlook.can.foresight or (outlook.left > _LONG_GAME and outlook.known["turn"] > 40)
        calms = outlook.government not in REPUBLICS and city["mood"][2] and len(soldiers) < 3
        return float(stake * max(0, 1 - guards / (1 + danger)) + 2 * (lasting and not soldiers) + calms)

    def _building_points(self, city: City, name: str, left: int) -> float:
        outlook, size, (food, _, trade) = self._outlook, city["size"], city["surplus"]
        entertainers = city["mood"][2]
        if outlook.government in REPUBLICS and size >= 3 and left >= 2:
            # Each of these lets a celebrating city grow a little further.
            fed, calm = food > 0 or entertainers > 0, "Temple" in city["buildings"]
            room = size < 8 or "Aqueduct" in city["buildings"]
            points = {
                "Temple": 2.2 * fed * room,
                "Marketplace": 2.0 * (fed and calm and room and size >= 5),
                "Colosseum": 2.0 * (fed and calm and room and size >= 7),
                "Aqueduct": 3.0 * (food > 1 and size >= 7),
                "Harbour": 1.5 * (food < 2 and room),
            }
            if points.get(name):
                return float(points[name] * min(1, left / 4))
        per_turn = {
            "Temple": 0.08 * (entertainers > 0 or size > 4),
            "Granary": max(0, food) / (16 * (size + 2)) * (left > 8),
            "Library": trade / 110,
            "Marketplace": trade / 250,
            "Aqueduct": food / 70 * (size >= 7),
            "Sewer System": food / 90 * (size >= 11),
            "Harbour": 0.04 * (size > 3),
            "Colosseum": 0.04 * entertainers,
            "Cathedral": 0.05 * entertainers,
            "University": trade / 130,
        }
        return float(per_turn.get(name, 0) * left)


def catalogue_in(view: str) -> list[tuple[str, int, bool]]:
    """Each thing's name and cost, and whether it is a wonder."""
    found = re.findall(r"^([^:\n]+): (\d+) shields, (great wonder)?", view, re.MULTILINE)
    return [(name, int(cost), bool(wonder)) for name, cost, wonder in found]

"""Research, rates, government and treaties."""

import re

from games.civ.bots.outlook import REPUBLICS, City, Outlook, first_of
from games.civ.state_orders import HIGHEST_RATE, rates_label
from games.civ.treaties import ACCEPT
from games.forms import OneOf

_USEFUL = (
    *("Alphabet", "Bronze Working", "Ceremonial Burial", "Code of Laws", "Monarchy", "Mysticism", "Currency"),
    *("Writing", "Literacy", "The Republic", "Pottery", "Construction", "Seafaring", "Feudalism", "Monotheism"),
    *("University", "Sanitation", "Gunpowder", "Railroad", "Conscription"),
)
_DEAREST_ADVANCE = 150
"""Bulbs. Past that, trade earns more points as gold that buys Settlers and buildings."""
_TRADE_PER_POINT = 60


def research(outlook: Outlook, field: OneOf) -> str:
    bulbs = {name: int(note.split()[0]) for name, note in (field.notes or {}).items()}
    rate = max(4, 0.7 * sum(city["surplus"][2] for city in outlook.cities.values()))
    for name, turns_to_pay in (("Monarchy", 20), ("The Republic", 12)):
        if name in bulbs and bulbs[name] / rate + turns_to_pay < outlook.left:
            return name
    # Every advance scores the same.
    return min(bulbs, key=lambda name: bulbs[name] * (0.7 if name in _USEFUL and outlook.left > 8 else 1))


def government(outlook: Outlook) -> str:
    known, sizes = outlook.known["techs"], [city["size"] for city in outlook.cities.values()]
    besieged = sum(map(outlook.danger, outlook.cities.values())) > 3
    if "The Republic" in known and outlook.left > 8 and sum(size > 2 for size in sizes) > 2 and not besieged:
        return "Republic"
    despotic = outlook.government == "Despotism"
    return "Monarchy" if despotic and "Monarchy" in known and outlook.left > 14 else outlook.government


def rates(outlook: Outlook) -> str:
    known = outlook.known
    highest, trade = HIGHEST_RATE[known["government"]], sum(city["surplus"][2] for city in outlook.cities.values())
    luxury = _luxury(outlook, highest, trade) if known["government"] in REPUBLICS else 0
    have, need, _ = known["bulbs"]
    in_reach = need - have <= outlook.left * trade * min(highest, 100 - luxury) / 100 * 1.2
    besieged = any(outlook.danger(city) >= 1 for city in outlook.cities.values())
    dear = outlook.can.foresight and need > _DEAREST_ADVANCE and outlook.left > 10 and known["goal"] != "The Republic"
    if besieged or (trade > 8 and (dear or not in_reach)):
        tax = 100
    else:
        upkeep = trade * known["rates"][0] / 100 - known["income"]
        tax = 10 * -int(-10 * max(0, upkeep - known["gold"] / min(outlook.left, 6)) // max(trade, 1))
    tax = min(max(tax, 100 - luxury - highest), highest, 100 - luxury)
    return rates_label(tax, luxury, 100 - tax - luxury)


def _luxury(outlook: Outlook, highest: int, trade: int) -> int:
    def points(rate: int) -> float:
        growing = sum(_grows(outlook, city, rate) for city in outlook.cities.values())
        return growing - rate / 100 * trade / _TRADE_PER_POINT

    return max(range(20, highest + 1, 10), key=points)


def _grows(outlook: Outlook, city: City, rate: int) -> bool:
    """Whether the city would celebrate, and grow by it."""
    size, (food, _, trade), buildings = city["size"], city["surplus"], city["buildings"]
    if size < 3 or food + 2 * city["mood"][2] <= 0 or size >= 8 + 4 * ("Aqueduct" in buildings):
        return False
    luxury = round((trade + 2 * city["mood"][2]) * rate / 100) * (1.5 if "Marketplace" in buildings else 1)
    content = min(size, 4 - (len(outlook.cities) > 13))
    calmed = ("Temple" in buildings) * (1 + ("Mysticism" in outlook.known["techs"])) + 3 * ("Colosseum" in buildings)
    half, unhappy = (size + 1) // 2, size - content - calmed
    needed = 2 * half if unhappy <= 0 else 2 * content + 4 * unhappy - 2
    return bool(luxury >= max(needed, 4 * half - 2 * content))


def treaty(outlook: Outlook, field: OneOf) -> str | None:
    terms = (field.notes or {}).get(ACCEPT, "")
    gifts = re.findall(r"(you|they) give", terms)
    fair = (
        gifts.count("you") <= gifts.count("they") and "alliance" not in terms and not re.search(r"you give \d", terms)
    )
    wishes = [ACCEPT] * fair + ["propose cease-fire", "propose peace"]
    return first_of(wishes, field.options) if outlook.can.cooperation else None

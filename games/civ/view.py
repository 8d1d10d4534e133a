"""A snapshot as the text that a player reads."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from games.civ.atlas import NOBODY, marks_in, owner_letter, tiles_of
from games.civ.freeciv.grid import Grid
from games.game import Snapshot

MARK_SIGNS = {"River": "V", "Road": "R", "Irrigation": "I", "Mine": "M", "Hut": "H"}
SHIELD_RESOURCE, SHIELD_SIGN = "Resources", "*"
"""Nearly half of all grassland has it."""
MAP_TILES = 200
"""The map grows by whole rings around the cities until it holds so many."""
_WINDOW = (60, 40)
_MOST_FOREIGN = 40


def year_name(year: int) -> str:
    return f"{-year} BC" if year < 0 else f"AD {year}"


def describe(known: Snapshot, failures: Sequence[str], catalogue: Sequence[str]) -> str:
    tax, luxury, science = known["rates"]
    have, need, rate = known["bulbs"]
    learning = f"{known['research']}, {have} of {need} bulbs" if known["research"] else f"nothing, {have} bulbs saved"
    goal = f"; goal {known['goal']}" if known["goal"] not in (None, known["research"]) else ""
    turn = "The game is over" if known["turn"] > known["max_turns"] else f"Turn {known['turn']} of {known['max_turns']}"
    rivals = [_rival(number, nation) for number, nation in known["nations"].items() if nation["relation"] != "you"]
    coming = ", then {} from turn {}".format(*known["revolution"]) if known["revolution"] else ""
    head = [
        f"{turn}, {year_name(known['year'])}. You lead the {_nation(known, known['player'])} nation.",
        f"Score {known['score']}. {known['government']}{coming}. Gold {known['gold']} ({known['income']:+} a turn)."
        f" Tax {tax}%, luxury {luxury}%, science {science}%.",
        f"Researching {learning} ({rate:+} a turn){goal}. Known: {', '.join(known['techs']) or 'nothing'}.",
        f"Nations met: {'; '.join(rivals) or 'none'}.",
    ]
    cities = [
        f"{_nation(known, owner)} {name} at {_xy(known, tile)}, size {size}"
        for owner, tile, size, name in _nearest(known, known["foreign_cities"].values())
    ]
    units = [
        f"{_nation(known, owner)} {name} at {_xy(known, tile)}, {hp} hp" + ", veteran" * bool(veteran)
        for owner, tile, name, hp, veteran in _nearest(known, known["foreign_units"].values())
    ]
    sections = {
        "Orders that failed since your last form": failures,
        "Your cities": [_city(known, key, city) for key, city in known["cities"].items()],
        "Your units": [_unit(known, key, unit) for key, unit in known["units"].items()],
        "Foreign cities, as last seen": cities,
        "Foreign units in sight": units,
        "Map": _map(known),
        "Foreign territory, as last seen": _territory(known),
        "What can be built": catalogue,
    }
    return "\n\n".join(
        ["\n".join(head), *("\n".join([f"{title}:", *rows]) for title, rows in sections.items() if rows)]
    )


def _rival(number: str, nation: dict[str, Any]) -> str:
    left = "" if nation["turns_left"] is None else f" (turns left: {nation['turns_left']})"
    return f"rival_{number} {nation['name']}: {nation['relation']}{left}"


def _xy(known: Snapshot, tile: int) -> str:
    y, x = divmod(tile, known["size"][0])
    return f"{x},{y}"


def _nation(known: Snapshot, player: int) -> str:
    return str(known["nations"][str(player)]["name"]) if str(player) in known["nations"] else "Foreign"


def home(known: Snapshot) -> int:
    """The tile of the oldest city or, failing that, unit."""
    return int(next((it["tile"] for things in (known["cities"], known["units"]) for it in things.values()), 0))


def _offset(known: Snapshot, origin: int, tile: int) -> tuple[int, int]:
    width = known["size"][0]
    across = tile % width - origin % width
    return (across + width // 2) % width - width // 2 if known["wraps"] else across, tile // width - origin // width


def _nearest(known: Snapshot, things: Iterable[list[Any]]) -> list[list[Any]]:
    origin = home(known)
    return sorted(things, key=lambda thing: max(map(abs, _offset(known, origin, thing[1]))))[:_MOST_FOREIGN]


def _city(known: Snapshot, key: str, city: dict[str, Any]) -> str:
    food, shields, trade = city["surplus"]
    item, cost = city["building"]
    stuck = f", STUCK: {city['hold_up']}" if city["hold_up"] else ""
    guards = sum(unit["military"] and unit["tile"] == city["tile"] for unit in known["units"].values())
    parts = [
        f"{key} {city['name']} at {_xy(known, city['tile'])}, size {city['size']}",
        f"food {food:+} ({city['food']} stored), shields {shields:+}, trade {trade:+}",
        f"building {item}" + ("" if item == "Coinage" else f" {city['shields']}/{cost}") + stuck,
        f"garrison {guards}",
    ]
    parts += [f"has {', '.join(city['buildings'])}"] if city["buildings"] else []
    moods = zip(city["mood"], ("happy", "unhappy", "entertaining"), strict=True)
    parts += filter(None, [", ".join(f"{count} {mood}" for count, mood in moods if count)])
    return "; ".join(parts + ["celebrating"] * city["celebrating"] + ["IN DISORDER"] * city["disorder"])


def _unit(known: Snapshot, key: str, unit: dict[str, Any]) -> str:
    parts = [f"{key} {unit['type']} at {_xy(known, unit['tile'])}"]
    parts += ["veteran"] * bool(unit["veteran"]) + [f"{unit['health']}% health"] * (unit["health"] < 100)
    parts += [f"kept by {unit['home']}"] * bool(unit["home"] and known["government"] in ("Republic", "Democracy"))
    return ", ".join([*parts, unit["orders"] or "no orders"])


def _map(known: Snapshot) -> list[str]:
    """Every tile carries its x, so that nobody has to count. Equal neighbours share an entry."""
    letters = dict(tiles_of(known["map"]["terrain"]))
    marks = dict(tiles_of(known["map"]["marks"]))
    towns = {city[1]: "X" for city in known["foreign_cities"].values()}
    towns |= {city["tile"]: "C" for city in known["cities"].values()}
    origin, width = home(known), known["size"][0]
    rows: dict[int, list[list[Any]]] = {}
    for tile in sorted(_nearby(known, letters), key=lambda tile: _offset(known, origin, tile)[::-1]):
        y, x = divmod(tile, width)
        words = letters[tile] + towns.get(tile, "") + "".join(MARK_SIGNS[mark] for mark in marks_in(marks[tile]))
        if resource := known["resources"].get(str(tile)):
            words += SHIELD_SIGN if resource == SHIELD_RESOURCE else f"({resource})"
        row = rows.setdefault(y, [])
        if row and row[-1][1:] == [x - 1, words]:
            row[-1][1] = x
        else:
            row.append([x, x, words])
    return [
        f"y {y}: " + " ".join(f"{first}-" * (first < last) + f"{last}{words}" for first, last, words in row)
        for y, row in rows.items()
    ]


def _nearby(known: Snapshot, seen: Collection[int]) -> list[int]:
    """The seen tiles nearest to the player's cities, and those beside its units."""
    grid = Grid(known["size"][0], known["size"][1], known["wraps"])
    units = [unit["tile"] for unit in known["units"].values()]
    edge = [city["tile"] for city in known["cities"].values()] or units
    found = set(edge)
    while edge and len(found) < MAP_TILES:
        edge = list({other for tile in edge for other in grid.around(tile) if other in seen} - found)
        found.update(edge)
    return [tile for tile in found.union(units, *map(grid.around, units)) if tile in seen]


def _in_window(x: int, y: int) -> bool:
    return abs(x) <= _WINDOW[0] // 2 and abs(y) <= _WINDOW[1] // 2


def _territory(known: Snapshot) -> list[str]:
    """Each nation's tiles as runs along a row: `12-15,30` is x from 12 to 15 at y 30."""
    origin, width = home(known), known["size"][0]
    names = {owner_letter(int(number)): nation["name"] for number, nation in known["nations"].items()}
    runs: dict[str, list[list[int]]] = {}
    for tile, letter in sorted(tiles_of(known["map"]["owners"])):
        if letter not in (NOBODY, owner_letter(known["player"])) and _in_window(*_offset(known, origin, tile)):
            own = runs.setdefault(names.get(letter, "Not met"), [])
            if own and own[-1][1] == tile - 1 and tile % width:
                own[-1][1] = tile
            else:
                own.append([tile, tile])
    return [
        f"{name}: " + " ".join(f"{first % width}-" * (first < last) + _xy(known, last) for first, last in own)
        for name, own in runs.items()
    ]

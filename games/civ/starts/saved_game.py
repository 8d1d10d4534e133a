"""Writes a situation in the format of Freeciv 3.0's saved games, which the later versions read too."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from games.civ.freeciv.framing import USER
from games.civ.freeciv.grid import Grid
from games.civ.starts.homeland import EXTRAS, HEIGHT, TERRAINS, WIDTH
from games.civ.starts.situations import YEAR, Nation, Situation, Town, Troop

Section = dict[str, object]
"""A tuple is written as a list of values, and a list of dicts as a table."""

_BUILDINGS = ("Palace", "Temple")
_ACTIVITIES = ("Idle", "Pollution", "Unused Road", "Mine", "Irrigate", "Fortified")
_FIRST_ID = 101
_MET_IN_TURN = -30
"""A ruler grants a cease-fire to anyone met lately."""
_HATE = -1000


def text(situation: Situation, settings: Mapping[str, object], level: str) -> str:
    """`settings` are the server's. The state of its random generator is still to be added."""
    return "".join(_written(name, section) for name, section in _Writer(situation, level).sections(settings))


class _Writer:
    def __init__(self, situation: Situation, level: str) -> None:
        self._situation, self._nations, self._level = situation, situation.nations, level
        self._grid = Grid(situation.width, HEIGHT, wraps=True)
        self._ids = count(_FIRST_ID)
        self._city_ids = {town.tile: next(self._ids) for nation in self._nations for town in nation.towns}
        self._techs = ("A_NONE", *self._nations[0].techs)

    def sections(self, settings: Mapping[str, object]) -> Iterator[tuple[str, Section]]:
        shape = {"mapsize": "XYSIZE", "xsize": self._grid.width, "ysize": HEIGHT, "topology": "WRAPX"}
        rows = [{"name": name, "value": value, "gamestart": value} for name, value in (shape | dict(settings)).items()]
        yield "scenario", {"game_version": 3000000, "is_scenario": False}
        yield "savefile", self._vocabulary()
        yield "game", self._game()
        yield "settings", {"set": rows, "set_count": len(rows), "gamestart_valid": True}
        yield "map", self._map()
        for number, nation in enumerate(self._nations):
            yield f"player{number}", self._player(number, nation)
            yield f"score{number}", {"content": sum(town.size for town in nation.towns), "techs": len(nation.techs)}
        order = {f"shuffled_player_{number}": number for number in range(len(self._nations))}
        players = {"nplayers": len(self._nations), "destroyed_wonders": "0" * len(_BUILDINGS)}
        yield "players", {**players, "identity_number_used": next(self._ids), **order}
        yield "research", {"r": list(map(self._research, range(len(self._nations)))), "count": len(self._nations)}

    def _vocabulary(self) -> Section:
        """The names that the rest of the file refers to by place."""
        section: Section = {"options": " +version3", "version": 40, "rulesetdir": "classic"}
        for name, words in {
            "improvement": _BUILDINGS,
            "technology": self._techs,
            "activities": _ACTIVITIES,
            "specialists": ("elvis", "scientist", "taxman"),
            "extras": EXTRAS,
            "action": ("Found City",),
            "action_decision": ("nothing",),
        }.items():
            section |= {f"{name}_size": len(words), f"{name}_vector": words}
        return section | {"terrident": [{"name": name, "identifier": name[0]} for name in TERRAINS]}

    def _game(self) -> Section:
        return {
            "server_state": "S_S_RUNNING",
            "id": "octathlon",
            "level": self._level,
            "phase_mode": "Concurrent",
            "phase_mode_stored": "Concurrent",
            "turn": 1,
            "year": YEAR,
            "warminglevel": 8,
            "coolinglevel": 8,
            "global_advances": "1" * len(self._techs),
        }

    def _map(self) -> Section:
        land, grid = self._situation.land, self._grid
        section: Section = {"have_huts": True, "have_resources": True, "startpos_count": 0}

        def layer(name: str, cell: Callable[[int], object], separator: str = "") -> None:
            for y in range(HEIGHT):
                section[f"{name}{y:04}"] = separator.join(str(cell(y * grid.width + x)) for x in range(grid.width))

        def bits(name: str, size: int, holds: Callable[[int, int], bool]) -> None:
            """Four yes-or-no facts about a tile make one hexadecimal digit."""
            for first in range(0, size, 4):
                places = range(first, min(first + 4, size))
                digits = [sum(holds(tile, n) << n % 4 for n in places) for tile in range(grid.width * HEIGHT)]
                layer(f"{name}{first // 4:02}_", [f"{digit:x}" for digit in digits].__getitem__)

        def at_home(tile: int) -> int:
            return tile // grid.width * WIDTH + tile % WIDTH

        def knows(tile: int, nation: int) -> bool:
            return any(grid.distance(tile, it.tile) <= self._situation.sight for it in self._nations[nation].towns)

        layer("t", lambda tile: land.terrain[at_home(tile)][0])
        bits("e", len(EXTRAS), lambda tile, extra: EXTRAS[extra] in land.extras[at_home(tile)])
        bits("k", len(self._nations), knows)
        layer("worked", lambda tile: self._city_ids.get(tile, "-"), ",")
        for name in ("owner", "source", "eowner"):  # The server draws the borders.
            layer(name, lambda _: "-", ",")
        return section

    def _player(self, number: int, nation: Nation) -> Section:
        others = range(len(self._nations))
        foes = [self._situation.at_war and {number, other} == {0, 1} for other in others]
        states = ["War" if foe else "Never met" if other == number else "Peace" for other, foe in enumerate(foes)]
        met = {"first_contact_turn": _MET_IN_TURN, "turns_left": 0, "contact_turns_left": 20}
        mood = {"spam": 0, "countdown": -1, "war_reason": 5, "patience": 0}
        section: Section = {
            "ai_type": "classic",
            "name": f"{nation.name} ruler",
            "username": "Unassigned" if number else USER,
            "unassigned_user": bool(number),
            "unassigned_ranked": True,
            **{f"color.{part}": 25 * number for part in "rgb"},
            "nation": nation.name,
            "team_no": number,
            "government_name": nation.government,
            "style_by_name": "Classical",
            "kind": "male",
            **dict.fromkeys(("is_alive", "got_first_city"), True),
            **dict.fromkeys(("idle_turns", "turns_alive", "spaceship.state", "rates.luxury"), 0),
            "last_war": -1,
            "gold": nation.gold,
            "rates.tax": 40,
            "rates.science": 60,
            "ai.level": self._level,
            "diplstate": [{"current": state, "closest": state, **met} for state in states],
            "ai": [{"love": _HATE if foe else 1, **mood} for foe in foes],
            "ncities": len(nation.towns),
            "c": [self._city(number, town) for town in nation.towns],
            "nunits": len(nation.troops),
            "u": [self._unit(number, troop) for troop in nation.troops],
        }
        return section | ({"flags": "ai"} if number else {})

    def _place(self, tile: int) -> Section:
        return {"x": tile % self._grid.width, "y": tile // self._grid.width}

    def _city(self, owner: int, town: Town) -> Section:
        """All its citizens are entertainers until the server places them."""
        return {
            "id": self._city_ids[town.tile],
            "name": town.name,
            **self._place(town.tile),
            **dict.fromkeys(("size", "nspe0", f"citizen{owner}"), town.size),
            **dict.fromkeys(("nspe1", "nspe2", "shield_stock", "anarchy", "turn_founded", "turn_last_built"), 0),
            **dict.fromkeys(("did_buy", "did_sell"), False),
            **dict.fromkeys(("currently_building_kind", "changed_from_kind"), "Building"),
            **dict.fromkeys(("currently_building_name", "changed_from_name"), "Coinage"),
            "food_stock": town.food,
            "city_radius_sq": 5,
            "improvements": "".join(str(int(name in town.buildings)) for name in _BUILDINGS),
            "wl_length": 0,
        }

    def _unit(self, owner: int, troop: Troop) -> Section:
        moves = 2 if troop.type == "Chariot" else 1
        return {
            "id": next(self._ids),
            "type_by_name": troop.type,
            **self._place(troop.tile),
            "facing": "2",
            "nationality": owner,
            "homecity": 0 if troop.home is None else self._city_ids[troop.home],
            "hp": 20 if troop.type == "Settlers" else 10,
            "moves": 3 * moves,
            "activity": _ACTIVITIES.index("Fortified" if troop.orders == "fortified" else "Idle"),
            "ai": troop.orders == "automatic",
            **dict.fromkeys(("fuel", "activity_count", "goto_x", "goto_y", "action_decision", "orders_length"), 0),
            **dict.fromkeys(("activity_tgt", "changed_from_tgt", "transported_by"), -1),
        }

    def _research(self, number: int) -> Section:
        return {
            "number": number,
            **dict.fromkeys(("goal_name", "now_name", "saved_name"), "A_UNSET"),
            **dict.fromkeys(("futuretech", "bulbs", "bulbs_before"), 0),
            "techs": len(self._techs),
            "got_tech": True,
            "done": "1" * len(self._techs),
        }


def _written(name: str, section: Section) -> str:
    return "\n".join([f"[{name}]", *(f"{key}={_value(value)}" for key, value in section.items()), "", ""])


def _value(value: object) -> str:
    if isinstance(value, list):
        rows: Sequence[object] = [tuple(value[0]), *(tuple(row.values()) for row in value)]
        return "{" + "\n".join(map(_value, rows)) + "\n}"
    if isinstance(value, tuple):
        return ",".join(map(_value, value))
    return f'"{value}"' if isinstance(value, str) else str(value).upper()

"""All that differs between Freeciv 3.0, 3.1 and 3.2: the packets that we use, and the numbers inside them.

A field is `name:type`, with `*` before a key and `_` for one that we pass over. `a/b/c` gives the three versions, and
`-` means absent. Types: `u8` to `i32`; `s`, a string; `b`, a boolean that lives in the mask; `xN`, a set of bits in N
bytes; `bN`, the same with a byte for each; `req`, a requirement; `queue`, a work list; and `type[n]`, where n is a
number or an earlier field. A layout that stops before its packet does ends with `...N`, the size of the mask in bytes.
"""

from dataclasses import dataclass
from typing import TypeVar

from games.civ.freeciv.install import SERIES

T = TypeVar("T")

ALIASES = {"player": "u8/u16/u16", "id": "u16/u16/u32", "kind": "u8/u8/u16", "moves": "u16/u32/u32"}

RECEIVED = {
    12: ("game_over", "...0"),
    15: ("tile", "*id:i32 continent:i16 known:u8 owner:player _:player worked_by:id terrain:u8 _:u8"
         " extras:x16/x16/x32 ...2"),
    17: ("map", "width:u16 height:u16 topology:u8 wrap:-/-/u8 ...1"),
    25: ("message", "text:s tile:i32 event:i16 ...1"),
    30: ("city_gone", "id:id"),
    31: ("city", "*id:id tile:i32 owner:player _:-/-/player size:u8 _:u8 _:u8 _:-/u8/u8 happy:u8[6] content:u8[6]"
         " unhappy:u8[6] angry:u8[6] n:u8 specialists:u8[n] m:u8/-/- _:u8[m]/-/- _:u8[m]/-/- _:u16/u32/u32"
         " _:u16/u32/u32 price:u16/u32/u32 surplus:i16[6] _:u16[6] _:i16[6] output:u16[6] _:i16[6] _:i16[6] food:i16"
         " shields:u16 _:u8 _:u16 _:u16 build_kind:u8 build_id:u8 founded:i16 last_built:i16 _:u8 _:u8 _:u16 _:u16"
         " _:u16 _:u16 _:u8 bought:b _:b was_happy:b _:-/-/b _:b walls:u8 _:i8 _:-/u16/u16 _:queue buildings:x25 _:x1"
         " _:-/-/u8 _:-/-/u8 name:s"),
    32: ("foreign_city", "*id:id tile:i32 owner:player _:-/-/player size:u8 _:u8 _:-/u8/u8 occupied:b walls:u8 _:b _:b"
         " _:i8 _:x25 name:s"),
    44: ("city_name", "unit:id name:s"),
    50: ("player_gone", "id:player"),
    51: ("player", "*id:player _:s _:s _:b score:u32/i32/i32 _:b _:b government:i8 next_government:i8"
         " embassies:b160/b512/x64 _:u8 _:u8 _:i8 nation:i16 team:player _:b _:b _:i16 _:i16 alive:b _:-/-/i16"
         " gold:u32 tax:u8 science:u8 luxury:u8 _:-/u32/u32 _:u16 _:u16 _:b revolution_ends:i16 _:u8 barbarian:u8"
         " ...6"),
    59: ("relation", "*id:u32 first:player second:player state:u8 turns_left:u16 _:u8 contact_turns:u16"),
    60: ("research", "*id:u8 _:u32 future:u16 current:kind cost:u32 bulbs:u32 goal:kind rate:i32 states:s"),
    62: ("unit_gone", "id:id"),
    63: ("unit", "*id:id owner:player _:player tile:i32 _:i8 home:id _:u8[6] veteran:u8 automatic:b/u8/u8 _:b _:b"
         " carried:b _:b _:b _:-/-/i16 _:-/-/i16 type:kind carrier:id _:i8 moves:moves hp:u8 fuel:u8 _:u16 _:u16"
         " _:i32 activity:u8 extra:i8 ...5"),
    64: ("foreign_unit", "*id:id owner:player tile:i32 _:i8 type:kind veteran:u8 _:b carried:b hp:u8 ...2"),
    90: ("odds", "unit:id target_unit:id target_city:id tile:i32 _:-/i8/i8 _:b/u8/u8 odds:u8[88]/u8[212]/u8[250]"),
    96: ("meeting", "other:player _:player"),
    98: ("meeting_over", "other:player _:player"),
    100: ("clause", "other:player giver:player kind:u8 value:u32"),
    102: ("clause_gone", "other:player giver:player kind:u8 value:u32"),
    104: ("acceptance", "other:player mine:b theirs:b"),
    115: ("connection", "*id:i16 _:b _:b _:b player:player ...1"),
    127: ("year", "year:i16/i32/i32 _:u16 turn:i16"),
    128: ("turn_begins", ""),
    140: ("unit_type", "id:kind _:s name:s _:s _:s _:-/-/s _:s _:s _:s _:s unit_class:u8 cost:u16 population:u8"
          " attack:u8 defence:u8 moves:moves tech:u8/u8/- _:u8/-/- _:i8/-/- n:-/u8/u8 needs:-/req[n]/req[n] _:u16"
          " capacity:u8 hp:u8 firepower:u8 successor:u8 _:u8 _:u8 fuel:u8 _:u8 _:u8[6] _:u16 _:u8/-/- _:u8/-/- v:u8"
          " _:s[v] _:u16[v] _:u16[v]/u32[v]/u32[v] _:u8[v] _:u8[v] _:u8 _:u8 _:u8 _:-/u8/u8 cargo:x4 _:x4 _:x4 _:x4"
          " _:-/u8/u8 help:s flags:x4 ...6"),
    144: ("tech", "id:kind _:kind n:u8 needs:req[n] _:u8 removed:b _:x2 cost_x100:u32 _:u32 _:s name:s help:s ...2"),
    145: ("government", "id:i8 n:u8 needs:req[n] _:s name:s _:s _:s _:-/-/s _:-/-/s _:-/-/s help:s"),
    148: ("nation", "*id:i16 _:s _:s name:s ...3"),
    150: ("building", "id:u8 genus:u8 _:s name:s _:s _:s _:-/-/s n:u8 needs:req[n] m:u8 obsolete:req[m] cost:u16"
          " upkeep:u8 _:u8 _:x1/x1/x2 _:s _:s _:-/-/s help:s"),
    151: ("terrain", "id:u8 ocean:u8 _:x3 native_to:x4 _:s name:s _:s _:s _:-/-/s move_cost:u8/u8/u16 defence:i16"
          " output:u8[6] n:u8 resources:u8[n] _:-/-/u8[n] _:u16[6] _:u8 road_time:u8 cleared:u8 clear_time:-/u8/u8"
          " planted:-/u8/u8 plant_time:-/u8/u8 irrigation_food:u8 irrigation_time:u8 planted:u8/-/- mine_shields:u8"
          " mine_time:u8 ...4/5/5"),
    177: ("resource", "id:u8 output:u8[6]"),
    232: ("extra", "id:u8 _:s name:s ...5/5/6"),
}  # fmt: skip

SENT = {
    "buy": (34, "city:id"),
    "produce": (35, "city:id kind:u8 id:u8"),
    "free_tile": (37, "city:id tile:i32"),
    "suggest_name": (43, "unit:id"),
    "end_turn": (52, "turn:i16"),
    "rates": (53, "tax:u8 luxury:u8 science:u8"),
    "government": (54, "id:i8"),
    "research": (55, "tech:kind"),
    "goal": (56, "tech:kind"),
    "step": (73, "unit:id origin:i32 count:u16 repeat:b vigilant:b order:u8/-/- direction:i8/-/- activity:u8/-/-"
             " sub_target:i16/-/- action:u8/-/- steps:-/raw/raw destination:i32"),
    "automate": (74, "unit:id mode:-/u8/u8"),
    "load": (75, "unit:id ship:id tile:i32"),
    "act": (84, "unit:id target:i32 sub_target:i16 name:s action:u8"),
    "ask_odds": (87, "unit:id target_unit:id tile:i32 extra:-/i8/i8 purpose:b/u8/u8"),
    "meet": (95, "other:player"),
    "end_meeting": (97, "other:player"),
    "add_clause": (99, "other:player giver:player kind:u8 value:u32"),
    "accept": (103, "other:player"),
    "break_treaty": (105, "other:player kind:u8"),
    "activity": (222, "unit:id activity:u8 extra:i8"),
}  # fmt: skip

FORGETS = {30: (31, 32), 31: (32,), 32: (31,), 50: (51,), 62: (63, 64), 63: (64,), 64: (63,)}
"""After one of these packets, the next of the others about the same id starts again from zero."""

_ACTIVITIES = {
    "idle": (0, 0, 0),
    "clean": (1, 1, 11),
    "mine": (3, 3, 2),
    "irrigate": (4, 4, 3),
    "fortified": (5, 5, 4),
    "sentry": (7, 7, 5),
    "explore": (11, 11, 8),
    "fortify": (15, 15, 10),
    "road": (19, 19, 13),
    "clear": (4, 21, 1),
    "plant": (3, 22, 15),
    "none": (21, 23, 16),
}
_ACTIONS: dict[str, tuple[tuple[int, ...], ...]] = {
    "embassy": ((0, 1), (0, 1), (0, 1)),
    "steal": ((13, 12), (15, 14), (15, 14)),
    "trade": ((18,), (20,), (20,)),
    "help_wonder": ((20,), (22,), (22,)),
    "found": ((25,), (27,), (27,)),
    "join": ((26,), (28,), (28,)),
    "disband": ((36,), (39,), (39,)),
    "recycle": ((35,), (38,), (38,)),
    "upgrade": ((38,), (42,), (42,)),
    "attack": ((41,), (45, 46), (45, 46, 47, 48, 120)),
    "conquer": ((42,), (49, 50), (51, 52)),
    "board": ((), (67,), (70,)),
    "embark": ((), (69,), (74,)),
    "enter": ((), (83, 84, 87, 88, 79, 80, 72, 73), (92, 93, 96, 97, 88, 89, 78, 79)),  # A hut, a base or the shore.
    "none": ((44,), (106,), (125,)),
}
_UNIT_FLAGS = {
    "no_zone": (1, 0, 0),
    "ignores_zones": (2, 1, 1),
    "civilian": (3, 2, 2),
    "worker": (9, 7, 7),
    "unbuildable": (24, 22, 22),
    "barbarian": (27, 25, 25),
}
_REQUIREMENTS = {"tech": (1, 1, 1), "building": (3, 3, 3), "terrain_class": (14, 14, 14), "extra": (23, 22, 22)}


@dataclass(frozen=True, slots=True)
class Dialect:
    """One version's numbers."""

    column: int
    activities: dict[str, int]
    actions: dict[str, tuple[int, ...]]
    """A ruleset may allow a deed through any of several actions."""
    unit_flags: dict[str, int]
    requirements: dict[str, int]
    world_range: int

    @property
    def oldest(self) -> bool:
        """In 3.0, exploring is an activity, boarding is no action, and landscaping counts as irrigating or mining."""
        return self.column == 0


def dialect(series: str) -> Dialect:
    column = SERIES.index(series)

    def pick(table: dict[str, tuple[T, T, T]] | dict[str, tuple[T, ...]]) -> dict[str, T]:
        return {name: values[column] for name, values in table.items()}

    return Dialect(
        column, pick(_ACTIVITIES), pick(_ACTIONS), pick(_UNIT_FLAGS), pick(_REQUIREMENTS), (9, 9, 10)[column]
    )

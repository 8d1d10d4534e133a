"""The only module that touches the `diplomacy` package, which lists and adjudicates the orders of a movement phase.

Each call sets up a fresh board, and whatever the package takes from a set is sorted, so that no answer depends on
earlier calls or on the process's hash seed.
"""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import import_module, util
from typing import Any

from games._common.errors import EngineMissing
from games._common.extras import how_to_install
from games.diplomacy.board import POWERS, province, reach
from games.diplomacy.position import Dislodged, Given, Position, parsed

PACKAGE = "diplomacy"
_VERBS = "H-SC"
_OUTCOMES = {"bounce": "bounced"}

Units = tuple[tuple[str, str], ...]


def require() -> None:
    if util.find_spec(PACKAGE) is None:
        raise EngineMissing(f"Diplomacy needs the `diplomacy` extra (AGPL-3.0). {how_to_install('diplomacy')}")


@functools.cache
def version() -> str:
    from importlib import metadata

    return metadata.version(PACKAGE)


def legal_orders(position: Position) -> Mapping[str, Sequence[str]]:
    """Each unit's orders: its hold, then moves, supports and convoys."""
    return _legal_orders(_units(position))


def moved(position: Position, orders: Sequence[Given]) -> tuple[Position, list[Given]]:
    """The position after these legal orders, and what came of each."""
    board = _board(_units(position))
    for power in POWERS:
        board.set_orders(power, [given.order for given in orders if given.power == power], expand=False)
    if board.error:  # The package would go on, with a hold in the order's place.
        raise RuntimeError(f"The diplomacy package refused an order that it had listed: {board.error[0]}")
    results = {unit: [str(result) for result in found] for unit, found in board.process().results.items()}
    units = {unit: power for power in POWERS for unit in board.get_power(power.upper()).units}

    # The package lets a unit dislodged by a convoyed army retreat to where there was a stand-off.
    moves = [order for given in orders if (order := parsed(given.order)).verb == "-"]
    bounces = Counter(order.target for order in moves if "bounce" in results[order.unit])
    closed = {*map(province, units), *(code for code, count in bounces.items() if count > 1)}
    dislodged = {
        unit: Dislodged(power, retreats)
        for power in POWERS
        for unit, places in sorted(board.get_power(power.upper()).retreats.items())
        if (retreats := tuple(sorted({place for place in places if place[:3] not in closed})))
    }
    played = []
    for given in orders:
        unit = parsed(given.order).unit
        words = [_OUTCOMES.get(result, result) for result in dict.fromkeys(results[unit]) if result]
        destroyed = "dislodged" in words and unit not in dislodged
        played.append(given._replace(outcome=", ".join(words + ["destroyed"] * destroyed)))
    return Position(units, position.centres, dislodged), played


def _units(position: Position) -> Units:
    return tuple(sorted(position.units.items()))


@functools.lru_cache(maxsize=32)
def _legal_orders(units: Units) -> dict[str, tuple[str, ...]]:
    possible = _board(units).get_all_possible_orders()
    return {
        unit: tuple(sorted(set(map(_label, possible[unit[2:]])), key=lambda o: (_VERBS.index(parsed(o).verb), o)))
        for unit, _ in units
    }


def _label(listed: str) -> str:
    """One spelling for each order: a support names no target coast, and VIA stays only where there is a land route."""
    order = parsed(listed)
    if order.verb == "S" and "/" in order.to:
        return listed[:-3]
    return listed if order.target in reach(order.unit) else listed.removesuffix(" VIA")


def _board(units: Units) -> Any:
    board = _board_type()()
    for power in POWERS:
        # `set_units` would check each unit again, which costs more than a bot's whole move.
        board.get_power(power.upper()).units = [unit for unit, owner in units if owner == power]
    board.clear_cache()
    return board


@functools.cache
def _board_type() -> Any:
    base = import_module(PACKAGE).Game

    def sorted_paths(board: Any, *arguments: Any) -> list[list[str]]:
        return [[start, *sorted(seas), end] for start, *seas, end in base._get_convoy_paths(board, *arguments)]

    return type("Board", (base,), {"_get_convoy_paths": sorted_paths, "__slots__": ()})

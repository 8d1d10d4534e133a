"""Why an order is not among a unit's legal ones. Each reason follows from the board, which all can see."""

import re
from collections.abc import Sequence

from games.diplomacy.board import MOVES, listed, province, reach
from games.diplomacy.notation import shortened
from games.diplomacy.position import Order, Position, parsed

_PLACE = "[A-Z]{3}(?:/[NSE]C)?"
_ORDER = re.compile(rf"[AF] {_PLACE} (?:[HDB]|[-R] {_PLACE}(?: VIA)?|[SC] [AF] {_PLACE}(?: - {_PLACE})?)")


def _read(written: str) -> Order | None:
    text = shortened(written[:100])
    return parsed(text) if _ORDER.fullmatch(text) else None


def for_unit(position: Position, options: Sequence[str], written: str) -> str:
    """In a movement or a retreat phase."""
    legal, order = [parsed(option) for option in options], _read(written)
    unit = legal[0].unit
    if order is None:
        return f"Give an option's number, or a whole order such as {options[0]!r}."
    if order.unit != unit:
        return f"This field is for {unit}."
    places = listed(dict.fromkeys(option.to for option in legal if option.verb in "-R"))
    if legal[-1].verb == "D":
        return f"A dislodged unit retreats (R) or disbands (D). {unit} can retreat to {places}."
    if order.verb in "RDB":
        return "In a movement phase a unit holds (H), moves (-), supports (S) or convoys (C)."
    if order.verb in "SC":
        return _for_help(position, order)
    if order in legal:
        return "Write it exactly as it is listed."
    return f"{unit} can move only to {places}."


def _for_help(position: Position, order: Order) -> str:
    unit, mover = order.unit, order.mover
    if mover == unit:
        return "A unit cannot support or convoy itself."
    if mover not in position.units:
        return f"There is no {mover} on the board."
    if order.verb == "C":
        if province(unit) in MOVES["A"] or mover[0] != "A":
            return "Only a fleet in a sea province convoys, and only an army is convoyed."
        return f"{unit} is not needed in any chain of fleets for that move."
    if (order.target or province(mover)) not in reach(unit):
        return f"{unit} can give support only where it could move: {listed(reach(unit))}."
    if "/" in order.to:
        return f"A support names no target coast: write {order.target}."
    return f"{mover} cannot move to {order.target} while {unit} supports it."


def for_winter(position: Position, power: str, written: str) -> str:
    order = _read(written)
    if order is None or order.verb not in "BD":
        return "In winter an order builds (A PAR B) or disbands (A PAR D). To do neither, give an empty list."
    if order.verb == "D":
        own = position.units.get(order.unit) == power
        return "You can disband only with more units than centres." if own else f"You have no {order.unit}."
    if position.surplus(power) <= 0:
        return "You can build only with more centres than units."
    return f"You can build only in an empty home centre that you own: {listed(position.buildable(power))}."

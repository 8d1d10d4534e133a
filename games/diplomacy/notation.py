"""Orders as players write them: with verbs in full, without unit types, and with coasts as DATC section 4.B prefers."""

import re
from collections.abc import Sequence

from games.diplomacy.board import MOVES
from games.diplomacy.position import parsed

_COAST = re.compile("/[NSE]C")
_UNIT = re.compile(r"\b[AF] ([A-Z]{3})\b")
_SHORTENINGS = (
    (r" (?=[NSE]C\b)", "/"),
    (r"^(BUILD|DISBAND) (.+)", r"\2 \1"),
    (r"\b(ARMY|FLEET|HOLD|SUPPORT|CONVOY|RETREAT|DISBAND|BUILD)S?\b", lambda word: word[0][0]),
    (r" (?:MOVES? TO|MOVES?|TO) ", " - "),
    (r" R - ", " R "),
    (r"( S (?:[AF] )?[A-Z/]+)(?: -)? H$", r"\1"),
)


def shortened(written: str) -> str:
    """`Army Par supports A Mar to hold` is `A PAR S A MAR`."""
    text = " ".join(re.findall(r"[A-Z0-9]+|-", written.upper()))
    for pattern, short in _SHORTENINGS:
        text = re.sub(pattern, short, text)
    return text


def listed_as(options: Sequence[str], written: str) -> str | None:
    """The one order in `options` that `written` can mean. A coast counts only as a fleet's destination."""
    text = shortened(written)
    outline, units = _outline(text), [unit[0] for unit in _UNIT.finditer(text)]
    alike = [option for option in options if _outline(option) == outline and all(unit in option for unit in units)]
    meant = [option for option in alike if _can_reach(option, text.removesuffix(" VIA").removesuffix(" B").split()[-1])]
    return meant[0] if len(meant) == 1 else None


def _outline(order: str) -> str:
    return _UNIT.sub(r"\1", _COAST.sub("", order))


def _can_reach(option: str, place: str) -> bool:
    order = parsed(option)
    if "/" not in place or not order.to or order.mover.startswith("A"):
        return True
    return place in MOVES["F"][order.mover[2:]] if order.verb == "S" else place == order.to

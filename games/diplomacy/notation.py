"""Orders whose coasts are written otherwise than in the list, read as DATC section 4.B prefers."""

import re
from collections.abc import Sequence

from games.diplomacy.board import MOVES
from games.diplomacy.position import parsed

_COAST = re.compile("/[NSE]C")


def listed_as(options: Sequence[str], written: str) -> str | None:
    """The one order in `options` that `written` can mean. A coast counts only as a fleet's destination."""
    words = re.findall(r"[A-Z0-9]+|-", written.upper().replace(" TO ", " - "))
    text = re.sub(r" (?=[NSE]C\b)", "/", " ".join(words))
    alike = [option for option in options if _COAST.sub("", option) == _COAST.sub("", text)]
    meant = [option for option in alike if _can_reach(option, parsed(text).to)]
    return meant[0] if len(meant) == 1 else None


def _can_reach(option: str, place: str) -> bool:
    order = parsed(option)
    if "/" not in place or order.mover.startswith("A"):
        return True
    return place in MOVES["F"][order.mover[2:]] if order.verb == "S" else place == order.to

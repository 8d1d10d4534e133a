"""A decision as a page shows it to a person, and a refusal in the page's words."""

import re
from dataclasses import asdict
from typing import Any

from games import Answer, Chances, Decision, IllegalMove, OneOf, Seat, Text
from games.forms import MOVE, Field, when_left_out
from octathlon.viewer.overview import Json

_MOST_EXPLAINED = 300


def form_for(seat: Seat, decision: Decision) -> Json:
    return {"question": decision.question, "fields": [_field(field, seat) for field in decision.fields]}


def checked(decision: Decision, move: Any) -> Answer:
    """As `Decision.checked`, but a refusal calls each field by its title. A model is told the names in its reply."""
    required = [field for field in decision.fields if when_left_out(field) is None] if isinstance(move, dict) else []
    if missing := [title_of(field.name) for field in required if field.name not in move]:
        raise IllegalMove(f"Still to choose: {', '.join(missing)}.")
    try:
        return decision.checked(move)
    except IllegalMove as error:
        reason = str(error)
        for field in decision.fields:
            title = "this decision" if field.name == MOVE else f"“{title_of(field.name)}”"
            reason = reason.replace(repr(field.name), title)
        raise IllegalMove(reason[:1].upper() + reason[1:]) from None


def title_of(name: str) -> str:
    """`row1` as `Row 1`, and `A_PAR` as `A PAR`."""
    words = re.sub(r"(?<=[a-z])(?=\d)", " ", name).replace("_", " ")
    return words[:1].upper() + words[1:]


def _field(field: Field, seat: Seat) -> Json:
    titled = {"title": title_of(field.name), "about": field.about.replace("[]", "choosing none")}
    if isinstance(field, Text):
        return {"kind": "text", **asdict(field), **titled}
    if isinstance(field, Chances):
        return {"kind": "chances", **asdict(field), **titled}
    labels = list(dict.fromkeys(field.options))[:_MOST_EXPLAINED]
    shown: Json = titled | {
        "name": field.name,
        "default": field.default,
        "options": list(field.options),
        "notes": dict(field.notes or {}),
        "help": {label: text for label in labels if (text := seat.explain(label))},
    }
    if isinstance(field, OneOf):
        return shown | {"kind": "one"}
    return shown | {"kind": "several"} | {k: getattr(field, k) for k in ("at_least", "at_most", "repeats", "ordered")}

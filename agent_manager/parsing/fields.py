"""Fills in a form from one JSON object: what its keys mean, and whether its values are legal."""

import difflib
import functools
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from agent_manager.calls import Fault
from agent_manager.parsing.labels import Ambiguous, Labels
from agent_manager.parsing.loose_json import Loose, OverLimit
from agent_manager.parsing.reasoning import JsonObject, spoken
from agent_manager.parsing.statements import items
from games import Answer, Chances, Decision, IllegalMove, OneOf, Text
from games._common.errors import brief
from games._common.text import encodable
from games.form_text import is_numbered
from games.forms import Field, Value

MAX_KEYS = 500
_MAX_NAMED = 10

_EXPLANATIONS = ("explanation", "reasoning", "reason", "rationale", "justification", "why", "thought", "thoughts")
REMARKS = frozenset({*_EXPLANATIONS, "thinking", "analysis", "strategy", "confidence", "comment", "note", "notes"})
_LONE_FIELD = ("finalanswer", "finalmove", "answer", "move", "moves", "choice", "action", "option")
_WRAPPERS = frozenset({*_LONE_FIELD, "response", "reply", "result", "decision", "form", "fields", "orders"})
_BARE_NUMBER = re.compile(r"(?:^|[,;\n]| and )[^\w,;\n]{0,8}+[0-9]++(?![A-Za-z])")


@dataclass(frozen=True, slots=True)
class Reading:
    """Either an `answer`, or a `fault` with a `reason` that the model can act on."""

    answer: Answer | None = None
    explanation: str = ""
    fault: Fault | None = None
    reason: str = ""
    partial: Answer | None = None
    """The legal fields of an answer that was read but refused."""


def is_attempt(decision: Decision, found: JsonObject) -> bool:
    """Whether an object is meant as an answer, however badly, and not as a remark about the game."""
    keys = [folded_key(key) for key in found.members or ()]
    known = {*_EXPLANATIONS, *_WRAPPERS, *map(folded_key, (decision.kind, *(field.name for field in decision.fields)))}
    return found.members is None or not known.isdisjoint(keys)


@functools.lru_cache(maxsize=1024)
def folded_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:100].casefold())


def _is_remark(key: str) -> bool:
    return folded_key(key) in REMARKS or folded_key(key).startswith("notestoself")


def remark_in(members: Mapping[str, Loose], name: str) -> str:
    """The text under this key, without reasoning. A list or an object is kept as JSON."""
    text = next((value for key, value in members.items() if folded_key(key) == folded_key(name)), None)
    text = json.dumps(text, ensure_ascii=False) if text and isinstance(text, list | dict) else text
    return encodable(spoken(text)) if isinstance(text, str) else ""


def _field_for(decision: Decision, key: str) -> Field | None:
    alike = [field for field in decision.fields if folded_key(field.name) == folded_key(key)]
    return next((field for field in alike if field.name == key or len(alike) == 1), None)


def _unwrapped(decision: Decision, members: Mapping[str, Loose]) -> Mapping[str, Loose]:
    """`{"answer": {...}}` is read as what it wraps."""
    if len(members) + sum(len(value) for value in members.values() if isinstance(value, dict)) > MAX_KEYS:
        raise OverLimit(f"Its JSON has more than {MAX_KEYS} keys.")
    own = {key for key in members if folded_key(key) not in _WRAPPERS or _field_for(decision, key)}
    wrapped = {key: value for key, value in members.items() if key not in own and isinstance(value, dict)}
    inner = {key: value for wrapper in wrapped.values() for key, value in wrapper.items()}
    return inner | {key: value for key, value in members.items() if key not in wrapped}


def given_in(decision: Decision, members: Mapping[str, Loose]) -> dict[str, Loose]:
    """The values that an object gives, by field. A lone field goes by other names too."""
    members = _unwrapped(decision, members)
    given = {field.name: value for key, value in members.items() if (field := _field_for(decision, key))}
    if len(decision.fields) != 1:
        return given
    [lone] = decision.fields
    for key, value in members.items():
        by_kind = decision.kind and folded_key(key) == folded_key(decision.kind) and _is_no_amount(lone, value)
        if (by_kind or folded_key(key) in _LONE_FIELD) and (not given or folded_key(key).startswith("final")):
            given = {lone.name: value}
    return given


def _is_no_amount(field: Field, value: Loose) -> bool:
    """Under the decision's kind only labels count, as in `{"bid": 3}`. In `{"pay": 3}` the number may be an amount."""
    return not isinstance(field, Text | Chances) and not (is_numbered(field) and _BARE_NUMBER.search(str(value)))


def filled(decision: Decision, members: Mapping[str, Loose]) -> Reading:
    """The form, filled in from an object's members."""
    members = _unwrapped(decision, members)
    given = given_in(decision, members)
    others = {key: value for key, value in members.items() if _field_for(decision, key) is None}
    left_out = [field.name for field in decision.fields if field.name not in given]
    # An unknown key may have been meant for a field that is left out, so no default stands in beside one.
    strays = [key for key, value in others.items() if left_out and value and not _is_remark(key)]
    explanation = next(filter(None, (remark_in(others, key) for key in _EXPLANATIONS)), "") if others else ""
    legal: Answer = {}
    fault: Fault = "illegal"
    problems = [_no_such_field(key, left_out) for key in strays]
    for field in decision.fields:
        if strays and field.name in left_out:
            continue
        try:
            legal[field.name] = _value(field, given.get(field.name))
        except IllegalMove as error:
            problems.append(str(error))
            fault = "ambiguous" if isinstance(error, Ambiguous) else fault
    if problems:
        more = len(problems) - _MAX_NAMED
        reason = " ".join(problems[:_MAX_NAMED]) + (f" And {more} more." if more > 0 else "")
        return Reading(None, explanation, fault if given else "unreadable", reason, legal if given else None)
    try:
        return Reading(decision.checked(legal), explanation)
    except IllegalMove as error:
        # A rule across the choices does not say which of them broke it.
        speech = {field.name: legal[field.name] for field in decision.fields if isinstance(field, Text)}
        return Reading(None, explanation, "illegal", str(error), partial=speech)


def _no_such_field(key: str, left_out: Sequence[str]) -> str:
    by_key = {folded_key(name): name for name in left_out}
    if close := difflib.get_close_matches(folded_key(key), by_key, n=1, cutoff=0.7):
        return f"There is no field {brief(key)}. Did you mean {by_key[close[0]]!r}?"
    names = ", ".join(map(repr, left_out[:_MAX_NAMED])) + (", ..." if len(left_out) > _MAX_NAMED else "")
    return f"There is no field {brief(key)}: drop it, or use {'one of ' if len(left_out) > 1 else ''}{names}."


def _value(field: Field, value: Loose) -> Value:
    assert not isinstance(field, Chances), "They are read apart."
    if field.default is not None and (value is None or (isinstance(field, OneOf) and value == "")):
        return field.default
    if value is None:
        raise IllegalMove(f"The field {field.name!r} is missing.")
    if isinstance(field, Text):
        return field.checked(encodable(spoken(value)) if isinstance(value, str) else value)
    labels = Labels(field)
    if isinstance(field, OneOf):
        if isinstance(value, list) and len(value) != 1:
            raise IllegalMove(f"{field.name!r} takes one option, not a list of {len(value)}.")
        return _label(labels, value[0] if isinstance(value, list) else value)
    chosen = items(value, labels) if isinstance(value, str) else value
    if not isinstance(chosen, list) or len(chosen) > field.at_most:
        return field.checked(chosen)
    return field.checked([_label(labels, item) for item in chosen])


def _label(labels: Labels, value: Loose) -> str:
    if isinstance(value, bool) and labels.whole(word := "yes" if value else "no"):
        value = word
    if not isinstance(value, str):
        raise IllegalMove(f"{labels.field.name!r} needs an option's number or label.")
    return labels.read(spoken(value))

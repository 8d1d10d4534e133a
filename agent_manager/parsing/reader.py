"""Reads a reply: the model's last stated answer, or the reason why there is none. It never guesses from prose."""

import difflib
import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from agent_manager.calls import Fault
from agent_manager.parsing import prose
from agent_manager.parsing.labels import NEGATION, Labels
from agent_manager.parsing.loose_json import Loose, OverLimit
from agent_manager.parsing.reasoning import JsonObject, pieces, spoken
from games import Answer, Decision, IllegalMove, OneOf, Text
from games._common.errors import brief
from games.form_text import is_numbered
from games.forms import Field, Value

MAX_KEYS = 500
_MAX_NAMED = 10

_EXPLANATIONS = ("explanation", "reasoning", "reason", "rationale", "justification", "why", "thought", "thoughts")
_REMARKS = frozenset({*_EXPLANATIONS, "thinking", "analysis", "strategy", "confidence", "comment", "note", "notes"})
_LONE_FIELD = ("finalanswer", "finalmove", "answer", "move", "moves", "choice", "action", "option")
_WRAPPERS = frozenset({*_LONE_FIELD, "response", "reply", "result", "decision", "form", "fields", "orders"})
_NEGATED = re.compile(rf"(?:{NEGATION})(?: \w+){{0,2}} `*\Z", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"[\s`]*+(?:,|,? ?or)[\s`]*+", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"(?:^|[,;\n]| and )[^\w,;\n]{0,8}+[0-9]++(?![A-Za-z])")
_NO_ANSWER = "It states no answer."


@dataclass(frozen=True, slots=True)
class Reading:
    """Either an `answer`, or a `fault` with a `reason` that the model can act on."""

    answer: Answer | None = None
    explanation: str = ""
    fault: Fault | None = None
    reason: str = ""
    partial: Answer | None = None
    """The legal fields of an answer that was read but refused."""


class _Unreadable(Exception):
    pass


def read_reply(decision: Decision, text: str) -> Reading:
    """Read a whole reply. One that was cut off has no last answer, and does not belong here."""
    try:
        members = _last_answer(decision, pieces(text.removeprefix("\ufeff")))
    except (_Unreadable, OverLimit) as error:
        return Reading(fault="unreadable", reason=str(error))
    return _filled(decision, members)


# Which part of the reply is the answer.


def _last_answer(decision: Decision, said: list[str | JsonObject]) -> Mapping[str, Loose]:
    objects = [(at, part) for at, part in enumerate(said) if isinstance(part, JsonObject)]
    attempts = [(at, part) for at, part in objects if _is_attempt(decision, part)]
    after = said[attempts[-1][0] + 1 :] if attempts else said
    text = "".join(part if isinstance(part, str) else "{...}" for part in after)
    lone = decision.fields[0] if len(decision.fields) == 1 else None
    if text and lone is not None and not isinstance(lone, Text):
        stated = prose.stated(text, Labels(lone), after_json=bool(attempts))
        if stated is not None:
            return {lone.name: stated if isinstance(stated, str) else list(stated)}
    if attempts and prose.withdrawn(text):
        raise _Unreadable("It takes back its last answer and states no other.")
    if attempts:
        return _last_object(decision, said, attempts)
    only_an_object = len(objects) == 1 and not text.strip("`json{.} \r\n")  # Perhaps in a code fence.
    if only_an_object and (members := objects[0][1].members) is not None:
        return _unwrapped(decision, members)
    if isinstance(lone, Text) and not objects and _is_plain_speech(text, lone):
        return {lone.name: text.strip()}
    raise _Unreadable(_NO_ANSWER if objects or text.strip() else "It is empty, reasoning aside.")


def _last_object(
    decision: Decision, said: list[str | JsonObject], attempts: list[tuple[int, JsonObject]]
) -> Mapping[str, Loose]:
    at, last = attempts[-1]
    if last.members is None:
        raise _Unreadable("Its last JSON object is broken. Check its quotes, commas and braces.")
    before = said[at - 1]
    lead = before[-80:] if isinstance(before, str) else ""
    if _NEGATED.search(lead):
        raise _Unreadable("Its last JSON object is one that it rejects.")
    members = _unwrapped(decision, last.members)
    if len(attempts) > 1:
        earlier_at, earlier = attempts[-2]
        if earlier_at == at - 2 and _ALTERNATIVE.fullmatch(lead):
            raise _Unreadable("It offers several answers side by side.")
        given = _given(decision, _unwrapped(decision, earlier.members or {}))
        if given and given.keys().isdisjoint(_given(decision, members)):
            raise _Unreadable("Its last JSON object has none of the fields of the one before. Put all in one object.")
    return members


def _is_attempt(decision: Decision, found: JsonObject) -> bool:
    """Whether an object is meant as an answer, however badly, and not as a remark about the game."""
    if found.members is None:
        return True
    if len(found.members) > MAX_KEYS:
        raise OverLimit(f"Its JSON has more than {MAX_KEYS} keys.")
    keys = [_key(key) for key in found.members]
    if any(key in _EXPLANATIONS or key in _WRAPPERS or _field_for(decision, key) for key in keys):
        return True
    names = [field.name for field in decision.fields]
    if any(_nearest(key, names) for key in keys) or _under_its_kind(decision, found.members):
        return True
    words = [value for value in found.members.values() if isinstance(value, str) and not value.isdigit()][:5]
    choices = (Labels(field) for field in decision.fields if words and not isinstance(field, Text))
    return any(labels.names_one(word) or labels.resembles_one(word) for labels in choices for word in words)


def _is_plain_speech(text: str, field: Text) -> bool:
    """Text with headings such as `Explanation:` mixes private words with public ones, so none of it is delivered."""
    names = "|".join([*_REMARKS, "answer", "answer is", re.escape(field.name)])
    heading = rf"""(?:^[#*>\- ]{{0,8}}|["']|[.!?] |final )(?:my |private )?(?:{names})["'*]{{0,3}} ?:|```"""
    return bool(text.strip()) and not re.search(heading, text, re.IGNORECASE | re.MULTILINE)


# What its keys mean.


@functools.lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:100].casefold())


def _nearest(key: str, names: Sequence[str]) -> str | None:
    """The name that this key may be a misspelling of."""
    by_key = {_key(name): name for name in names}
    close = difflib.get_close_matches(_key(key), by_key, n=1, cutoff=0.7)
    return by_key[close[0]] if close else None


def _field_for(decision: Decision, key: str) -> Field | None:
    for field in decision.fields:
        if field.name == key:
            return field
    alike = [field for field in decision.fields if _key(field.name) == _key(key)]
    return alike[0] if len(alike) == 1 else None


def _unwrapped(decision: Decision, members: Mapping[str, Loose]) -> Mapping[str, Loose]:
    """`{"answer": {...}}` is read as what it wraps."""
    inner: dict[str, Loose] = {}
    outer: dict[str, Loose] = {}
    for key, value in members.items():
        if isinstance(value, dict) and _key(key) in _WRAPPERS and _field_for(decision, key) is None:
            inner |= value
        else:
            outer[key] = value
    if len(inner) > MAX_KEYS:
        raise OverLimit(f"Its JSON has more than {MAX_KEYS} keys.")
    return inner | outer


def _given(decision: Decision, members: Mapping[str, Loose]) -> dict[str, Loose]:
    given = {field.name: value for key, value in members.items() if (field := _field_for(decision, key))}
    if len(decision.fields) == 1:
        for key, value in members.items():
            alias = _key(key) in _LONE_FIELD and not given
            if alias or (_key(key).startswith("final") and _key(key) in _LONE_FIELD):
                given = {decision.fields[0].name: value}
    return given or _under_its_kind(decision, members)


def _under_its_kind(decision: Decision, members: Mapping[str, Loose]) -> dict[str, Loose]:
    """A lone choice under the game's own word for the decision, as in `{"bid": 3}`.

    Only labels count. In `{"pay": 3}` or `{"discard": 2}`, the number may as well be an amount as an option's.
    """
    if not decision.kind or len(decision.fields) != 1 or isinstance(field := decision.fields[0], Text):
        return {}
    for key, value in members.items():
        if _key(key) == _key(decision.kind) and not (is_numbered(field) and _has_bare_number(value)):
            return {field.name: value}
    return {}


def _has_bare_number(value: Loose) -> bool:
    if isinstance(value, list):
        return any(map(_has_bare_number, value))
    return isinstance(value, str) and bool(_BARE_NUMBER.search(value))


# Whether its values are legal.


def _filled(decision: Decision, members: Mapping[str, Loose]) -> Reading:
    given = _given(decision, members)
    others = {key: value for key, value in members.items() if _field_for(decision, key) is None}
    misplaced = _misplaced(others, [field for field in decision.fields if field.name not in given])
    explanation = _explanation(others)
    legal: Answer = {}
    problems = [_no_such_field(key, names) for key, names in misplaced.items()]
    for field in decision.fields:
        if any(field.name in names for names in misplaced.values()):
            continue
        try:
            legal[field.name] = _value(field, given[field.name]) if field.name in given else _default(field)
        except IllegalMove as error:
            problems.append(str(error))
    if problems:
        more = len(problems) - _MAX_NAMED
        reason = " ".join(problems[:_MAX_NAMED]) + (f" And {more} more." if more > 0 else "")
        if not given:
            return Reading(None, explanation, "unreadable", reason)
        return Reading(None, explanation, "illegal", reason, partial=legal)
    try:
        return Reading(decision.checked(legal), explanation)
    except IllegalMove as error:
        # A rule across the choices does not say which of them broke it.
        speech = {field.name: legal[field.name] for field in decision.fields if isinstance(field, Text)}
        return Reading(None, explanation, "illegal", str(error), partial=speech)


def _explanation(others: Mapping[str, Loose]) -> str:
    remarks = {_key(key): value for key, value in others.items()}
    for key in _EXPLANATIONS:
        if isinstance(remark := remarks.get(key), str):
            return _encodable(spoken(remark))
    return ""


def _misplaced(others: Mapping[str, Loose], left_out: Sequence[Field]) -> dict[str, list[str]]:
    """Unknown keys, each with the fields that it may have been meant for. No default may stand in for those."""
    misplaced: dict[str, list[str]] = {}
    for key, value in others.items():
        if value and _key(key) not in _REMARKS:
            for field in left_out:
                if _nearest(key, [field.name]) or (field.default is not None and _could_fill(field, value)):
                    misplaced.setdefault(key, []).append(field.name)
    return misplaced


def _no_such_field(key: str, meant_for: Sequence[str]) -> str:
    if name := _nearest(key, meant_for):
        return f"There is no field {brief(key)}. Did you mean {name!r}?"
    names = ", ".join(map(repr, meant_for[:_MAX_NAMED])) + (", ..." if len(meant_for) > _MAX_NAMED else "")
    return f"There is no field {brief(key)}: drop it, or use {'one of ' if len(meant_for) > 1 else ''}{names}."


def _default(field: Field) -> Value:
    if field.default is None:
        raise IllegalMove(f"The field {field.name!r} is missing.")
    return field.default


def _could_fill(field: Field, value: Loose) -> bool:
    if not isinstance(value, str):
        return isinstance(value, list | dict)
    if isinstance(field, Text):
        return " " in value or not value.replace(".", "").isdigit()
    labels = Labels(field)
    return labels.names_one(value) or labels.resembles_one(value)


def _value(field: Field, value: Loose) -> Value:
    if field.default is not None and (value is None or (isinstance(field, OneOf) and value == "")):
        return field.default
    if isinstance(field, Text):
        return field.checked(_encodable(spoken(value)) if isinstance(value, str) else value)
    labels = Labels(field)
    if isinstance(field, OneOf):
        if isinstance(value, list) and len(value) != 1:
            raise IllegalMove(f"{field.name!r} takes one option, not a list of {len(value)}.")
        return _label(labels, value[0] if isinstance(value, list) else value)
    chosen = prose.items(value, labels) if isinstance(value, str) else value
    if not isinstance(chosen, list) or len(chosen) > field.at_most:
        return field.checked(chosen)
    return field.checked([_label(labels, item) for item in chosen])


def _label(labels: Labels, value: Loose) -> str:
    if isinstance(value, bool):
        value = "yes" if value else "no"
        if not labels.whole(value):
            raise IllegalMove(f"{labels.field.name!r} needs one of its options, not true or false.")
    if not isinstance(value, str):
        raise IllegalMove(f"{labels.field.name!r} needs an option's number or label.")
    return labels.read(spoken(value))


def _encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file or request can hold."""
    return text.encode(errors="replace").decode()

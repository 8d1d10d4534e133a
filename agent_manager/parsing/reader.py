"""Reads a reply: the last answer that stands alone in it, unless what follows points at another."""

import re
from contextlib import suppress
from dataclasses import replace

from agent_manager.parsing.chances import StatedChances
from agent_manager.parsing.fields import REMARKS, Reading, filled, given_in, is_attempt, remark_in
from agent_manager.parsing.labels import Labels
from agent_manager.parsing.loose_json import OverLimit
from agent_manager.parsing.reasoning import JsonObject, pieces
from agent_manager.parsing.remarks import rivals, takes_back
from agent_manager.parsing.statements import Layout, Statement
from games import Answer, Chances, Decision, OneOf, SeveralOf, Text

__all__ = ["READER_VERSION", "Reading", "read_notes", "read_reply"]

READER_VERSION = 3
"""Raised whenever a reply may be read otherwise than before. It is in no fingerprint."""


def read_reply(decision: Decision, text: str) -> Reading:
    """Read a whole reply. One that was cut off has no last answer, and does not belong here."""
    text = text.removeprefix("\ufeff")
    try:
        if any(isinstance(field, Chances) for field in decision.fields):
            return _read_with_chances(decision, text)
        return _read(decision, pieces(text))
    except OverLimit as error:
        return Reading(fault="unreadable", reason=str(error))


def read_notes(text: str, name: str) -> str:
    """The last notes under this key in a reply that has been accepted."""
    with suppress(OverLimit):
        objects = [part.members or {} for part in pieces(text) if isinstance(part, JsonObject)]
        return next(filter(None, (remark_in(members, name) for members in reversed(objects))), "")
    return ""


def _read_with_chances(decision: Decision, text: str) -> Reading:
    """The move is read as if the form had not asked for chances, and the reply had stated none."""
    chances = StatedChances(decision)

    def check(answer: Answer) -> None:
        decision.checked(answer)

    move = replace(decision, fields=[field for field in decision.fields if not isinstance(field, Chances)], check=check)
    said = chances.taken_from(pieces(text))
    # Plain speech is delivered whole, and more beliefs may stand in it than were found.
    reading = _read(move, said, plain_speech=not any(chances.stated.values()) and not chances.in_prose)
    if reading.fault == "unreadable":
        mended = _read(move, chances.taken_from(pieces(chances.mended(text))), plain_speech=False)
        reading = reading if mended.answer is None else mended
    if reading.answer is not None:
        return replace(reading, answer=decision.checked(reading.answer | chances.stated))
    return reading if reading.partial is None else replace(reading, partial=reading.partial | chances.stated)


def _read(decision: Decision, said: list[str | JsonObject], *, plain_speech: bool = True) -> Reading:
    objects = [part for part in said if isinstance(part, JsonObject)]
    prose = "".join(part for part in said if isinstance(part, str))
    if len(objects) == 1 and not prose.strip("`json. \r\n"):  # Perhaps in a code fence.
        return _stated(decision, objects[0])
    choices = [Labels(field) for field in decision.fields if isinstance(field, OneOf | SeveralOf)]
    lone = decision.fields[0] if len(decision.fields) == 1 else None
    said = [part if isinstance(part, str) or is_attempt(decision, part) else part.text for part in said]
    layout = Layout(said, choices[0] if lone and choices else None)
    if statements := layout.statements():
        return _final(decision, statements, layout.text, choices)
    if plain_speech and isinstance(lone, Text) and not objects and _is_plain_speech(prose, lone):
        return filled(decision, {lone.name: prose.strip()})
    reason = "It states no answer." if objects or prose.strip() else "It is empty, reasoning aside."
    return Reading(fault="unreadable", reason=reason)


def _stated(decision: Decision, value: JsonObject | str) -> Reading:
    if isinstance(value, str):
        return filled(decision, {decision.fields[0].name: value})
    if value.members is None:
        return Reading(
            fault="unreadable", reason="Its last JSON object is broken. Check its quotes, commas and braces."
        )
    return filled(decision, value.members)


def _final(decision: Decision, statements: list[Statement], text: str, choices: list[Labels]) -> Reading:
    """An answer that stands alone replaces those before it. Any other must agree with them all."""
    alone = [at for at, statement in enumerate(statements) if statement.standing == "alone"]
    if alone:  # After it, a line that only opens with an option is a remark like any other.
        last, *others = (one for one in statements[alone[-1] :] if one.standing != "opens a line")
    else:
        *others, last = statements
    reading = _stated(decision, last.value)
    if reading.answer is None:
        return reading
    if last.standing == "quoted":
        reason = "Its answer is only quoted in a sentence."
    elif any(_stated(decision, other.value).answer != reading.answer for other in others):
        reason = "It gives different answers, and marks none as final."
    elif _is_split(decision, statements):
        reason = "Its last JSON object has none of the fields of the one before. Put all in one object."
    elif not (reason := _doubt(reading.answer, last, text, choices)):
        return reading
    return Reading(None, reading.explanation, "ambiguous", reason)


def _doubt(answer: Answer, last: Statement, text: str, choices: list[Labels]) -> str:
    """What speaks against an answer: in the remarks after it and, unless it is set apart, in the words before it."""
    before, after = text[: last.end], text[last.end :]
    line = before.rpartition("\n")[2]
    set_apart = last.standing == "alone" or (len(line) == 1 and isinstance(last.value, JsonObject))
    values = [answer[labels.field.name] for labels in choices]
    chosen = {label for value in values for label in ([value] if isinstance(value, str) else value)}
    explaining = len(choices) > 1 or bool(re.match(r"\W*(?:my |the )?final ", line, re.I))
    for labels in choices:
        others = rivals(after, labels, chosen, explaining=explaining)
        if others := others or rivals("" if set_apart else before, labels, chosen, explaining=True):
            return f"Beside its answer it points at {min(others)!r}."
    return "It seems to take back its last answer, and states no other." if takes_back(after, choices, chosen) else ""


def _is_split(decision: Decision, statements: list[Statement]) -> bool:
    objects = [one.value.members or {} for one in statements if isinstance(one.value, JsonObject)][-2:]
    given = [given_in(decision, members).keys() for members in objects]
    return len(given) == 2 and all(given) and given[0].isdisjoint(given[1])


def _is_plain_speech(text: str, field: Text) -> bool:
    """Text with headings such as `Explanation:` mixes private words with public ones, so none of it is delivered."""
    names = "|".join([*REMARKS, "answer", "answer is", "notes.to.self", re.escape(field.name)])
    heading = rf"""(?:^[#*>\- ]{{0,8}}|["']|[.!?] |final )(?:my |private )?(?:{names})["'*]{{0,3}} ?:|```|\Athought\n"""
    return bool(text.strip()) and not re.search(heading, text, re.IGNORECASE | re.MULTILINE)

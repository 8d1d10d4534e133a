"""Forms as text: how one is shown, its JSON schema, and strict reading of an answer."""

import json
import re
from collections.abc import Mapping
from typing import Any

from games._common.errors import IllegalMove
from games.forms import Answer, Chances, Decision, Field, OneOf, SeveralOf, Text, Written

EXPLANATION = "explanation"
MAX_ANSWER_LENGTH = 100_000
_NUMBER = re.compile(r"-?[0-9]{1,9}")


def is_numbered(field: OneOf | SeveralOf) -> bool:
    """Labels that are numbers themselves, such as bids, would be confused with option numbers."""
    return not any(map(_NUMBER.fullmatch, field.options))


def describe(decision: Decision, *, beside_rules: bool = False) -> str:
    return "\n".join([decision.question, *(_describe_field(field, beside_rules) for field in decision.fields)])


def _describe_field(field: Field, beside_rules: bool) -> str:
    about = f" ({field.about})" if field.about else ""
    heading = f'"{field.name}"{about}: {_demand(field)}'
    if isinstance(field, Chances):
        defaults = " | ".join(f"{option}: {field.default[option]:.2g}" for option in field.options)
        return f"{heading}. Any that you leave out takes the default shown here.\n{defaults}"
    if field.default is not None:
        heading += f"; if left out, {json.dumps(field.default, ensure_ascii=False)}"
    if isinstance(field, Text):
        return f"{heading}."
    if beside_rules and field.listed_in_rules:
        return f"{heading}.\nThe options are 1 to {len(field.options)}, as the rules number them."
    notes = field.notes or {}
    shown = [f"{label} ({notes[label]})" if label in notes else label for label in field.options]
    if not is_numbered(field):
        return f"{heading}. Give the value itself: {', '.join(shown)}"
    separator = " | " if field.notation else "\n"
    return f"{heading}.\n{separator.join([f'{number}. {option}' for number, option in enumerate(shown, 1)])}"


def _demand(field: Field) -> str:
    if isinstance(field, Text):
        return f"text of at most {field.max_length} characters"
    if isinstance(field, OneOf):
        return "choose one"
    if isinstance(field, Chances):
        return "a chance from 0 to 1 for each of these, by name, which no other player sees"
    order = ", in order" if field.ordered else ""
    return f"a list of {field.bounds()} of these{order}{', repeats allowed' if field.repeats else ''}"


def schema(decision: Decision) -> dict[str, Any]:
    """The JSON schema of a reply. The explanation comes first, so that a model writes it before it chooses."""
    properties = {EXPLANATION: {"type": "string"}} | {field.name: _field_schema(field) for field in decision.fields}
    return _object(properties)


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _field_schema(field: Field) -> dict[str, Any]:
    if isinstance(field, Text):
        return {"type": "string"}
    if isinstance(field, Chances):
        return _object({option: {"type": "number"} for option in field.options})
    option: dict[str, Any] = {"type": "string", "enum": list(dict.fromkeys(field.options))}
    if is_numbered(field):
        option = {"type": "integer", "enum": list(range(1, len(field.options) + 1))}
    if isinstance(field, OneOf):
        return option
    items = option if field.options else {"type": "integer"}
    return {"type": "array", "items": items, "minItems": field.at_least, "maxItems": field.at_most}


def answer_text(answer: Mapping[str, Written]) -> str:
    """An answer as text that `parse` reads back."""
    return json.dumps(answer, ensure_ascii=False)


def move_text(answer: Mapping[str, Written]) -> str:
    """For a cell of a table: a lone option as its label, and any other answer as JSON."""
    values = list(answer.values())
    return values[0] if len(values) == 1 and isinstance(values[0], str) else answer_text(answer)


def parse(decision: Decision, text: str) -> Answer:
    """Read a JSON object of fields or, for a lone field, its bare value. An option is its exact label or its number."""
    if len(text) > MAX_ANSWER_LENGTH:
        raise IllegalMove(f"The answer is longer than {MAX_ANSWER_LENGTH:,} characters.")
    try:
        return _parse(decision, text.strip())
    except RecursionError:
        raise IllegalMove("The answer is nested too deeply.") from None


def _parse(decision: Decision, data: Any) -> Answer:
    try:
        decoded = json.loads(data)
    except ValueError:
        decoded = None
    lone = decision.lone_field()
    if isinstance(decoded, dict):
        data = decoded
    elif lone is None:
        raise IllegalMove('Answer with a JSON object, such as {"field": 1}.')
    elif isinstance(lone, Text) or data in lone.options:
        data = {lone.name: data}
    elif isinstance(decoded, list | str):
        data = {lone.name: decoded}
    elif isinstance(lone, SeveralOf):
        data = {lone.name: [part.strip() for part in data.split(",") if part.strip()]}
    else:
        data = {lone.name: data}
    fields = {field.name: field for field in decision.fields}
    data.pop(EXPLANATION, None)
    return decision.checked({name: _value(fields[name], v) if name in fields else v for name, v in data.items()})


def _value(field: Field, value: Any) -> Any:
    if isinstance(field, Chances) and isinstance(value, dict):
        return {option: _number(chance) for option, chance in value.items()}
    if isinstance(field, Text | Chances):
        return value
    if isinstance(field, SeveralOf) and isinstance(value, list):
        return [option_label(field, item) for item in value]
    return option_label(field, value)


def _number(value: object) -> object:
    """NumPy's numbers arrive as text."""
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return None


def option_label(field: OneOf | SeveralOf, value: object) -> str:
    """The label that an exact label or an option number stands for."""
    written = str(value) if isinstance(value, str | int) and not isinstance(value, bool) else None
    if written is not None and written in field.options:
        return written
    if written is not None and is_numbered(field) and _NUMBER.fullmatch(written):
        if 1 <= int(written) <= len(field.options):
            return field.options[int(written) - 1]
        raise IllegalMove(f"There is no option {written} for {field.name!r}: they run from 1 to {len(field.options)}.")
    if isinstance(field, OneOf) and isinstance(value, list):
        raise IllegalMove(f"{field.name!r} takes one option, not a list.")
    raise field.refusal(value)

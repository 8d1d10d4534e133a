"""The loopback server's default answers: legal, and a function of the prompt alone. They show no skill."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

_HEADING = re.compile(
    r'^"(?P<name>[^"\n]+)"(?: \(.*\))?: '
    r"(?:(?P<text>text of at most \d+ characters)|choose one"
    r"|(?P<chances>a chance from 0 to 1 .*?)"
    r"|a list of (?:exactly|(?P<least>\d+) to) (?P<most>\d+) of these(?:, in order)?(?P<repeats>, repeats allowed)?)"
    r"(?:; if left out, .*?)?\.(?: Give the value itself: (?P<values>.*))?$",
    re.MULTILINE,
)
_NOTE = re.compile(r" \([^()]*\)")
_WORDS = {"explanation": "A test double chose this.", "notes_to_self": "A test double wrote this."}


@dataclass(frozen=True, slots=True)
class _Choice:
    """A field to fill. Without options it is text; without a size, a single option."""

    options: Sequence[object] | None = None
    size: tuple[int, int] | None = None
    repeats: bool = False
    chances: bool = False

    def draw(self, rng: Random) -> object:
        if self.chances:
            return {option: round(rng.random(), 2) for option in self.options or ()}
        if self.options is None:
            return ""
        if self.size is None:
            return rng.choice(self.options)
        if not self.options:
            return []
        least, most = self.size
        if self.repeats or least > len(self.options):
            return rng.choices(self.options, k=rng.randint(least, most))
        return rng.sample(self.options, rng.randint(least, min(most, len(self.options))))


def legal_answer(questions: Sequence[str], schema: Mapping[str, Any] | None) -> str:
    """Fill in the schema or else the latest form. A rule across fields is shown in neither, so it may be broken."""
    rng = Random("\n".join(questions).encode(errors="replace"))
    parts = schema.get("properties", {}) if schema else {}
    schema_says_all = parts and all("enum" in part for name, part in parts.items() if name not in _WORDS)
    form = {} if schema_says_all else next(filter(None, map(_form, reversed(questions))), {})
    fields = {"explanation": _Choice(), **form}
    if schema:
        fields = {name: _from_schema(part, form.get(name)) for name, part in parts.items()}
    return json.dumps({name: _WORDS.get(name) or field.draw(rng) for name, field in fields.items()})


def _form(text: str) -> dict[str, _Choice]:
    return {heading["name"]: _from_heading(heading, text[heading.end() :]) for heading in _HEADING.finditer(text)}


def _from_heading(heading: re.Match[str], rest: str) -> _Choice:
    if heading["text"]:
        return _Choice()
    if heading["chances"]:
        return _Choice([entry.rpartition(": ")[0] for entry in rest.split("\n")[1].split(" | ")], chances=True)
    size = (int(heading["least"] or heading["most"]), int(heading["most"])) if heading["most"] else None
    values = heading["values"]
    options = _NOTE.sub("", values).split(", ") if values else range(1, _count_options(rest) + 1)
    return _Choice(options, size, bool(heading["repeats"]))


def _count_options(text: str) -> int:
    """Options stand one to a line or, in a notation, all on one line between bars. Or the rules list them."""
    if in_rules := re.match(r"\nThe options are 1 to (\d+),", text):
        return int(in_rules[1])
    lines = text.split("\n")[1:]
    entries = lines[0].split(" | ") if lines and " | 2. " in lines[0] else lines
    return next((n for n, entry in enumerate(entries) if not entry.startswith(f"{n + 1}. ")), len(entries))


def _from_schema(part: Mapping[str, Any], shown: _Choice | None) -> _Choice:
    if part.get("type") == "array":
        # The form says what a schema cannot: which options may be taken twice.
        if shown and shown.size:
            return shown
        options = _from_schema(part["items"], None).options or ()
        return _Choice(options, (part.get("minItems", 0), part.get("maxItems", len(options))))
    if part.get("type") == "object":
        return _Choice(list(part.get("properties", ())), chances=True)
    if "enum" in part:
        return _Choice(part["enum"])
    if shown:
        return shown
    if part.get("type") == "integer":
        return _Choice(range(part.get("minimum", 1), part.get("maximum", 1) + 1))
    return _Choice([False, True]) if part.get("type") == "boolean" else _Choice()

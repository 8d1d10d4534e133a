"""The marks by which a drawing lets a person choose on the board. The leak test covers them with the drawing."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from games.conformance.case import RandomMatch, require
from games.forms import Decision, OneOf, SeveralOf
from games.game import AnyGame

_SHAPES = ("rect", "circle", "polygon")
_ATTRIBUTES = ("data-option", "data-slot", "data-piece")


def inspect_marks(game: AnyGame, match: RandomMatch) -> None:
    for decision in game.pending():
        marks = list(_marks(ElementTree.fromstring(game.draw(game.snapshot(decision.seat))), moved=False))
        names = {
            name for mark in marks if "data-option" in mark.attrib for name in mark.attrib["data-option"].split("|")
        }
        require("" not in names, "data-option holds an empty name.")
        _require_pieces_fit(marks, decision)
        labels = "\n".join(label for f in decision.fields if isinstance(f, OneOf | SeveralOf) for label in f.options)
        match.names_marked |= names
        starts = tuple(f"{field.name}:" for field in decision.fields)
        match.names_used |= {name for name in names if name.startswith(starts) or _holds(labels, name)}


def require_marks_used(matches: list[RandomMatch]) -> None:
    if marked := {name for match in matches for name in match.names_marked}:
        problem = f"no option holds any name in data-option, such as {min(marked)!r}, as whole words."
        require(any(match.names_used for match in matches), problem)


def _holds(labels: str, name: str) -> bool:
    return name.lower() in labels.lower() and bool(re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", labels, re.I))


def _marks(element: Element, *, moved: bool) -> Iterator[Element]:
    moved = moved or "transform" in element.attrib
    if attribute := next((name for name in _ATTRIBUTES if name in element.attrib), None):
        shape = next(iter(element), element) if attribute == "data-piece" else element
        place = "a group that starts with " * (attribute == "data-piece")
        sound = shape.tag.rpartition("}")[2] in _SHAPES and (shape is element) != bool(place)
        require(sound, f"{attribute} belongs on {place}a rect, a circle or a polygon.")
        require(not moved and "transform" not in shape.attrib, f"a part with {attribute} cannot be under a transform.")
        yield element
    for child in element:
        yield from _marks(child, moved=moved)


def _require_pieces_fit(marks: list[Element], decision: Decision) -> None:
    slots = Counter(mark.attrib["data-slot"] for mark in marks if "data-slot" in mark.attrib)
    pieces = {mark.attrib["data-piece"]: mark.get("data-count", "") for mark in marks if "data-piece" in mark.attrib}
    require(all(map(str.isdecimal, pieces.values())), "each data-piece needs a whole number as its data-count.")
    spare = slots.total() - sum(map(int, pieces.values()))
    require(spare >= 0, "the drawing has more pieces than slots.")
    lists = {field.name: field for field in decision.fields if isinstance(field, SeveralOf)}
    for name, count in slots.items():
        require(name in lists, f"data-slot names {name!r}, which is no SeveralOf in the seat's form.")
        field = lists[name]
        require(field.at_least <= count <= field.at_most, f"{name!r} has {count} slots, and needs {field.bounds()}.")
        require(pieces.keys() <= {*field.options}, f"each data-piece must be an option of {name!r}.")
        blanks = {*field.options} - pieces.keys()
        require(not spare or len(blanks) == 1, f"{name!r} needs just one option with no piece, for its empty slots.")

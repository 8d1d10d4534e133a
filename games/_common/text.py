"""Keeps other people's text as text, in a terminal, a spreadsheet or a JSON file."""

import json
import re

from pydantic_core import PydanticSerializationError, to_json

# Control codes, line separators, direction overrides and halves of surrogate pairs; not tab or newline.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_PLAIN_ASCII = bytes(code for code in range(128) if not _UNPRINTABLE.match(chr(code)))


def printable(text: str) -> str:
    """Safe for a terminal, a log or XML: characters that act rather than show are spelt out."""
    if text.isascii() and not text.encode().translate(None, _PLAIN_ASCII):  # Six times as fast as the search.
        return text
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def json_bytes(data: object) -> bytes:
    """Compact ASCII JSON, at several times the standard library's speed."""
    try:
        plain = to_json(data)  # Escaping is several times slower, and most text needs none.
        return plain if plain.isascii() else to_json(data, ensure_ascii=True)
    except PydanticSerializationError:  # It refuses half a surrogate pair, which a model's text can hold.
        return json.dumps(data, separators=(",", ":")).encode()


def one_line(value: object) -> str:
    """A cell of a table. `None` is empty."""
    return "" if value is None else printable(str(value)).replace("\n", r"\n").replace("\t", r"\t")


def spreadsheet_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def encodable(text: str) -> str:
    """Without halves of surrogate pairs, which Arrow refuses."""
    return text if text.isascii() else text.encode(errors="replace").decode()

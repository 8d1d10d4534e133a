"""JSON as models write it: either kind of quote, bare words, comments, trailing commas and raw newlines."""

import json
import re
from contextlib import suppress

MAX_DEPTH = 16
MAX_VALUES = 50_000

Loose = str | bool | None | list["Loose"] | dict[str, "Loose"]
"""Numbers stay as they were written."""

_GAP = re.compile(r"(?:\s++|//[^\n]*+|#[ ][^\n]*+|/\*[^*]{0,500}+\*/)*+")
_STRING = re.compile(
    r""""((?:[^"\\]|\\.)*+)"
    |\u201c((?:[^\u201c\u201d\\]|\\.)*+)\u201d
    |'((?:[^'\\]|\\.|'(?![ \t]*+[,:}\]\r\n]))*+)'  # An apostrophe closes a string only where one can end.
    """,
    re.DOTALL | re.VERBOSE,
)
_BARE_KEY = re.compile(r"\w[\w -]{0,80}")
_BARE_VALUE = re.compile(r"""(?:[^,{}\[\]"'\u201c\n/:#]|/(?![/*])|\#(?![ ]))++""")
_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})++|\\["\\/bfnrt']""")
_CONSTANTS = {"null": None, "true": True, "false": False}


class MalformedJson(Exception):
    """The text is not JSON, even loosely."""


class OverLimit(Exception):
    """The message says which limit."""


def _members(pairs: list[tuple[str, Loose]]) -> dict[str, Loose]:
    members: dict[str, Loose] = {}
    for key, value in pairs:
        members.pop(key, None)  # A repeated key counts where it was last written.
        members[key] = value
    return members


_STRICT = json.JSONDecoder(object_pairs_hook=_members, parse_int=str, parse_float=str, parse_constant=str)


class Parser:
    """Reads values anywhere in one text. All its reads share one allowance, which bounds the work."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._allowance = MAX_VALUES
        self._within_limits = len(text) <= MAX_VALUES and text.count("{") + text.count("[") <= MAX_DEPTH

    def value_at(self, start: int) -> tuple[Loose, int]:
        """The value that starts here, and where it ends."""
        if self._within_limits:  # The standard decoder is many times quicker, but knows nothing of our limits.
            with suppress(json.JSONDecodeError):
                return _STRICT.raw_decode(self._text, start)
        self._at = start
        return self._value(0), self._at

    def _value(self, depth: int) -> Loose:
        self._allowance -= 1
        if self._allowance < 0:
            raise OverLimit(f"It holds more than {MAX_VALUES:,} JSON values.")
        if depth > MAX_DEPTH:
            raise OverLimit(f"Its JSON is nested more than {MAX_DEPTH} levels deep.")
        if self._take("{"):
            return self._object(depth)
        if self._take("["):
            return self._list(depth)
        if (string := self._string()) is not None:
            return string
        word = self._bare(_BARE_VALUE)
        return _CONSTANTS.get(word.lower(), word)

    def _object(self, depth: int) -> dict[str, Loose]:
        pairs = []
        while not self._take("}"):
            if (key := self._string()) is None:
                key = self._bare(_BARE_KEY)
            if not self._take(":"):
                raise MalformedJson
            pairs.append((key, self._value(depth + 1)))
            if self._closed_by("}"):
                break
        return _members(pairs)

    def _list(self, depth: int) -> list[Loose]:
        items = []
        while not self._take("]"):
            items.append(self._value(depth + 1))
            if self._closed_by("]"):
                break
        return items

    def _closed_by(self, bracket: str) -> bool:
        if self._take(","):
            return False
        if self._take(bracket):
            return True
        raise MalformedJson

    def _take(self, mark: str) -> bool:
        self._match(_GAP)
        found = self._text.startswith(mark, self._at)
        self._at += found
        return found

    def _string(self) -> str | None:
        found = self._match(_STRING)
        return None if found is None else _ESCAPE.sub(_unescaped, found[found.lastindex or 0])

    def _bare(self, pattern: re.Pattern[str]) -> str:
        if (found := self._match(pattern)) is None:
            raise MalformedJson
        return found[0].strip()

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
            self._allowance -= len(found[0]) // 1000
        return found


def _unescaped(escape: re.Match[str]) -> str:
    return "'" if escape[0] == "\\'" else str(json.loads(f'"{escape[0]}"'))

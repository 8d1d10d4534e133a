"""JSON as models write it: either kind of quote, bare words, comments, trailing commas and raw newlines."""

import json
import re
from contextlib import suppress

MAX_DEPTH = 16
MAX_TOKENS = 100_000

Loose = str | bool | None | list["Loose"] | dict[str, "Loose"]
"""Numbers stay as they were written."""

_TOKEN = re.compile(
    r"""(?:\s++|//[^\n]*+|\#[ ][^\n]*+|/\*[^*]{0,500}+\*/)*+
    (?:(?P<mark>[{}\[\],:])
    |"((?:[^"\\]|\\.)*+)"
    |\u201c((?:[^\u201c\u201d\\]|\\.)*+)\u201d
    |'((?:[^'\\]|\\.|'(?![ \t]*+[,:}\]\r\n]))*+)'  # An apostrophe closes a string only where one can end.
    |(?P<bare>(?:[^,{}\[\]"'\u201c\n/:\#]|/(?![/*])|\#(?![ ]))++))""",
    re.DOTALL | re.VERBOSE,
)
_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})++|\\["\\/bfnrt']""")
_STRICT = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


class OverLimit(Exception):
    """The message says which limit."""


class Parser:
    """Reads values anywhere in one text. All its reads share one allowance, which bounds the work."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._allowance = MAX_TOKENS
        self._within_limits = len(text) <= MAX_TOKENS and text.count("{") + text.count("[") <= MAX_DEPTH

    def object_at(self, at: int) -> tuple[dict[str, Loose], int] | None:
        """The object that starts here and where it ends, unless it is broken. It is respelled as strict JSON."""
        if self._within_limits:  # The standard decoder is many times quicker, but knows nothing of our limits.
            with suppress(json.JSONDecodeError):
                return _STRICT.raw_decode(self._text, at)
        strict, depth = [","], 0
        while token := _TOKEN.match(self._text, at):
            mark, at = token["mark"], token.end()
            is_value = mark in (None, "{", "[")
            if is_value and strict[-1] not in "{[,:":
                break
            depth += (mark in ("{", "[")) - (mark in ("}", "]"))
            self._allowance -= 1 + len(token[0]) // 1000
            if self._allowance < 0:
                raise OverLimit(f"It holds more than {MAX_TOKENS:,} JSON tokens.")
            if depth > MAX_DEPTH:
                raise OverLimit(f"Its JSON is nested more than {MAX_DEPTH} levels deep.")
            if mark in ("}", "]") and strict[-1] == ",":
                strict.pop()
            strict.append(mark or _scalar(token))
            if depth == 0:
                with suppress(json.JSONDecodeError):
                    return _STRICT.decode("".join(strict[1:])), at
                break
        return None


def _scalar(token: re.Match[str]) -> str:
    if word := token["bare"] and token["bare"].strip():
        return word.lower() if word.lower() in ("null", "true", "false") else json.dumps(word)
    return json.dumps(_ESCAPE.sub(_unescaped, token[token.lastindex or 0]))


def _unescaped(escape: re.Match[str]) -> str:
    return "'" if escape[0] == "\\'" else str(json.loads(f'"{escape[0]}"'))

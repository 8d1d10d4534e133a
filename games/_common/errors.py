"""The errors that users and players are meant to read."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

MAX_NAMES_LISTED = 30
# What follows "key:" with no space, a vendor's prefix, or a long run of letters and digits.
_KEY = re.compile(
    r"(?<=key[:=])[^\s'\"]+|\b(?:sk|xai|gsk|hf)[-_][\w-]{6,}|\bAIza[\w-]+|[\w-]*(?=[a-z]*\d)[a-z\d]{24,}[\w-]*",
    re.IGNORECASE,
)


class InputError(ValueError):
    """Something the user gave us is wrong. The message names the place and the fix."""


class EngineMissing(InputError):
    """A game needs a program or package that is not installed. The message has the install command."""


class IllegalMove(ValueError):
    """A decision broke the rules and changed nothing. The message is safe to show to that seat."""


class NoAnswer(Exception):
    """A player used up its tries. `partial` holds the fields that it did fill legally."""

    def __init__(self, reason: str, partial: Mapping[str, Any] | None = None) -> None:
        super().__init__(reason)
        self.partial = dict(partial or {})


def brief(value: object, limit: int = 80) -> str:
    """Someone else's value, quoted on one short line for use in a message."""
    text = repr(value[: limit + 1] if isinstance(value, str) else value)
    return text if len(text) <= limit else f"{text[:limit]}..."


def without_keys(text: str) -> str:
    """Text for a message, less anything that looks like an API key typed in the wrong place."""
    return _KEY.sub("[key]", text)


def suggest(name: object, valid: Iterable[str], advice: str = "") -> str:
    """The nearest valid name as a question or, when none is near, the list and any `advice`."""
    names = {candidate.casefold(): candidate for candidate in valid}
    if nearest := difflib.get_close_matches(str(name)[:200].casefold(), names, n=1):
        return f"Did you mean {names[nearest[0]]!r}?"
    listed = list(names.values())
    more = ", ..." if len(listed) > MAX_NAMES_LISTED else "."
    return f"Choose from: {', '.join(listed[:MAX_NAMES_LISTED])}{more} {advice}".rstrip()


def unknown(kind: str, name: object, valid: Iterable[str], advice: str = "") -> InputError:
    return InputError(f"unknown {kind} {without_keys(brief(name))}. {suggest(name, valid, advice)}")


@contextmanager
def under(where: str) -> Iterator[None]:
    """Start the message of any `InputError` with `where`, such as a file or a key."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {str(error).removeprefix(': ')}") from error.__cause__

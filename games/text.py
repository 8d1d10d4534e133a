"""Shows one seat's text to another."""

import json

from games._common.text import printable

__all__ = ["quoted"]


def quoted(text: str) -> str:
    """`text` as one quoted line, which cannot pass for the moderator or another speaker."""
    return printable(json.dumps(text, ensure_ascii=False))

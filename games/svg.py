"""Just enough to write SVG in which text stays text."""

import functools
import unicodedata
from collections.abc import Iterable
from html import escape

from games._common.text import printable

__all__ = ["document", "element", "rect", "text", "text_width", "wrapped"]

FONT = "Source Sans Pro, Calibri, Helvetica, Arial, sans-serif"
"""The first is the one that `games.raster` draws with; a browser may take another."""
_ELLIPSIS = "…"


def element(tag: str, *children: str, **attributes: str | float) -> str:
    """A `tag` around `children`, markup from this module. Underscores in the names of `attributes` become hyphens."""
    written = "".join(f' {name.replace("_", "-")}="{_value(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{''.join(children)}</{tag}>" if children else f"<{tag}{written}/>"


def rect(x: float, y: float, width: float, height: float, fill: str, **attributes: str | float) -> str:
    """A rectangle of `width` by `height` in the colour `fill`, its top left at `x`, `y`, with any more `attributes`."""
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def text(
    x: float, y: float, content: object, size: float = 14, fill: str = "#1c2330", **attributes: str | float
) -> str:
    """`content` as plain text at `x`, `y`, in the font `size` and the colour `fill`, with any more `attributes`."""
    return element("text", _value(str(content)), x=x, y=y, font_size=size, fill=fill, **attributes)


def document(width: int, height: int, parts: Iterable[str], background: str = "#f7f5ef") -> str:
    """A whole drawing of `width` by `height`: the `parts`, in order, over the colour `background`."""
    return element(
        "svg",
        rect(0, 0, width, height, background),
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        font_family=FONT,
    )


def text_width(content: str, size: float) -> float:
    """About how wide `content` is in the font `size`, in any script. It errs on the wide side."""
    return size * sum(map(_ems, content))


def wrapped(content: str, width: float, size: float, most: int = 1) -> list[str]:
    """`content` as at `most` so many lines, each within `width` in the font `size`. An ellipsis marks a cut."""
    rest, lines = printable(" ".join(content.split())), list[str]()
    while rest and len(lines) < most:
        end = _fitting(rest, width / size)
        if end < len(rest) and len(lines) == most - 1:
            return [*lines, rest[: _fitting(rest, width / size - _ems(_ELLIPSIS))].rstrip() + _ELLIPSIS]
        # Chinese has no spaces, and may break anywhere.
        if end < len(rest) and not _is_wide(rest[end]) and (space := rest.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return lines


def _fitting(content: str, ems: float) -> int:
    """How many characters fit, and at least one."""
    for count, character in enumerate(content):
        if (ems := ems - _ems(character)) < 0:
            return max(count, 1)
    return len(content)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@functools.cache
def _ems(character: str) -> float:
    if character.isascii():
        narrow, wide = character in " .,:;'!|()[]/-Iijlft", character in "mwMW@%"
        return 0.32 if narrow else 0.88 if wide else 0.68 if character.isupper() else 0.54
    if unicodedata.combining(character):
        return 0
    if unicodedata.category(character) == "So":  # Emoji.
        return 1.3
    return 0.8 if unicodedata.name(character, "").startswith(("LATIN", "CYRILLIC", "GREEK")) else 1.02


def _value(value: str | float) -> str:
    return escape(printable(value)) if isinstance(value, str) else f"{round(value, 2):g}"

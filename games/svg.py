"""Just enough to write SVG in which text stays text."""

from collections.abc import Iterable
from html import escape

from games._common.text import printable

__all__ = ["document", "element", "rect", "text"]

FONT = "Source Sans Pro, Calibri, Helvetica, Arial, sans-serif"
"""The first is the one that `games.raster` draws with; a browser may take another."""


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


def _value(value: str | float) -> str:
    return escape(printable(value)) if isinstance(value, str) else f"{round(value, 2):g}"

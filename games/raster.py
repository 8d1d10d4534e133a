"""Drawings as pixels. Only the font that we depend on is used, so every machine gives the same picture."""

import io
from importlib.resources import files
from typing import TYPE_CHECKING

import resvg_py

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["png", "rgb_array"]

_FAMILY = "Source Sans Pro"
_FONT_FILES = [
    str(files("font_source_sans_pro") / "files" / f"SourceSansPro-{style}.ttf") for style in ("Regular", "Bold", "It")
]


def png(svg: str) -> bytes:
    """The drawing `svg` as PNG, on white."""
    # resvg drops text whose family it lacks, but falls back on the serif family first, so that is ours too.
    return resvg_py.svg_to_bytes(
        svg_string=svg,
        background="white",
        skip_system_fonts=True,
        font_files=_FONT_FILES,
        font_family=_FAMILY,
        serif_family=_FAMILY,
        sans_serif_family=_FAMILY,
        monospace_family=_FAMILY,
    )


def rgb_array(picture: bytes) -> "NDArray[np.uint8]":
    """The PNG `picture` as height by width by 3."""
    import numpy as np
    from PIL import Image

    return np.array(Image.open(io.BytesIO(picture)).convert("RGB"))

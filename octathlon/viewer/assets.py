"""The files of the site that are the same for every folder, and the form in which data reaches it."""

import base64
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_SITE = Path(__file__).parent / "site"
_FONTS = ("SourceSansPro-Regular.otf", "SourceSansPro-Semibold.otf", "SourceSansPro-Bold.otf", "LICENSE.txt")
_SERVED = b'<html lang="en" data-served>'


def assets(*, served: bool) -> dict[str, bytes]:
    """By path. The font is the one that the games lay their drawings out for."""
    found = {path.relative_to(_SITE).as_posix(): path.read_bytes() for path in _SITE.rglob("*") if path.is_file()}
    found |= {f"fonts/{name}": _font_file(name) for name in _FONTS}
    if served:
        found["index.html"] = found["index.html"].replace(b'<html lang="en">', _SERVED)
    return found


def font() -> Json:
    """For a saved chart to carry. A page opened from disk cannot read the font's own file."""
    return {"otf": base64.b64encode(_font_file(_FONTS[0])).decode()}


def _font_file(name: str) -> bytes:
    return (files("font_source_sans_pro") / "files" / name).read_bytes()


def as_json(data: object) -> bytes:
    """JSON has no infinity, so a figure that is not finite becomes null."""
    try:
        return json.dumps(data, separators=(",", ":"), allow_nan=False).encode()
    except ValueError:
        return as_json(json.loads(json.dumps(data), parse_constant=lambda _: None))

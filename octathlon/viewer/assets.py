"""The files of the site that are the same for every folder, and the form in which data reaches it."""

import base64
import json
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_SITE = Path(__file__).parent / "site"
_FONTS = ("SourceSansPro-Regular.otf", "SourceSansPro-Semibold.otf", "SourceSansPro-Bold.otf", "LICENSE.txt")
_SERVED = b'<html lang="en" data-served>'
_JOINED = {
    "js/app.js": re.compile(rb' *<script defer src="(.+)"></script>\s*?\n'),
    "css/base.css": re.compile(rb' *<link rel="stylesheet" href="(.+)">\s*?\n'),
}
"""Each of these files stands for all of its kind that the page names, since fifty requests are slow."""


def assets(*, served: bool) -> dict[str, bytes]:
    """By path. The font is the one that the games lay their drawings out for."""
    found = {path.relative_to(_SITE).as_posix(): path.read_bytes() for path in _SITE.rglob("*") if path.is_file()}
    found |= {f"fonts/{name}": _font_file(name) for name in _FONTS}
    page = found["index.html"]
    for name, tag in _JOINED.items():
        parts = list(tag.finditer(page))
        found[name] = b"\n".join([found.pop(part[1].decode()) for part in parts])
        for part in parts:
            if part[1].decode() != name:
                page = page.replace(part[0], b"")
    found["index.html"] = page.replace(b'<html lang="en">', _SERVED) if served else page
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

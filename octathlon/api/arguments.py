"""Arguments that take one thing or several."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from games import InputError
from games._common.errors import brief

Names = str | Iterable[str]
StrPath = str | PathLike[str]


def as_list(given: Any) -> list[Any]:
    """One thing stands for a list of one."""
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if several else [] if given is None else [given]


def paths_in(given: StrPath | Iterable[StrPath], argument: str) -> list[Path]:
    places = as_list(given)
    for place in places:
        if not isinstance(place, str | PathLike):
            raise InputError(f"{argument}: needs paths, not {brief(place)}.")
    return [Path(place).expanduser() for place in places]

"""Optional packages, and how to add one to this very environment."""

import importlib.util
import sys

from games._common.errors import InputError


def require_extra(module: str, extra: str, needed_by: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise InputError(f"{needed_by} needs the `{extra}` extra. {how_to_install(extra)}")


def how_to_install(extra: str) -> str:
    """The commands name the extra's own packages, since Octathlon is on no index and there may be no checkout."""
    from importlib.metadata import requires

    declared = (line.partition(";") for line in requires("octathlon") or ())
    packages = " ".join(f'"{package}"' for package, _, marker in declared if f"extra == '{extra}'" in marker)
    here = f'--python "{sys.executable}"'
    return f"Run `pip {here} install {packages}` or `uv pip install {here} {packages}`."

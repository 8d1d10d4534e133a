"""Finds the user's Freeciv."""

import functools
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from games._common.errors import EngineMissing

SERIES = ("3.0", "3.1", "3.2")
HOW_TO_INSTALL = (
    "Install Freeciv 3.0, 3.1 or 3.2: `sudo apt-get install freeciv-server` on Debian or Ubuntu, `brew install freeciv`"
    " on macOS. If it is not on PATH, set FREECIV_SERVER to the program."
)
_SCENARIO_FOLDERS = ("../share/games/freeciv/scenarios", "../share/freeciv/scenarios", "data/scenarios")


@dataclass(frozen=True, slots=True)
class Installation:
    program: Path
    version: str

    @property
    def series(self) -> str:
        return ".".join(self.version.split(".")[:2])

    def scenario(self, name: str) -> Path:
        for folder in _SCENARIO_FOLDERS:
            if (path := self.program.parent / folder / f"{name}.sav.gz").is_file():
                return path
        raise EngineMissing(f"civ: {self.program} came without the scenario {name}.sav.gz. {HOW_TO_INSTALL}")


def find() -> Installation:
    # Debian keeps games off root's PATH.
    folders = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/games", "/usr/local/games"])
    name = os.environ.get("FREECIV_SERVER") or "freeciv-server"
    if not (program := shutil.which(name, path=folders)):
        raise EngineMissing(f"civ needs Freeciv's server, and {name} was not found. {HOW_TO_INSTALL}")
    return _examined(Path(program).resolve())


@functools.cache
def _examined(program: Path) -> Installation:
    try:
        ran = subprocess.run(
            [program, "--version"],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
            stdin=subprocess.DEVNULL,
            **unprivileged(),  # type: ignore[call-overload]
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise EngineMissing(f"civ: {program} does not run ({error}). {HOW_TO_INSTALL}") from None
    found = re.search(r"Freeciv\D*(\d+\.\d+\.\d+)", ran.stdout + ran.stderr)
    installation = Installation(program, found[1] if found else "of an unknown version")
    if installation.series not in SERIES:
        raise EngineMissing(f"civ cannot play {program}, which is Freeciv {installation.version}. {HOW_TO_INSTALL}")
    return installation


def unprivileged() -> dict[str, object]:
    """Arguments for `Popen`. The server refuses to run as root."""
    if not hasattr(os, "geteuid") or os.geteuid():
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

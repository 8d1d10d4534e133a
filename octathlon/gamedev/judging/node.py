"""Node.js: the copy inside Playwright, so that its version is locked with ours."""

import functools
import os
import subprocess
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent / "js"
# Windows cannot start a program without this variable.
BARE_ENVIRONMENT = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}


def node() -> str:
    from playwright._impl._driver import compute_driver_executable

    return compute_driver_executable()[0]


@functools.cache
def node_version() -> str:
    return subprocess.run([node(), "--version"], capture_output=True, text=True, check=True).stdout.strip()


def confined(*readable: Path) -> list[str]:
    """Node with no leave to write, start programs or use the network. Before version 25 it cannot promise all that."""
    if int(node_version()[1:].partition(".")[0]) < 25:
        return [node()]
    return [node(), "--permission", *(f"--allow-fs-read={folder}" for folder in (SCRIPTS, *readable))]

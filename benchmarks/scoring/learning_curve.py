"""The curve of a test double in the tests' toy game, where only its notes can tell it the opponent's habit."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from utils.loopback import Loopback

ROOT = str(Path(__file__).resolve().parents[2])
DOORS = "tests.memory.doors"
LEARN = "learn doors --players m.yaml bot --matches 20 --series 5 --workers 1"


def install_the_game(folder: Path) -> None:
    """As a plug-in of any Python that has `folder` on its path."""
    package = folder / "doors-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: doors\nVersion: 1\n", encoding="utf-8")
    (package / "entry_points.txt").write_text(f"[octathlon.games]\ndoors = {DOORS}:Doors\n", encoding="utf-8")


def main() -> int:
    sys.path.insert(0, ROOT)  # Ahead of site-packages, where `cint` also installs a `tests`.
    with Loopback(import_module(DOORS).note_taker) as server, tempfile.TemporaryDirectory() as folder:
        install_the_game(Path(folder))
        Path(folder, "m.yaml").write_text(f"model_name: m\napi_url: {server.url}\n", encoding="utf-8")
        command = [sys.executable, "-m", "octathlon", *LEARN.split()]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([ROOT, folder])}
        printed = subprocess.check_output(command, cwd=folder, env=environment, text=True)
    print(printed, end="")
    return int("Memory helps" not in printed)


if __name__ == "__main__":
    sys.exit(main())

"""Eight short Civilization matches at once, and whether any server is left behind."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

AT_ONCE = 8
PLAY = f"play civ --players bot --matches {AT_ONCE} --concurrency {AT_ONCE} --set max_turns=5"


def servers(homes: str) -> int:
    """A server's folder goes only once its process has."""
    return len(list(Path(homes).glob("octathlon-civ-*")))


def main() -> int:
    with tempfile.TemporaryDirectory() as output, tempfile.TemporaryDirectory() as homes:
        Path(homes).chmod(0o755)  # Under root, the servers run as nobody.
        command = [sys.executable, "-m", "octathlon", *PLAY.split(), "--output", output]
        most = 0
        with subprocess.Popen(command, env=os.environ | {"TMPDIR": homes}, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                most = max(most, servers(homes))
                time.sleep(0.1)
        left = servers(homes)
    print(f"Servers at once: {most}; left behind: {left}.")
    return int(bool(run.returncode or left or most < AT_ONCE))


if __name__ == "__main__":
    sys.exit(main())

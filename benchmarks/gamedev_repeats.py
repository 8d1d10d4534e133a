"""Judges the starter pack's reference, broken and allowed games five times. Each verdict must be right each time."""

import argparse
import subprocess
import sys

from octathlon.gamedev.pack import Pack


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=[task.name for task in Pack.read().tasks])
    parser.add_argument("--repeats", default="5")
    args = parser.parse_args()
    command = [sys.executable, "-m", "octathlon", "gamedev", "validate", "--repeats", args.repeats]
    runs = [subprocess.Popen([*command, task], stdout=subprocess.PIPE, text=True) for task in args.tasks]
    for run in runs:
        print(run.communicate()[0], end="", flush=True)
    return int(any(run.returncode for run in runs))


if __name__ == "__main__":
    sys.exit(main())

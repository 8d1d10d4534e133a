"""One long `bot` match through the runner: how the time and the memory divide between us and the server. POSIX only."""

import argparse
import resource
import sys
import tempfile
import time
from pathlib import Path

from agent_eval.records.files import read_trajectory, trajectory_paths
from octathlon.cli import main as octathlon

SCENE = ["map=generated", "rivals=2", "ai_level=novice"]
MOST_OF_THE_TIME = 0.25
_RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", default=SCENE, metavar="KEY=VALUE", help=f"default: {SCENE}")
    parser.add_argument("--turns", default="400")
    parser.add_argument("--seed", default="1")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as output:
        started = time.monotonic()
        command = f"play civ --players bot --matches 1 --workers 1 --seed {args.seed} --set max_turns={args.turns}"
        command += "".join(f" --set {setting}" for setting in args.settings)
        if status := octathlon([*command.split(), "--output", output]):
            return status
        wall = time.monotonic() - started
        ours, theirs = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        (path,) = trajectory_paths(Path(output))
        match, size = read_trajectory(path), path.stat().st_size
    our_time, their_time = (used.ru_utime + used.ru_stime for used in (ours, theirs))
    # The two take turns, so this is the share of the wall time on a machine with nothing else to do.
    share = our_time / (our_time + their_time)
    print(f"Freeciv {match.summary.versions['freeciv']}. {match.summary.reason}")
    print(f"{len(match.steps)} forms, a trajectory of {size / 1e6:.1f} MB, {wall:.0f} s of wall time")
    print(f"Octathlon: {our_time:.1f} CPU-seconds ({share:.1%}), at most {ours.ru_maxrss / _RSS_UNITS_PER_MB:.0f} MB")
    print(f"Server: {their_time:.1f} CPU-seconds, at most {theirs.ru_maxrss / _RSS_UNITS_PER_MB:.0f} MB")
    return int(share >= MOST_OF_THE_TIME)


if __name__ == "__main__":
    sys.exit(main())

"""How long a round of seven models takes, in latencies of the loopback test double. One by one would take seven."""

import argparse
import contextlib
import io
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from octathlon.cli import main as octathlon
from utils.loopback import Loopback, Received, play

POWERS = 7
TARGET = 1.25


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=2.0, help="seconds")
    latency = parser.parse_args().latency
    arrivals: list[float] = []

    def respond(request: Received) -> str:
        arrivals.append(time.monotonic())
        return play(request)

    with Loopback(respond, latency) as server, tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "double.yaml")
        config.write_text(f"model_name: double\napi_url: {server.url}\n", encoding="utf-8")
        with contextlib.redirect_stdout(io.StringIO()):
            line = ["play", "diplomacy", "--players", str(config), "--set", "max_years=1", "--output", folder]
            if status := octathlon(line):
                return status
    rounds = [(later - earlier) / latency for earlier, later in pairwise(arrivals[::POWERS])]
    print(f"{len(arrivals)} calls, {server.peak_in_flight} at once, each answered after {latency:g} s")
    print(f"a round takes {statistics.median(rounds):.2f} latencies ({min(rounds):.2f} to {max(rounds):.2f})")
    return int(statistics.median(rounds) > TARGET)


if __name__ == "__main__":
    sys.exit(main())

# /// script
# dependencies = ["inspect-ai==0.3.298"]
# ///
"""Times `octathlon --help` beside Inspect AI's `inspect --help`."""

import os
import shutil
import statistics
import subprocess
import sys
import time

PROGRAMS = ("octathlon", "inspect")
ROUNDS = 7
TARGET = 30


def seconds_for_help(program: str) -> float:
    path = shutil.which(program) or sys.exit(
        f"{program} is not on PATH. Run: make bench BENCHMARKS=benchmarks/startup.py"
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    subprocess.run([path, "--help"], env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> int:
    for program in PROGRAMS:
        seconds_for_help(program)  # Compiles the bytecode and warms the file cache.
    # Taking turns spreads any other load on the machine over both.
    rounds = [[seconds_for_help(program) for program in PROGRAMS] for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"octathlon --help  {ours * 1000:6.0f} ms")
    print(f"inspect --help    {theirs * 1000:6.0f} ms")
    print(f"ratio             {theirs / ours:6.1f}    (median wall time of {ROUNDS} runs each; target {TARGET})")
    return int(theirs / ours < TARGET)


if __name__ == "__main__":
    sys.exit(main())

"""What the runner's benchmarks share: a loopback model in its own process, and the cost of a whole command."""

import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_eval.records.files import read_summaries
from agent_eval.records.trajectory import Summary


@dataclass(frozen=True)
class Measured:
    wall_seconds: float
    cpu_seconds: float
    """Of the process and its children."""
    peak_mb: float
    """Of the largest of them."""


def measure(command: Sequence[str]) -> Measured:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    peak_mb = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measured(time.perf_counter() - started, used.ru_utime + used.ru_stime, peak_mb)


@contextlib.contextmanager
def loopback_process(latency: float) -> Iterator[str]:
    command = [sys.executable, "-m", "utils.loopback", "--latency", str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def play_dominion(
    folder: Path, url: str, *, matches: int, concurrency: int, turns: int, workers: int | None = None
) -> tuple[Measured, list[Summary]]:
    """A priced model in both seats, so that every call is reserved and journaled."""
    config = {"model_name": "mock", "api_url": url, "max_tokens": 500, "price": {"input": 1, "output": 1}}
    (folder / "mock.yaml").write_text(json.dumps(config), encoding="utf-8")
    options = f"--matches {matches} --concurrency {concurrency} --set max_turns={turns}".split()
    options += ["--workers", str(workers)] if workers else []
    paths = ["--players", str(folder / "mock.yaml"), "--output", str(folder / "output")]
    run = measure([sys.executable, "-m", "octathlon", "play", "dominion", *paths, *options])
    return run, read_summaries([folder / "output"]).summaries

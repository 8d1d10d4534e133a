# /// script
# dependencies = ["inspect-ai==0.3.298"]
# ///
"""CPU and memory per model call, 200 conversations at once against a loopback model: ours beside Inspect's.

Each side is a whole process, start-up and logs included. Ours plays real Dominion matches. Inspect then makes as many
calls with prompts of the same size, and has no game to run. Ours runs before and after it, since a shared
machine's speed drifts. Each first runs once unmeasured, so that neither pays for compiling its modules.
"""

import os
import statistics
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from utils.measuring import Measured, loopback_process, measure, play_dominion

MATCHES = 200
TURNS = 12
LATENCY = 0.2
CHARACTERS_PER_TOKEN = 4
TARGET = 8


def inspect_eval(url: str, calls: int, characters: int, log_dir: str) -> None:
    inspect_ai = import_module("inspect_ai")
    get_model = import_module("inspect_ai.model").get_model

    def play() -> Any:
        async def solve(state: Any, generate: Any) -> Any:
            for call in range(calls):
                state.output = await get_model().generate(f"game {state.sample_id} move {call} ".ljust(characters, "x"))
            return state

        return solve

    samples = [import_module("inspect_ai.dataset").Sample("play") for _ in range(MATCHES)]
    [log] = inspect_ai.eval(
        inspect_ai.Task(dataset=samples, solver=import_module("inspect_ai.solver").solver(play)()),
        model="openai-api/loopback/mock",
        model_base_url=url,
        model_args={"api_key": "unused"},
        max_connections=MATCHES,
        max_samples=MATCHES,
        display="none",
        ctl_server=False,
        log_dir=log_dir,
    )
    if log.status != "success":
        raise SystemExit(f"Inspect failed: {log.error}")


def report(name: str, run: Measured, calls: int) -> float:
    milliseconds = 1000 * run.cpu_seconds / calls
    print(
        f"{name:10} {calls:6} calls {milliseconds:6.2f} ms CPU per call {run.peak_mb:5.0f} MB {run.wall_seconds:6.1f} s"
    )
    return milliseconds


def ours(url: str) -> tuple[Measured, int, int]:
    """Also gives the number of calls, and the characters in each."""
    with tempfile.TemporaryDirectory() as folder:
        run, summaries = play_dominion(Path(folder), url, matches=MATCHES, concurrency=MATCHES, turns=TURNS, workers=1)
    seats = [seat.usage for summary in summaries for seat in summary.seats]
    calls = sum(usage.calls for usage in seats)
    return run, calls, CHARACTERS_PER_TOKEN * sum(usage.input_tokens for usage in seats) // calls


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with loopback_process(LATENCY) as url, tempfile.TemporaryDirectory() as folder:
        play_dominion(Path(folder), url, matches=1, concurrency=1, turns=1, workers=1)
        measure([sys.executable, __file__, url, "1", "10", str(Path(folder, "warm-up"))])
        before, calls, characters = ours(url)
        each = round(calls / MATCHES)
        peer = measure([sys.executable, __file__, url, str(each), str(characters), folder])
        after = ours(url)[0]
    own = statistics.mean(report("octathlon", run, calls) for run in (before, after))
    cpu, memory = report("inspect", peer, each * MATCHES) / own, peer.peak_mb / max(before.peak_mb, after.peak_mb)
    print(f"CPU ratio {cpu:.1f} (prompts of {characters} characters; target {TARGET})")
    print(f"memory ratio {memory:.1f} (target over 1)")
    sys.exit(cpu < TARGET or memory <= 1)


if __name__ == "__main__":
    inspect_eval(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]) if len(sys.argv) > 1 else main()

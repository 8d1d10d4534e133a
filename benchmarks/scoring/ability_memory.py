"""Peak memory of `octathlon score` on the same matches, with short prompts and with long ones."""

import contextlib
import io
import tempfile
import tracemalloc
from pathlib import Path

from agent_eval.records.files import read_trajectory, trajectory_paths, write_trajectory
from octathlon.cli import main as octathlon

MATCHES, PROMPT_BYTES, LIMIT = 40, (1_000, 2_000_000), 1.1


def peak_of_scoring(folder: Path) -> int:
    tracemalloc.start()
    status = octathlon(["score", str(folder)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    if status:
        raise SystemExit("scoring failed")
    return peak


def main() -> int:
    peaks, quiet = [], io.StringIO()
    with tempfile.TemporaryDirectory() as name, contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
        play = f"play dominion --players bot random --matches {MATCHES} --set max_turns=3 --workers 1 --output"
        octathlon([*play.split(), name])
        peak_of_scoring(Path(name))  # The first run also holds its imports.
        for size in PROMPT_BYTES:
            for path in trajectory_paths(Path(name)):
                write_trajectory(path, read_trajectory(path).model_copy(update={"system_prompts": ["x" * size]}))
            peaks.append(peak_of_scoring(Path(name)))
    for size, peak in zip(PROMPT_BYTES, peaks, strict=True):
        print(f"{MATCHES} matches with {size:,} bytes of prompts each: {peak / 1e6:.2f} MB allocated at the peak")
    return int(peaks[1] > LIMIT * peaks[0])


if __name__ == "__main__":
    raise SystemExit(main())

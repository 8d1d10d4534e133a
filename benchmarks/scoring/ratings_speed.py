"""Times `octathlon rate` against arena-rank, each as a whole process, on one CSV file of simulated matches.

uv puts arena-rank in an environment of its own.
"""

import csv
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from utils.measuring import measure

MATCHES, PLAYERS, REPEATS, TARGET = 100_000, 50, 3, 3
PEER = "arena-rank==0.1.1"
PEER_PROGRAM = """
import sys
import pandas as pd
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.utils.data_utils import PairDataset

dataset = PairDataset.from_pandas(pd.read_csv(sys.argv[1]))
result = BradleyTerry(len(dataset.competitors)).compute_ratings_and_cis(dataset)
columns = {"player": "competitors", "elo": "ratings", "low": "rating_lower", "high": "rating_upper"}
pd.DataFrame({ours: result[theirs] for ours, theirs in columns.items()}).to_csv(sys.argv[2], index=False)
"""


def write_matches(path: Path, prefix: str) -> None:
    """The same matches under either program's column names."""
    rng = random.Random(0)
    elo = [rng.gauss(0, 170) for _ in range(PLAYERS)]
    lines = [f"{prefix}_a,{prefix}_b,winner"]
    for _ in range(MATCHES):
        a, b = rng.sample(range(PLAYERS), 2)
        winner = "a" if rng.random() < 1 / (1 + 10 ** ((elo[b] - elo[a]) / 400)) else "b"
        lines.append(f"p{a},p{b},{prefix}_{winner}")
    path.write_text("\n".join(lines))


def centred(path: Path) -> dict[str, float]:
    ratings = {row["player"]: float(row["elo"]) for row in csv.DictReader(path.read_text().splitlines())}
    return {player: elo - sum(ratings.values()) / len(ratings) for player, elo in ratings.items()}


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        our_in, our_out, peer_in, peer_out, env = (Path(name, part) for part in ("a", "b", "c", "d", "env"))
        write_matches(our_in, "player")
        write_matches(peer_in, "model")
        subprocess.run(["uv", "venv", "-q", "--no-project", "--python", sys.executable, env], check=True)
        python = str(env / "bin" / "python")
        subprocess.run(["uv", "pip", "install", "-q", "--compile-bytecode", "--python", python, PEER], check=True)
        commands = {
            "octathlon": [sys.executable, "-m", "octathlon", "rate", str(our_in), "--csv", str(our_out)],
            "arena-rank": [python, "-c", PEER_PROGRAM, str(peer_in), str(peer_out)],
        }
        runs = [{program: measure(command) for program, command in commands.items()} for _ in range(REPEATS)]
        ours, theirs = centred(our_out), centred(peer_out)
    cpu = {program: min(run[program].cpu_seconds for run in runs) for program in commands}
    print(f"{MATCHES:,} matches of {PLAYERS} players, best of {REPEATS}")
    for program in commands:
        print(f"{program:<11} {cpu[program]:5.2f} s CPU")
    ratio = cpu["arena-rank"] / cpu["octathlon"]
    print(f"{ratio:.1f} times faster; the ratings differ by at most {max(abs(ours[p] - theirs[p]) for p in ours):.1f}")
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())

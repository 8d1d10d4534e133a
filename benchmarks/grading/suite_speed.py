"""How long does it take to grade one player's suite? The player is mostly random, as a weak model is far from `bot`."""

import argparse
import math
import sys
import tempfile
import time
from pathlib import Path

import yaml

import octathlon

PLAYER = "bot-noise60"
CORES, MOST_MINUTES = 2, 15
SUITES = Path(__file__).parents[2] / "configs/suites"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="lite-v2", choices=sorted(path.stem for path in SUITES.glob("*.yaml")))
    parser.add_argument("--share", type=float, default=1.0, help="of each scene's seeds")
    args = parser.parse_args()
    suite = yaml.safe_load((SUITES / f"{args.suite}.yaml").read_text())
    scenes = [scene for scene in suite["scenes"] if scene["game"] != "civ"]
    suite["scenes"] = [scene | {"seeds": math.ceil(args.share * scene["seeds"])} for scene in scenes]
    seconds = decisions = 0.0
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "suite.yaml")).write_text(yaml.safe_dump(suite | {"name": "part"}))
        results = octathlon.run(suite=path, players=[PLAYER], output=Path(folder, "output"), workers=1)
        for game in dict.fromkeys(scene["game"] for scene in scenes):
            started = time.process_time()
            graded = results.grade(players=PLAYER, games=game, workers=1).decisions.sum()
            spent = time.process_time() - started
            made = len(results.decisions.query("game == @game and player == @PLAYER"))
            print(f"{game}: {graded:.0f} of {made} decisions graded in {spent:.0f} CPU seconds", flush=True)
            seconds, decisions = seconds + spent, decisions + made
    print(f"{decisions:.0f} decisions in {seconds / 60:.1f} CPU minutes, to be shared among {CORES} cores")
    return int(seconds / 60 / CORES > MOST_MINUTES)


if __name__ == "__main__":
    sys.exit(main())

"""Results without luck: do they agree with the raw ones, and how many times fewer matches do they need?"""

import argparse
import sys
import time
from random import Random

import numpy as np
from scenes import new_match, play_watched

from agent_eval.grading.luck import Advantages, without_luck

RUNS = (
    ("dominion", "bot-noise2", True),
    ("dominion", "bot-noise5", True),
    ("monopoly_deal", "bot-noise5", True),
    ("dominion", "bot-noise30", False),
    ("dominion", "expert", False),
)
"""The game, the player against `bot`, and whether it is near enough to `bot` to be held to the target."""
LEAST_GAIN = 5


def played(name: str, player: str, number: int) -> list[float]:
    """The points and margin, their estimates, and the CPU seconds."""
    started = time.process_time()
    game, seat = new_match(name, number)
    advantages = Advantages(game, seat, ["bot", "bot"], Random(number))
    return [*play_watched(game, seat, player, advantages.add), *advantages.estimate, time.process_time() - started]


def compared(title: str, results: np.ndarray, estimates: np.ndarray) -> tuple[bool, float]:
    """Whether the two figures agree, and the gain over paired seats."""
    raw, estimates = results.reshape(-1, 2).mean(axis=1), estimates.reshape(-1, 2).mean(axis=1)
    fair = np.array(without_luck(list(raw), list(estimates)))
    draws = np.random.default_rng(0).integers(len(raw), size=(2000, len(raw)))
    low, high = np.percentile(raw[draws].var(axis=1) / fair[draws].var(axis=1), [2.5, 97.5])

    def reach(values: np.ndarray) -> float:
        return float(1.96 * values.std(ddof=1) / len(values) ** 0.5)

    shown = [f"{values.mean():.1f} ± {reach(values):.1f}" for values in (raw, fair, raw - estimates)]
    print(
        f"  {title}: raw {shown[0]}, without luck {shown[1]}, mean luck {shown[2]}. "
        f"{raw.var() / fair.var():.1f} ({low:.1f} to {high:.1f}) times fewer matches than paired seats, and "
        f"{results.var() / 2 / fair.var():.1f} times fewer than single ones.",
        flush=True,
    )
    return abs((raw - estimates).mean()) <= reach(raw - estimates), raw.var() / fair.var()


def report(name: str, player: str, near: bool, matches: int) -> bool:
    points, margins, *estimates, seconds = np.array([played(name, player, n) for n in range(matches // 2 * 2)]).T
    print(f"{name}, {player}: {len(points)} matches, at {seconds.mean():.2f} CPU seconds each")
    agrees, gain = compared("Wins in 100", 100 * points, 100 * estimates[0])
    compared("Margin", margins, estimates[1])
    return agrees and (gain >= LEAST_GAIN or not near)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game")
    parser.add_argument("--player")
    parser.add_argument("--matches", type=int, default=1000)
    args = parser.parse_args()
    runs = [run for run in RUNS if args.game in (None, run[0]) and args.player in (None, run[1])]
    met = [report(*run, args.matches) for run in runs]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())

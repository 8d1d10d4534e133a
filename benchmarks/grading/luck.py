"""Results without luck: do they agree with the raw ones, and how many times fewer matches do they need?"""

import argparse
import sys
import time
from random import Random

import numpy as np
from scenes import GAMES, matches_per_seed, new_match, play_watched

from agent_eval.grading.luck import REFERENCE, Advantages, without_luck

HELD_TO_TARGET, LEAST_GAIN = ("dominion", "monopoly_deal"), 5


def played(name: str, player: str, number: int) -> list[float]:
    """The points and margin, and their estimates."""
    game, seat = new_match(name, number)
    advantages = Advantages(game, seat, [REFERENCE] * game.seats, Random(number))
    result = play_watched(game, seat, player, advantages.add, every_seat=True)
    assert advantages.faithful
    return [*result, *advantages.estimate]


def compared(title: str, raw: np.ndarray, estimates: np.ndarray) -> tuple[bool, float]:
    """From each seed's figures: whether the raw mean agrees with the one without luck, and the gain."""
    fair = np.array(without_luck(list(raw), list(estimates)))
    draws = np.random.default_rng(0).integers(len(raw), size=(2000, len(raw)))
    low, high = np.percentile(raw[draws].var(axis=1) / fair[draws].var(axis=1), [2.5, 97.5])

    def reach(values: np.ndarray) -> float:
        return float(1.96 * values.std(ddof=1) / len(values) ** 0.5)

    shown = [f"{values.mean():.1f} ± {reach(values):.1f}" for values in (raw, fair, raw - fair)]
    print(
        f"  {title}: raw {shown[0]}, without luck {shown[1]}, difference {shown[2]}. "
        f"{raw.var() / fair.var():.1f} ({low:.1f} to {high:.1f}) times fewer matches.",
        flush=True,
    )
    return abs((raw - fair).mean()) <= reach(raw - fair), raw.var() / fair.var()


def report(name: str, player: str, matches: int) -> bool:
    started = time.process_time()
    rows = np.array([played(name, player, number) for number in range(matches)])
    print(f"{name}, {player}: {matches} matches, at {(time.process_time() - started) / matches:.2f} CPU seconds each")
    seeds = rows.reshape(-1, matches_per_seed(name), rows.shape[1]).mean(axis=1).T
    agrees, gain = compared("Wins in 100", *100 * seeds[0::2])
    compared("Margin", *seeds[1::2])
    return agrees and (gain >= LEAST_GAIN or name not in HELD_TO_TARGET)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", default=GAMES, choices=GAMES)
    parser.add_argument("--player", default="bot-noise5", help="who plays against bot")
    parser.add_argument("--matches", type=int, default=1000, help="an even number")
    args = parser.parse_args()
    met = [report(name, args.player, args.matches) for name in args.games]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())

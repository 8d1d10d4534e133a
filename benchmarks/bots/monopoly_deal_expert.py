"""Monopoly Deal: `expert` and the tricks against `bot`, the speed of roll-outs, and the calls that folding saves."""

import argparse
import sys
import time
from collections.abc import Callable
from random import Random
from statistics import fmean

from games.monopoly_deal import MonopolyDeal
from games.monopoly_deal.expert.rollout import RollOut
from games.monopoly_deal.expert.value import fitted_value
from games.monopoly_deal.settings import MonopolyDealSettings
from games.players import scripted_player
from utils.scripted_play import Timed, interval, play_out, points_from_bot

FIRST_SEED = 200_000
"""Nothing was tuned or fitted on these."""
SETTINGS = MonopolyDealSettings(players=2, max_turns=30)
"""As in the suites."""
LEAST_POINTS = 60
MOST_SECONDS = 0.2
LEAST_SPEED_UP = 4


def games_per_second(seeds: range) -> dict[str, float]:
    """Whole games from the deal. The three kinds take turns, so that they meet the same load."""
    kinds: dict[str, Callable[[MonopolyDeal], object]] = {
        "bot games": lambda game: play_out(game, ["bot", "bot"]),
        "roll-outs": lambda game: RollOut(game.state, fitted_value(), Random(0)).chance(0),
        "careful roll-outs": lambda game: RollOut(game.state, fitted_value(), Random(0), careful=(0, 1)).chance(0),
    }
    seconds = dict.fromkeys(kinds, 0.0)
    for at in range(0, len(seeds), 20):
        for name, play in kinds.items():
            started = time.process_time()
            for seed in seeds[at : at + 20]:
                play(MonopolyDeal(seed, SETTINGS))
            seconds[name] += time.process_time() - started
    return {name: len(seeds) / spent for name, spent in seconds.items()}


def calls(seed: int, *, folded: bool) -> float:
    """For each seat, when two `bot`s play."""
    seconds: list[float] = []
    player = Timed(scripted_player(MonopolyDeal, "bot"), seconds)
    play_out(MonopolyDeal(seed, SETTINGS.model_copy(update={"fold_trivial": folded})), [player, player])
    return len(seconds) / 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="?", default=250, help="for `expert`; a third as many for the rest")
    seeds = range(FIRST_SEED, FIRST_SEED + max(parser.parse_args().seeds, 6))
    fewer = seeds[: len(seeds) // 3]
    print("Intervals are 95%, and a seed is one sample.")

    seconds: list[float] = []
    expert = Timed(scripted_player(MonopolyDeal, "expert"), seconds)
    points = [points_from_bot(MonopolyDeal(seed, SETTINGS), lambda: expert) for seed in seeds]
    print(f"expert v bot, {2 * len(seeds)} matches: {interval(points)}% of the points")
    print(f"CPU seconds a decision: mean {fmean(seconds):.4f}, most {max(seconds):.2f}", flush=True)
    for name, trick in MonopolyDeal.tricks.items():
        taken = [points_from_bot(MonopolyDeal(seed, SETTINGS), trick) for seed in fewer]
        print(f"{name} v bot, {2 * len(fewer)} matches: {interval(taken)}%")

    speeds = games_per_second(fewer)
    for name, speed in speeds.items():
        print(f"{name} per CPU second: {speed:.1f} ({speed / speeds['bot games']:.1f} times)")

    plain, folded = ([calls(seed, folded=folded) for seed in fewer] for folded in (False, True))
    saved = interval([before - after for before, after in zip(plain, folded, strict=True)])
    print(f"Calls for one seat in a match: {fmean(plain):.1f}; with fold_trivial {fmean(folded):.1f}; saved {saved}")
    slow = fmean(seconds) > MOST_SECONDS or speeds["roll-outs"] < LEAST_SPEED_UP * speeds["bot games"]
    return int(fmean(points) < LEAST_POINTS or slow)


if __name__ == "__main__":
    sys.exit(main())
